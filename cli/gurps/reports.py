"""The reports that only GURPS has."""

from typing import Annotated

from cli.verbs.reports import OptionalNameArg
from cli.verbs.verb import Query
from ledger.grammar import arg, opt
from ledger.later import later


class Combine(Query):
    """Work out the Talent and level that a link would give its leader. Nothing is stored."""

    verb = "combine"
    section = "Combining powers"
    example = "combine Circle Ada Telekinesis"
    projection = later("projections.gurps.links:combination")

    link: Annotated[str, arg("LINK", refers="link")]
    leader: Annotated[str, arg("LEADER", refers="character")]
    ability: Annotated[str, arg("ABILITY", refers="ability")]
    without: Annotated[
        tuple[str, ...],
        opt("Leave out this member's ability, not their Talent.", "NAME", many=True, refers="character"),
    ] = ()


class Stunts(Query):
    """List what was tried from which ability, how often it worked, and what it cost."""

    verb = "stunts"
    section = "Stunts"
    example = "stunts Ada"
    projection = later("projections.gurps.stunts:stunt_history")

    name: OptionalNameArg = None
