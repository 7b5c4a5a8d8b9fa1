"""The campaign at a session or a date: the sheets as recorded, with the points that had come about by then."""

import datetime
from collections import Counter
from collections.abc import Callable
from functools import cached_property

from ledger.common.amending.strikes import standing
from ledger.common.refiling import SessionsSwapped
from ledger.common.sessions import attendance
from ledger.log.history import History
from ledger.log.read_models.displaced import Displaced, Points, points_of
from ledger.log.read_models.sessions import Sitting
from ledger.log.timeline import Stretch, Timeline, When
from ledger.log.working_state import copy_of
from ledger.model.accounts import Transfer, owner
from ledger.model.points import SESSION
from ledger.model.state import Session, State
from ledger.names import created_in, listed

MOST_NAMED = 6
_BEGINNINGS = ("init", "character add")


class Cut:
    """What had happened by some time. `recorded` is the last entry that was recorded by then, or 0."""

    def __init__(self, timeline: Timeline, recorded: int, holds: Callable[[When], bool]) -> None:
        self.timeline = timeline
        self.today = timeline.history
        self.recorded = recorded
        self.has = holds

    def holds(self, number: int) -> bool:
        """Whether an entry had happened."""
        return self.has(self.timeline.when(number))

    @cached_property
    def sessions(self) -> list[Sitting]:
        slots = self.timeline.slots
        return [session for session in self.timeline.sessions if self.has(When(slots[session.number]))]

    @cached_property
    def _displaced(self) -> dict[int, Displaced]:
        """Those that had happened, and stand."""
        rows = self.timeline.displaced.items()
        return {number: row for number, (when, row) in rows if self.has(when) and self.today.stands(number)}

    @property
    def is_empty(self) -> bool:
        return not (self.recorded or self.sessions or any(row.day for row in self._displaced.values()))

    @cached_property
    def number(self) -> int:
        """The entry whose sheets it has. Before the campaign was kept here, they are the first that its heroes had."""
        set_up = self.timeline.stretches[0].upto
        if self.recorded >= set_up or any(not held.past for held in self.sessions):
            return max(self.recorded, set_up)
        holders = {who for row in self._displaced.values() if row.logged for who in row.points.holders()}
        openings = (number for number, row in self._displaced.items() if row.opens)
        return max(self.recorded, 1, *map(created_in, holders), *openings)

    @cached_property
    def _stretches(self) -> tuple[list[Stretch], list[Stretch]]:
        """What had happened and is recorded after `number`, and what had not and is recorded by then."""
        late, early = [], []
        for after, upto, slot in self.timeline.stretches:
            if upto > self.number and self.has(self.timeline.as_recorded(max(after, self.number) + 1)):
                late.append(Stretch(max(after, self.number), upto, slot))
            if after < self.number and not self.has(self.timeline.as_recorded(min(upto, self.number))):
                early.append(Stretch(after, min(upto, self.number), slot))
        return late, early

    @cached_property
    def late(self) -> dict[int, Points]:
        """The standing entries that had happened, but count for nothing at `number`. They are in that order."""
        found = {number: row.points for number, row in self._displaced.items() if number > self.number}
        read = [entry for after, upto, _ in self._stretches[0] for entry in self.today.entries(after, upto)]
        read += self.today.log.numbered(number for number, stands in self._reversed.items() if stands)
        found |= {entry.number: points_of(entry) for entry in read if self.holds(entry.number)}
        return {number: found[number] for number in sorted(found, key=self.timeline.order)}

    @cached_property
    def early(self) -> dict[int, Points]:
        """The entries that count at `number`, but had not happened, or have been struck since."""
        then, rows = self._as_recorded, self.timeline.displaced.items()
        found = {
            number: row.points
            for number, (when, row) in rows
            if number <= self.number and not self.has(when) and then.stands(number)
        }
        read = [entry for after, upto, _ in self._stretches[1] for entry in then.entries(after, upto)]
        # Whoever has a sheet has what they began with.
        ahead = [entry for entry in read if not (self.holds(entry.number) or entry.verb in _BEGINNINGS)]
        ahead += then.log.numbered(number for number, stands in self._reversed.items() if not stands)
        return found | {entry.number: points_of(entry) for entry in ahead}

    @cached_property
    def _reversed(self) -> dict[int, bool]:
        """The entries up to `number` that have been struck or restored since."""
        since = sorted(standing(self.today.log.amendments(self.number, self.today.number)).items())
        then = self._as_recorded
        return {number: now for number, now in since if number <= self.number and now != then.stands(number)}

    @cached_property
    def _as_recorded(self) -> History:
        return self.today.at(self.number)

    def _out_of_order(self, number: int) -> tuple[list[Sitting], list[Sitting]]:
        """The sessions played here that had happened and begin after an entry, and those the other way round."""
        held = {session.number for session in self.sessions}
        played = [session for session in self.timeline.sessions if not session.past]
        return (
            [session for session in played if session.number in held and session.first > number],
            [session for session in played if session.number not in held and session.first <= number],
        )

    @property
    def is_retimed(self) -> bool:
        """Whether it is other than what was recorded by `number`."""
        return bool(self.late or self.early)

    @property
    def last(self) -> int:
        """The last entry whose points are among its own."""
        return max([self.number, *self.late])

    def counts(self, number: int) -> bool:
        """Whether an entry's points are among its own. A struck one's would be."""
        return number not in self.early if number <= self.number else self.holds(number)

    @cached_property
    def history(self) -> History:
        """The campaign as recorded by `number`, with the points and the attendance that had come about by then."""
        if not self.is_retimed:
            return self._as_recorded
        state = copy_of(self._as_recorded.state)
        for entry, one, other in self.today.state.swaps[len(state.swaps) :]:
            spares = tuple(self.today.state.spared.get(entry, ()))
            SessionsSwapped(entry=entry, one=one, other=other, spares=spares).apply(state)
        # A row of an old log would count as attendance at any session that the state lacks.
        played, state.played = state.played, self.today.state.played
        for number, points in self.early.items():
            self._count(state, number, points, -1)
        for present, sessions in zip((True, False), self._out_of_order(self.number), strict=True):
            for session in sessions:
                attended = [(who, present) for who in attendance(self.today, session.number)]
                self._count(state, session.first, Points(present=attended), 1)
        for number, points in self.late.items():
            self._count(state, number, points, 1)
        if any(session.past and session.first > self.number for session in self.sessions):
            self._count_attendance_again(state)
        state.played, state.dated = played, self.today.state.dated
        if self.sessions and (latest := self.sessions[-1]).past:
            state.session = Session(latest.number, "", latest.date, open=False)
        return History(self.today.log, self.number, state)

    def _count_attendance_again(self, state: State) -> None:
        """For those whose old log was counted as attendance before its sessions were made."""
        if twice := [who for who, career in state.careers.items() if career.imported >= 0]:
            attended = Counter(
                who for session in self.sessions for who in attendance(self.today, session.number)
            )
            for who in twice:
                state.careers[who].sessions = attended[who]

    def _count(self, state: State, number: int, points: Points, times: int) -> None:
        count(state, points, self.timeline.paced_in(number), times)

    @property
    def caveat(self) -> str:
        """What was recorded out of order besides points, and so is not as it was."""
        is_past = all(session.past for session in self.sessions)
        if is_past and (self.number > max(self.recorded, 1) or (self.sessions and not self.recorded)):
            faults = f"The sheets are as they were first recorded, by entry {self.number:,}."
        else:
            rows = self.timeline.displaced
            faults = self._faults(self.number, any(row in rows and rows[row][1].more for row in self.late))
        return faults and f"{faults} Points are counted by when they happened, all the same."

    def caveat_of_copy(self, number: int) -> str:
        """The same for a copy of the log up to an entry, in which points too are as they were recorded."""
        rows = (row for entry, row in self._displaced.items() if entry > number and not row.corrects)
        return self._faults(number, any(row.more or row.points.moves for row in rows))

    def _faults(self, number: int, lacks: bool) -> str:
        late, early = self._out_of_order(number)
        faults = []
        if early:
            before = f"session {self.sessions[-1].number}" if self.sessions else "it"
            faults.append(f"This includes {_named(early)}, recorded before {before}.")
        if late:
            faults.append(f"This leaves out {_named(late)}, recorded after a later one.")
        elif lacks:
            faults.append("This leaves out what was merged or entered later.")
        return " ".join(faults)


