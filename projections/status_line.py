"""The table in a few words: whoever is in trouble, each hero's numbers, then their foes."""

from collections.abc import Iterator

from projections.document import Cell
from projections.lens import lens_of
from projections.pending import AT_THE_TABLE, waiting
from projections.view import View


def standings(view: View) -> Iterator[list[Cell]]:
    """Groups of words that belong together."""
    lens = lens_of(view)
    yield from ([pending.alarm] for pending in waiting(view, *AT_THE_TABLE) if pending.alarm)
    for who in view.player_characters():
        if not view.state.roster[who].absent:
            yield [Cell(view.name(who), "strong"), *lens.figures(view, who)]
    yield from map(list, lens.opponents(view))
