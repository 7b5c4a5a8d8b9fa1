"""FASERIP's own reports."""

from cli.verbs.filters import LAST
from cli.verbs.verb import optional, parse_int, report
from ledger.faserip.state import Faserip
from projections import Report, View

NAME = optional("name", refers="character")


@report("stunt list", "Stunts", "stunt list Ada", NAME, LAST)
def stunt_list(view: View[Faserip], name: str | None = None, last: str | None = None) -> Report:
    """Show each stunt's attempts, their cost, and what it needs next."""
    from projections.faserip.mastery import mastery

    return mastery(view, name, parse_int(last, "--last"))


@report("advancement", "Advancement", "advancement Ada", NAME, LAST)
def pools(view: View[Faserip], name: str | None = None, last: str | None = None) -> Report:
    """Show deposits and purchases, and the price of each next point and rank."""
    from projections.faserip.advancement import advancement

    return advancement(view, name, parse_int(last, "--last"))


@report("fight", "Fights", "fight")
def fight(view: View[Faserip]) -> Report:
    """Show the fight: the order, and everyone's Health, conditions and effects."""
    from projections.faserip.fights.report import fight

    return fight(view)


REPORTS = (stunt_list, pools, fight)
