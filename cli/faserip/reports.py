"""FASERIP's own reports."""

from cli.verbs.reports import LastOpt, OptionalNameArg
from cli.verbs.verb import Query
from ledger.later import later


class StuntList(Query):
    """Show each stunt's attempts, their cost, and what it needs next."""

    verb = "stunt list"
    section = "Stunts"
    example = "stunt list Ada"
    projection = later("projections.faserip.mastery:mastery")

    name: OptionalNameArg = None
    last: LastOpt = None


class Advancement(Query):
    """Show deposits and purchases, and the price of each next point and rank."""

    verb = "advancement"
    section = "Advancement"
    example = "advancement Ada"
    projection = later("projections.faserip.advancement:advancement")

    name: OptionalNameArg = None
    last: LastOpt = None


class Fight(Query):
    """Show the fight: the order, and everyone's Health, conditions and effects."""

    verb = "fight"
    section = "Fights"
    projection = later("projections.faserip.fights.report:fight")
