"""FASERIP's own reports."""

from cli.verbs.reports import LastOpt, OptionalNameArg
from cli.verbs.verb import Query
from ledger.faserip.state import Faserip
from projections import Report, View


class StuntList(Query):
    """Show each stunt's attempts, their cost, and what it needs next."""

    verb = "stunt list"
    section = "Stunts"
    example = "stunt list Ada"

    name: OptionalNameArg = None
    last: LastOpt = None

    def read(self, view: View[Faserip]) -> Report:
        from projections.faserip.mastery import mastery

        return mastery(view, self.name, self.last)


class Advancement(Query):
    """Show deposits and purchases, and the price of each next point and rank."""

    verb = "advancement"
    section = "Advancement"
    example = "advancement Ada"

    name: OptionalNameArg = None
    last: LastOpt = None

    def read(self, view: View[Faserip]) -> Report:
        from projections.faserip.advancement import advancement

        return advancement(view, self.name, self.last)


class Fight(Query):
    """Show the fight: the order, and everyone's Health, conditions and effects."""

    verb = "fight"
    section = "Fights"
    example = "fight"

    def read(self, view: View[Faserip]) -> Report:
        from projections.faserip.fights.report import fight

        return fight(view)
