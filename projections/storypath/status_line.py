"""Storypath's status line: Momentum, the round and who has successes open, then each hero's injuries."""

from collections.abc import Iterator, Sequence

from ledger.storypath import derived
from ledger.storypath.state import StorypathState
from projections.document import Cell
from projections.storypath.characters import health
from projections.view import View


def alarms(view: View[StorypathState]) -> Iterator[Cell]:
    state = view.state
    in_round = f", round {state.scene.round}" if state.scene.round else ""
    yield Cell(f"Momentum {state.momentum}{in_round}")
    for who in view.in_play():
        if (unspent := derived.unspent(state.fight(who))) and derived.can_act(state, who):
            yield Cell(f"{view.name(who)}: {unspent} open", "warn")


def figures(view: View[StorypathState], who: str) -> Sequence[Cell]:
    held = derived.held_complications(view.state.fight(who))
    return [health(view.state, who), *(Cell(f"{key} {it.level}", "warn") for key, it in held.items())]
