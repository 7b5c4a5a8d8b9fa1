"""FASERIP's status line: `Ada H80 K140+36` is Health, then earned Karma and luck."""

from collections.abc import Iterator, Sequence

from ledger.faserip.fight_state import FOES
from ledger.faserip.state import Faserip, Hero
from ledger.model.counters import balances
from projections.document import Cell
from projections.faserip.character_sheet import health_cell
from projections.faserip.fights.report import fighters
from projections.view import View

# A larger group is only counted.
MOST_FIGURES = 8


def opponents(view: View[Faserip]) -> Iterator[list[Cell]]:
    """The turn, then the NPCs in the fight. A group is one item: `vs Thug H28 H18 out`."""
    state = view.state
    if not state.fight:
        return
    yield [Cell(f"turn {state.fight_turn}")]
    groups: dict[tuple[str, str], list[str]] = {}
    for who in fighters(view):
        if (listing := state.roster[who]).npc:
            groups.setdefault((state.fight.sides[who], listing.group or who), []).append(who)
    for (side, _), members in groups.items():
        name = state.roster[members[0]].group if len(members) > 1 else view.name(members[0])
        label = Cell(f"vs {name}" if side == FOES else name, "strong")
        yield [label, *_standing(view, members)]


def _standing(view: View[Faserip], members: list[str]) -> Iterator[Cell]:
    heroes = [view.state.heroes[who] for who in members]
    up = sum(hero.status == "conscious" for hero in heroes)
    if len(members) > MOST_FIGURES or (len(members) > 1 and not up) or not all(map(view.sees, members)):
        yield Cell(f"{up} of {len(members)} up" if len(members) > 1 else "up" if up else "down")
        return
    yield from (_health(hero) if hero.status == "conscious" else _down(hero) for hero in heroes)


def _health(hero: Hero) -> Cell:
    return Cell(f"H{hero.body.points}", health_cell(hero.body.points, hero.maximum(), "").tone)


def _down(hero: Hero) -> Cell:
    return Cell("out", "warn") if hero.status == "unconscious" else Cell(hero.status, "bad")


def figures(view: View[Faserip], who: str) -> Sequence[Cell]:
    state = view.state
    hero, luck = state.heroes[who], state.balance(who, "luck")
    earned = state.balance(who, "earned")
    karma = Cell(f"K{earned}+{luck}" if luck else f"K{earned}")
    own = (Cell(f"{name} {held:,}") for name, held in balances(state, who).items() if held)
    down = () if hero.status in ("conscious", "dying", "fading") else (_down(hero),)
    return _health(hero), karma, *own, *down
