"""The reports that only GURPS has."""

from cli.verbs.verb import needed, optional, report
from ledger.grammar import opt
from ledger.gurps.state import GurpsState
from projections import Report, View

WITHOUT = opt(
    "Leave out this member's ability, not their Talent.",
    "NAME",
    name="without",
    many=True,
    refers="character",
)


@report(
    "combine",
    "Combining powers",
    "combine Circle Ada Telekinesis",
    needed("link", refers="link"),
    needed("leader", refers="character"),
    needed("ability", refers="ability"),
    WITHOUT,
)
def combine(
    view: View[GurpsState], link: str, leader: str, ability: str, without: tuple[str, ...] = ()
) -> Report:
    """Work out the Talent and level that a link would give its leader. Nothing is stored."""
    from projections.gurps.links import combination

    return combination(view, link, leader, ability, without)


@report("stunts", "Stunts", "stunts Ada", optional("name", refers="character"))
def stunts(view: View[GurpsState], name: str | None = None) -> Report:
    """List what was tried from which ability, how often it worked, and what it cost."""
    from projections.gurps.stunts import stunt_history

    return stunt_history(view, name)


REPORTS = (combine, stunts)
