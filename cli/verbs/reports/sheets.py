"""The quickest report, alone so that it defines no other."""

from cli.verbs.reports import AnyNameArg
from cli.verbs.verb import Query
from projections import Report, View
from projections.sheets import sheet


class Show(Query):
    """Show a character's sheet, or anything else that has a name."""

    verb = "show"
    example = "show Ada"

    name: AnyNameArg

    def read(self, view: View) -> Report:
        return sheet(view, self.name)
