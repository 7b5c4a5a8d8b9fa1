"""`help`, which the catalog answers itself."""

from typing import Annotated

from cli.verbs.verb import Verb
from ledger.command import Declaration
from ledger.grammar import arg


class Help(Declaration):
    """List the verbs, or explain one."""

    verb = "help"
    section = "Campaign"
    example = "help roll"

    words: Annotated[tuple[str, ...], arg("VERB", many=True, refers="verb")] = ()


HELP = Verb(Help)
