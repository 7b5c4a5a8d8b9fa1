"""The reports of how things stand."""

from cli.verbs.reports import AnyNameArg
from cli.verbs.verb import Query
from projections import Report, View
from projections.sheets import lazy_status, sheet


class Status(Query):
    """Show the table at a glance."""

    verb = "status"
    example = "status"

    def read(self, view: View) -> Report:
        return lazy_status(view)


class Show(Query):
    """Show a character's sheet, or anything else that has a name."""

    verb = "show"
    example = "show Ada"

    name: AnyNameArg

    def read(self, view: View) -> Report:
        return sheet(view, self.name)
