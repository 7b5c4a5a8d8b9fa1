"""The reports of how the table stands."""

from typing import Annotated

from cli.verbs.verb import Query
from ledger.grammar import arg, opt
from ledger.later import later


class Status(Query):
    """Show the table at a glance."""

    verb = "status"
    projection = later("projections.sheets:lazy_status")


class Rules(Query):
    """Say what this table has changed, and list the settings with their values and meanings."""

    verb = "rules"
    section = "Campaign"
    example = "rules karma"
    projection = later("projections.rulebook:rulebook")

    topic: Annotated[str | None, arg("TOPIC")] = None
    every: Annotated[bool, opt("List every setting.", flag="--all")] = False
