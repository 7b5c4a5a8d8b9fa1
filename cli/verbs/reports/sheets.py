"""The quickest report, alone so that it defines no other."""

from cli.verbs.reports import AnyNameArg
from cli.verbs.verb import Query
from ledger.later import later


class Show(Query):
    """Show a character's sheet, or anything else that has a name."""

    verb = "show"
    example = "show Ada"
    projection = later("projections.sheets:sheet")

    name: AnyNameArg
