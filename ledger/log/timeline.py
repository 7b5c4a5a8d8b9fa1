"""When each entry happened, which need not be when it was recorded."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from ledger.log.history import History
from ledger.log.read_models.displaced import DISPLACED, Displaced, Points
from ledger.log.read_models.finding import ALL, DAYS
from ledger.log.read_models.sessions import Sitting
from ledger.names import created_in


class When(NamedTuple):
    """Sorting by it gives the order in which things happened.

    The sessions take the odd slots, in the order of play, and what lies before and between them the even ones.
    """

    slot: int
    # Only for what happened between sessions, or was given a day of its own.
    day: str = ""
    # Whether it was given that day, which then counts for more than its slot.
    dated: bool = False


class Stretch(NamedTuple):
    """Consecutive entries that were recorded in one slot."""

    after: int
    upto: int
    slot: int


class Timeline:
    """A correction happens when it is made, unless what it corrects was itself entered late.

    With `hindsight` every correction counts with what it corrects, as it does in a recap.
    """

    def __init__(self, history: History, hindsight: bool = False) -> None:
        self.history = history
        self.hindsight = hindsight
        self.sessions = history.sessions
        self.slots = {session.number: 2 * place + 1 for place, session in enumerate(self.sessions)}
        self._played = [session for session in self.sessions if not session.past]
        # Where the campaign was set up: after its past, and before the first session that was played here.
        self.setup = self.slots[self._played[0].number] - 1 if self._played else 2 * len(self.sessions)
        self.stretches = list(self._stretches())
        self._ends = [stretch.upto for stretch in self.stretches]

    def _stretches(self) -> Iterator[Stretch]:
        """A session that is recorded late may lie within another."""
        starts = {session.first - 1: session for session in self._played}
        edges = sorted({0, self.history.number, *starts, *(session.last for session in self._played)})
        begun: list[Sitting] = []
        between = self.setup
        for after, upto in pairwise(edges):
            begun = [session for session in begun if session.last > after]
            if after in starts:
                begun.append(starts[after])
                between = max(between, self.slots[starts[after].number] + 1)
            yield Stretch(after, upto, self.slots[begun[-1].number] if begun else between)

    @cached_property
    def _dates(self) -> list[str]:
        """The day by which each session had been played: its own, or any earlier one of a session after it."""
        dates = [session.date or self.day_recorded(session.first) for session in self.sessions]
        return list(accumulate(reversed(dates), min))[::-1]

    def slot_after(self, day: str) -> int:
        """That which follows the last session played by a day."""
        return 2 * bisect_right(self._dates, day)

    def session_in(self, slot: int) -> Sitting | None:
        return self.sessions[slot // 2] if slot % 2 else None

    def paced_in(self, number: int) -> Sitting | None:
        """The session to whose pace an entry adds: its own, or if it has no day the one before it."""
        slot, _, dated = self.when(number)
        return self.session_in(slot if dated or slot % 2 else max(slot - 1, 0))

    def day_recorded(self, number: int) -> str:
        return self.history.read(DAYS).at(ALL, number)[1] or ""

    def when(self, number: int) -> When:
        return self.displaced[number][0] if number in self.displaced else self.as_recorded(number)

    def as_recorded(self, number: int) -> When:
        slot = self.stretches[bisect_left(self._ends, number)].slot
        return When(slot, "" if slot % 2 else self.day_recorded(number))

    def order(self, number: int) -> tuple[int, str, int]:
        """A key that sorts entries as they happened."""
        slot, day, dated = self.when(number)
        if slot % 2:
            return slot, "", number
        # The day on which something was recorded says less than its place in the log.
        return slot, day if dated else "~", number

    @cached_property
    def displaced(self) -> dict[int, tuple[When, Displaced]]:
        """The entries that say when they happened, struck or not."""
        found: dict[int, tuple[When, Displaced]] = {}
        retold: dict[str, int] = {}
        last_row: dict[str, When] = {}
        for number, filed in self.history.read(DISPLACED).rows(ALL):
            if filed.corrects in found:
                when = found[filed.corrects][0]
            elif filed.corrects and self.hindsight:
                when = self.as_recorded(filed.corrects)
            elif stated := self._stated(number, filed):
                when = stated
                for who in filed.points.holders() if filed.logged else ():
                    if balance := retold.pop(who, 0):
                        found[balance] = When(0, "", True), found[balance][1]
            else:
                when = self.as_recorded(number)
                if filed.logged and when.slot == self.setup:
                    # A row that has no time follows the one before it, and the first opens the log.
                    when = last_row.get(next(iter(filed.points.holders()), ""), When(0, "", True))
            if filed.retells:
                retold.update(dict.fromkeys(filed.points.holders(), number))
            if filed.logged:
                last_row.update(dict.fromkeys(filed.points.holders(), when))
            found[number] = when, filed
        # Whoever brings a log began before it.
        began = (created_in(who) for who in last_row if who)
        opening = When(0, "", True), Displaced(Points(), opens=True)
        return found | {number: opening for number in began if self.as_recorded(number).slot == self.setup}

    def _stated(self, number: int, filed: Displaced) -> When | None:
        state, day = self.history.state, filed.day
        session = state.dated.get(day) if filed.session is None else state.session_now(filed.session, number)
        slot = None if session is None else self.slots.get(session)
        if slot and not (filed.logged and self._is_other_series(number, day, self.sessions[slot // 2])):
            return When(slot, day, bool(day))
        if not day:
            return None
        slot, recorded = self.slot_after(day), self.as_recorded(number).slot
        if recorded % 2 and self.sessions[recorded // 2].date == day and not filed.more:
            return When(recorded, day, True)
        return When(min(slot, recorded + recorded % 2), day, True)

    def _is_other_series(self, number: int, day: str, session: Sitting) -> bool:
        """Whether an old log's session only shares its number with one that was played here."""
        return not session.past and (day < self._played[0].date if day else number < session.first)
