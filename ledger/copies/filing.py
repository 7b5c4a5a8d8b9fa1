"""The sessions of two copies as one series, and the session and day under which each entry goes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ledger.command import Command
from ledger.common.session_edits import AddSession, EditSession
from ledger.common.sessions import SessionStarted, StartSession, attendance
from ledger.copies.lineage import Branch, identity, merged_origin
from ledger.copies.renumbering import MISSING, Renumbering
from ledger.entry import Entry, events_in
from ledger.errors import Refusal
from ledger.log.fold import evolve
from ledger.log.history import History
from ledger.model.accounts import LOGGED


class Evening(NamedTuple):
    """A session of one copy, with the number and the date that it has now."""

    start: Entry
    number: int
    date: str


def evenings(history: History) -> Iterator[Evening]:
    for start, event in events_in(history.entries(tag=f"kind:{SessionStarted.kind}"), SessionStarted):
        number = history.state.session_now(event.number, start.number)
        yield Evening(start, number, history.state.redated.get(number, event.date))


def attendances(history: History, numbers: Iterable[int]) -> dict[int, list[str]]:
    """Who attended each of these sessions, found in one pass over the log."""
    if not (ends := {history.session_span(number)[1]: number for number in numbers}):
        return {}
    found, reached = {}, min(ends)
    state = history.state_after(reached)
    for end, number in sorted(ends.items()):
        for entry in history.entries(reached, end):
            evolve(history.system, state, entry)
        found[number], reached = attendance(history, number, state), end
    return found


class Filing:
    """One merge. Two sessions that the copies began apart are one evening if they have the same date."""

    def __init__(self, own: Branch, other: Branch, here: Renumbering) -> None:
        self.own, self.other, self.here = own, other, here
        self.batch = own.history.number + 1
        self.theirs = {evening.start.number: evening for evening in evenings(other.history)}
        # This copy's, by the entry that starts the same evening there.
        self.same: dict[int, Evening] = {}
        # The number that each evening is to have, by the one that it has here and by the one that it has there.
        self.our_numbers: dict[int, int] = {}
        self.their_numbers: dict[int, int] = {}
        self.has_past = any(session.past for session in other.history.sessions)
        self._days: dict[int, str] = {}
        # For a session that the other copy began and took back, by its number then, one that is unused here.
        self._spare: dict[int, int] = {}
        self._check_adoption()
        self._number(self._paired())

    def _check_adoption(self) -> None:
        """A merge that numbered the sessions again would move the rows of an old log along with them."""
        if self.other.history.state.spared and not self.own.history.state.spared:
            raise Refusal(
                "The other copy has numbered its sessions after those of its imported logs, and this one has not.",
                "Adopt the newer rule imports.sessions here too, with the same answer, and merge again.",
            )

    def _paired(self) -> list[tuple[Evening | None, Evening | None]]:
        """Every evening, as this copy has it and as the other does."""
        ours = {evening.start.number: evening for evening in evenings(self.own.history)}
        new = []
        for start, evening in self.theirs.items():
            if (number := self.here.number(start)) == MISSING:
                new.append(evening)
            elif number in ours:
                self.same[start] = ours.pop(number)
        tests = (
            lambda mine, theirs: self.other.took_for(mine.start, theirs.start),
            lambda mine, theirs: not self.other.holds(mine.start) and mine[1:] == theirs[1:],
            lambda mine, theirs: not self.other.holds(mine.start) and mine.date == theirs.date,
        )
        for is_same in tests:
            for theirs in list(new):
                if mine := next((mine for mine in ours.values() if is_same(mine, theirs)), None):
                    self.same[theirs.start.number] = ours.pop(mine.start.number)
                    new.remove(theirs)
        return [
            *((mine, self.theirs[start]) for start, mine in self.same.items()),
            *((mine, None) for mine in ours.values() if not self.other.struck(mine.start)),
            *((None, theirs) for theirs in new),
        ]

    def _number(self, pairs: list[tuple[Evening | None, Evening | None]]) -> None:
        """From the first number that the copies use differently, the evenings are numbered in order of date."""
        used = {mine.number for mine, _ in pairs if mine}
        disputed = [
            min(theirs.number, (mine or theirs).number)
            for mine, theirs in pairs
            if theirs and (mine.number != theirs.number if mine else theirs.number in used)
        ]
        first = following = min(disputed, default=MISSING)
        for mine, theirs in sorted(pairs, key=lambda pair: min(map(_order, filter(None, pair)))):
            number = next(filter(None, (mine, theirs))).number
            if number >= first:
                number, following = following, following + 1
            if mine:
                self.our_numbers[mine.number] = number
            if theirs:
                self.their_numbers[theirs.number] = number

    def swaps(self) -> Iterator[tuple[int, int]]:
        """The changes of number that give this copy's evenings their places."""
        moves = dict(self.our_numbers)
        while moves:
            number = max(moves)
            if (place := moves.pop(number)) != number:
                yield number, place
                if place in moves:
                    moves[number] = moves.pop(place)

    def session(self, number: int, old: Entry) -> int:
        """The number here of the session that had `number` at an entry of the other copy."""
        now = self.other.history.state.session_now(number, old.number)
        return self._spare.get(number, self.their_numbers.get(now, now))

    def command(self, past: History, old: Entry, command: Command) -> Command:
        """With this copy's numbers for the sessions that it names."""
        if isinstance(command, StartSession):
            return command if old.skipped else self._start(past, old, command)
        if isinstance(command, AddSession):
            return (
                command if old.skipped else command.model_copy(update={"number": self._number_for(past, old)})
            )
        field = "number" if isinstance(command, EditSession) else "for_session"
        # An old log's sessions are not the campaign's, unless they have been made so.
        if (number := getattr(command, field, None)) is None or (LOGGED in old.tags() and not self.has_past):
            return command
        return command.model_copy(update={field: self.session(number, old)})

    def _number_for(self, past: History, start: Entry) -> int:
        stored = start.events_of(SessionStarted)[0].number
        self._spare.pop(stored, None)
        if start.number not in self.theirs:
            self._spare[stored] = max([past.state.next_session - 1, *self.their_numbers.values()]) + 1
        return self.session(stored, start)

    def _start(self, past: History, old: Entry, command: StartSession) -> Command:
        state, evening = past.state, self.theirs.get(old.number)
        number, latest = self._number_for(past, old), state.interrupted or state.session
        late = bool(
            latest and (evening.date < latest.date and number < latest.number if evening else latest.open)
        )
        return command.model_copy(
            update={"number": None if number == state.next_session else number, "late": late}
        )

    def filed(self, past: History, old: Entry) -> Entry:
        """The entry with the session, day, batch and origin that it is to have here."""
        session, day = None if old.session is None else self.session(old.session, old), old.day
        if session is not None and past.state.has_played(session):
            day = self.day_of(past, session)
        elif not old.events_of(SessionStarted):
            session = None
        return old._replace(session=session, day=day, batch=self.batch, origin=merged_origin(old))

    def day_of(self, past: History, session: int) -> str:
        if (latest := past.state.session) and latest.number == session:
            return latest.date
        if session not in self._days:
            self._days[session] = past.entry(past.session_span(session)[0]).day
        return self._days[session]


def _order(evening: Evening) -> tuple[str, str, int, str]:
    """The same in every copy."""
    first_written = identity(evening.start)
    return evening.date, evening.start.time, int(first_written.partition(":")[0]), first_written
