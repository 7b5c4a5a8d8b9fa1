"""FASERIP's status line: `Ada H80 K140+36` is Health, then earned Karma and luck."""

from collections.abc import Iterator, Sequence

from ledger.faserip.health.dying import turns_left
from ledger.faserip.state import Faserip
from ledger.names import counted
from projections.document import Cell
from projections.faserip.character_sheet import health_cell
from projections.view import View


def alarms(view: View[Faserip]) -> Iterator[Cell]:
    state = view.state
    for who in view.in_play():
        if (status := state.heroes[who].status) in ("dying", "fading"):
            left = counted(turns_left(state, who, status == "fading"), "turn")
            yield Cell(f"{view.name(who)} {status.upper()}: {left} left", "bad")
    for who in filter(view.sees, state.undecided):
        yield Cell(f"{view.name(who)}: pay or pass", "warn")


def figures(view: View[Faserip], who: str) -> Sequence[Cell]:
    state = view.state
    hero, luck = state.heroes[who], state.balance(who, "luck")
    health = Cell(f"H{hero.body.points}", health_cell(hero.body.points, hero.maximum(), "").tone)
    earned = state.balance(who, "earned")
    karma = Cell(f"K{earned}+{luck}" if luck else f"K{earned}")
    if hero.status in ("conscious", "dying", "fading"):
        return health, karma
    return health, karma, Cell("out", "warn") if hero.status == "unconscious" else Cell(hero.status, "bad")
