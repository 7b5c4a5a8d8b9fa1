"""Storypath's status line: each hero's injuries, then Momentum and the round."""

from collections.abc import Iterator, Sequence

from ledger.storypath import derived
from ledger.storypath.state import StorypathState
from projections.document import Cell
from projections.storypath.characters import health
from projections.view import View


def scene(view: View[StorypathState]) -> Iterator[list[Cell]]:
    state = view.state
    in_round = f", round {state.scene.round}" if state.scene.round else ""
    yield [Cell(f"Momentum {state.momentum}{in_round}")]


def figures(view: View[StorypathState], who: str) -> Sequence[Cell]:
    held = derived.held_complications(view.state.fight(who))
    return [health(view.state, who), *(Cell(f"{key} {it.level}", "warn") for key, it in held.items())]