def end_of(timeline: Timeline, point: str) -> Cut:
    """The end of a session or of a day."""
    if found := SESSION.fullmatch(point):
        recorded = timeline.history.point(point)
        return _at_slot(timeline, timeline.slots[int(found[1])], recorded)
    return _at_day(timeline, point)


def beginning_of(timeline: Timeline, point: str) -> Cut:
    """Just before a session or a day."""
    if found := SESSION.fullmatch(point):
        recorded = timeline.history.session_span(int(found[1]))[0] - 1
        return _at_slot(timeline, timeline.slots[int(found[1])] - 1, recorded)
    timeline.history.end_of_day(point)  # Refuses what is no date.
    day = datetime.date.fromisoformat(point)
    if day == datetime.date.min:
        return Cut(timeline, 0, lambda when: False)
    return _at_day(timeline, (day - datetime.timedelta(1)).isoformat())


def _at_slot(timeline: Timeline, slot: int, recorded: int) -> Cut:
    session = timeline.sessions[slot // 2]
    return Cut(
        timeline, _last_in(timeline, slot) if session.past else recorded, lambda when: when.slot <= slot
    )


def _at_day(timeline: Timeline, day: str) -> Cut:
    recorded, between = timeline.history.end_of_day(day), timeline.slot_after(day)

    def holds(when: When) -> bool:
        if when.dated:
            return when.day <= day
        return when.slot < between or (not when.slot % 2 and when.day <= day and when.slot <= between)

    return Cut(timeline, recorded, holds)


def _last_in(timeline: Timeline, slot: int) -> int:
    """The last entry before one that was recorded in a later slot."""
    return next(
        (stretch.after for stretch in timeline.stretches if stretch.slot > slot), timeline.history.number
    )


def count(state: State, points: Points, session: Sitting | None, times: int = 1) -> None:
    """Add an entry's points to a state that it was not folded into, or with `times` at -1 take them out."""
    for who, present in points.present:
        if session and (career := state.careers.get(who)):
            career.amend(session.number, present == (times > 0))
    # With a day that no session has, it adds to the pace of none.
    filed = Transfer(
        source="",
        target="",
        amount=0,
        unit="",
        cause="",
        session=session.number if session else None,
        day="none",
    )
    for source, target, amount in points.moves:
        strangers = [side for side in (source, target) if (held := owner(side)) and held not in state.roster]
        filed.model_copy(update={"source": source, "target": target, "amount": times * amount}).apply(state)
        for account in strangers:
            del state.books[account]
    for debtor, amount in points.debts:
        if owed := state.owed.pop(debtor, 0) + times * amount:
            state.owed[debtor] = owed


def _named(sessions: list[Sitting]) -> str:
    numbers = [str(session.number) for session in sessions]
    if len(numbers) > MOST_NAMED:
        return f"sessions {numbers[0]} to {numbers[-1]}"
    return f"{'sessions' if len(numbers) > 1 else 'session'} {listed(numbers)}"
