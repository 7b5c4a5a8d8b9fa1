"""The reports of how the table stands."""

from cli.verbs.verb import Query
from projections import Report, View
from projections.sheets import lazy_status


class Status(Query):
    """Show the table at a glance."""

    verb = "status"
    example = "status"

    def read(self, view: View) -> Report:
        return lazy_status(view)


class Rules(Query):
    """List every setting, with its value and meaning."""

    verb = "rules"
    section = "Campaign"
    example = "rules"

    def read(self, view: View) -> Report:
        from projections.rulebook import rulebook

        return rulebook(view)
