"""The reports of how the table stands."""

from cli.verbs.verb import Query
from ledger.later import later


class Status(Query):
    """Show the table at a glance."""

    verb = "status"
    projection = later("projections.sheets:lazy_status")


class Rules(Query):
    """List every setting, with its value and meaning."""

    verb = "rules"
    section = "Campaign"
    projection = later("projections.rulebook:rulebook")
