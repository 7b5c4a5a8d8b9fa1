"""Whether a figure that one copy stated already holds what moved it in the other, such as a payment."""

from collections.abc import Sequence

from ledger.common.characters import CharacterJoined
from ledger.copies.traces import Write


def change_by(writes: Sequence[Write]) -> int:
    return sum(write.after - write.before for write in writes)


def overlaps(stated: Sequence[Write], moves: Sequence[Write], same_figure: bool) -> list[int]:
    """How much may count twice if both are merged. Nothing is listed if they look unrelated.

    An opening balance that disagrees with a history gives two: the history's total, and the opening's.
    """
    total = change_by(moves)
    sizes = {total, *(change_by([move]) for move in moves)} - {0}
    for change in (change_by(stated), *(change_by([write]) for write in stated)):
        if change in sizes:
            return [change]
    if total and same_figure:
        return [total]
    opening = [write for write in stated if write.entry.events_of(CharacterJoined)]
    return [total, change_by(opening)] if total and opening else []
