"""Earnings that lapsed, off which a correction of an award comes first (U7)."""

from collections.abc import Iterator

from ledger.command import Past
from ledger.entry import Entry
from ledger.event import Frozen, Personal
from ledger.model.accounts import LAPSE, Transfer, owner
from ledger.model.state import State


class Spared(Personal):
    """So much more of a hero's earnings outlasts the session's end. The end takes it back."""

    kind = "spared"

    amount: int

    def apply(self, state: State) -> None:
        state.careers[self.who].spared += self.amount


class Lapsed(Frozen):
    """Where an award stands among a hero's lapses."""

    # What lapsed before it could, and so is out of its corrections' reach.
    before: int = 0
    # What its corrections have taken off what lapsed.
    taken: int = 0
    # Whether it is still spared from the coming end.
    spared: bool = False


def lapsed_around(history: Past, award: Entry, who: str) -> Lapsed:
    """Each earlier correction came off the first lapses that its own award could have been part of."""
    left: dict[int, int] = {}
    taken = 0
    for entry, amount in _lapses(history, who):
        corrected = entry.command.get("asked", entry.command).get("entry")
        place = entry.number if corrected is None else _reach(history, history.entry(corrected), who)
        taken -= amount if corrected == award.number else 0
        left[place] = left.get(place, 0) + max(0, amount)
        owing = max(0, -amount)
        for later in sorted(number for number in left if number >= place) if owing else ():
            part = min(owing, left[later])
            left[later], owing = left[later] - part, owing - part
    reach = _reach(history, award, who)
    before = sum(amount for number, amount in left.items() if number < reach)
    return Lapsed(before=before, taken=taken, spared=reach > history.number + 1)


def _lapses(history: Past, who: str) -> Iterator[tuple[Entry, int]]:
    """What a correction took off what lapsed is negative."""
    for entry in history.entries(tag=f"{LAPSE}:{who}"):
        for move in entry.events_of(Transfer):
            if move.cause == LAPSE and move.involves() == (who,):
                yield entry, move.amount if owner(move.source) else -move.amount


def _reach(history: Past, award: Entry, who: str) -> int:
    """The first entry at which an award could lapse. The end that spares it may be the next entry."""
    if not any(spared.who == who for spared in award.events_of(Spared)):
        return award.number
    ends = history.entries(award.number, tag="kind:session_ended")
    return next((end.number for end in ends), history.number + 1) + 1
