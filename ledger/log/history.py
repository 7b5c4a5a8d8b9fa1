"""A campaign as it was when one entry was the last."""

import datetime
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from ledger.advice import TO_FILL, advise, suggest
from ledger.audience import JUDGE_ALONE, Audience
from ledger.command import Command
from ledger.common.amending.strikes import standing
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.grammar import ungrouped
from ledger.log.conflicts import conflicts
from ledger.log.entries import Log
from ledger.log.fold import load
from ledger.log.read_models.finding import ALL, BLOCK, CLOCK, DAYS, REVISIONS, TAGS, Revision
from ledger.log.read_models.model import ReadModel, V
from ledger.log.read_models.reading import Reading
from ledger.log.working_state import WorkingState, copy_of
from ledger.model.decision import Occasion
from ledger.model.dice import TableDice
from ledger.model.points import DATE, NUMBER, POINTS, SESSION
from ledger.model.resolver import NameResolver
from ledger.model.state import State
from ledger.names import listed, pick

# The tags that end in a session's number.
SESSION_TAGS = ("session", "bounds", "heading")
KEPT_NEWEST = 16


class History:
    """It never changes: later entries, strikes included, are beyond it. Commands see it as a `Past`."""

    def __init__(self, log: Log, number: int, state: State | None = None) -> None:
        self.log = log
        self.system = log.system
        self.number = number
        self._seal = ""
        self._newest: dict[int, Entry] = {}
        self._verdicts: dict[int, bool] = {}
        self._verdicts_known_after = number
        self._readings: dict[tuple[ReadModel[Any], str | None], Reading[Any]] = {}
        self._revisions: dict[int, list[tuple[int, Revision]]] = {}
        if state is not None:
            self.state = state

    @cached_property
    def state(self) -> State:
        return self.state_after(self.number)

    def read(self, model: ReadModel[V], only: str | None = None) -> Reading[V]:
        """A read model as of this entry. If only one character's rows are wanted, catching up is quicker."""
        if (model, only) not in self._readings:
            self._readings[model, only] = Reading(self.log, model, self.number, only)
        return self._readings[model, only]

    @property
    def resolver(self) -> NameResolver:
        return NameResolver(self.system, self.state)

    @property
    def seal(self) -> str:
        self._seal = self._seal or self.log.seal(self.number)
        return self._seal

    def at(self, point: int | str) -> "History":
        number = self.point(point)
        return self if number == self.number else History(self.log, number)

    def state_after(self, number: int) -> State:
        """A fresh fold of the entries up to one, less those struck since."""
        with self.log.store.connected():
            return load(self.log, number, self.number).state

    def stands(self, number: int) -> bool:
        if number < self._verdicts_known_after:
            # Twice as far back each time, so that reading backwards stays linear.
            after = max(0, min(number, 2 * self._verdicts_known_after - self.number - 64))
            self._verdicts = standing(self.log.amendments(after, self._verdicts_known_after)) | self._verdicts
            self._verdicts_known_after = after
        return self._verdicts.get(number, True)

    def revisions(self, number: int) -> list[tuple[int, Revision]]:
        """What later entries did to one, by their numbers and in order, whether or not they stand themselves."""
        if number >= self.number:
            return []
        if (block := number // BLOCK) not in self._revisions:
            self._revisions[block] = list(self.read(REVISIONS).rows(str(block), block * BLOCK))
        near = self._revisions[block]
        return near and [(by, revision) for by, revision in near if revision.first <= number <= revision.last]

    def struck_by(self, number: int) -> int | None:
        """The entry that last struck one, unless it has been restored since."""
        verdicts = [(by, later.stands) for by, later in self.revisions(number) if later.stands is not None]
        return verdicts[-1][0] if verdicts and not verdicts[-1][1] else None

    def clock_after(self, number: int) -> int:
        """The game clock just after an entry, in seconds."""
        return self.state.clock if number >= self.number else self.read(CLOCK).at(ALL, number)[1] or 0

    def audience(self, entry: Entry) -> Audience:
        """Whom it is for, after every `hide` and `reveal` so far."""
        hidden = self.state.secrecy.get(entry.number)
        audience = entry.audience if hidden is None else JUDGE_ALONE if hidden else entry.widest_audience
        return audience.widened(*told) if (told := self.state.told.get(entry.number)) else audience

    def entry(self, number: int) -> Entry:
        return self.log.entry(self._known(number))

    def keyed(self, key: str | None) -> Entry | None:
        """The entry that was stored under an idempotency key, even if it has been struck."""
        return next(self.entries(tag=f"key:{key}", struck=True), None) if key else None

    def command_of(self, entry: Entry) -> Command:
        return entry.parsed_command(self.system)

    def command_from(self, stored: Mapping[str, Any]) -> Command:
        return self.system.command_from(stored)

    def rehearse(self, command: Command, note: str = "") -> None:
        WorkingState(self.system, copy_of(self.state)).decide(
            command, Occasion(self.number + 1, note), TableDice(dry=True)
        )

    def conflicts(self, verdicts: Mapping[int, bool]) -> Iterator[tuple[int, str]]:
        return conflicts(self.system, self, verdicts)

    def entries(
        self,
        after: int = 0,
        upto: int | None = None,
        *,
        tag: str | None = None,
        newest_first: bool = False,
        struck: bool = False,
    ) -> Iterator[Entry]:
        """The standing entries, or with `struck` all of them. `Entry.tags` lists the tags."""
        upto = self.number if upto is None else min(upto, self.number)
        if tag:
            found = self.log.numbered(self._tagged(tag, after, upto, newest_first))
        else:
            found = (self._read_back if newest_first else self.log.read)(after, upto)
        return found if struck else (entry for entry in found if self.stands(entry.number))

    def _read_back(self, after: int, upto: int) -> Iterator[Entry]:
        """Every reader of a table's page begins with the same few entries, so those are kept."""
        while upto > max(after, self.number - KEPT_NEWEST):
            if upto not in self._newest:
                self._newest |= {entry.number: entry for entry in self.log.read(max(after, upto - 8), upto)}
            yield self._newest[upto]
            upto -= 1
        yield from self.log.read_back(after, upto)

    def _tagged(self, tag: str, after: int, upto: int, newest_first: bool = False) -> Iterator[int]:
        """A session is asked for by the number that it has now, and tagged with the one that it had then."""
        spans = [(tag, after, upto)]
        prefix, _, session = tag.partition(":")
        if prefix in SESSION_TAGS and session.isdecimal():
            for swapped_in, one, other in reversed(self.state.swaps):
                session = str({one: other, other: one}.get(int(session), session))
                earlier = (f"{prefix}:{session}", after, min(upto, swapped_in))
                spans[:1] = [earlier, (spans[0][0], max(after, swapped_in), spans[0][2])]
        for term, first, last in reversed(spans) if newest_first else spans:
            if first < last:
                yield from (number for number, _ in self.read(TAGS).rows(term, first, last, newest_first))

    def last_tagged(self, tag: str, upto: int) -> int:
        """The number of the last entry up to one that has a tag, struck or not, or 0. It reads no entry."""
        return self.read(TAGS).at(tag, upto)[0]

    def session_span(self, number: int) -> tuple[int, int]:
        """The first and last entry of a session."""
        bounds = list(filter(self.stands, self._tagged(f"bounds:{number}", 0, self.number)))
        if not bounds:
            raise Refusal(
                f"There is no session {number}.",
                f"The latest is session {self.state.next_session - 1}."
                if self.state.played
                else advise("Begin one", suggest("session start")),
            )
        return bounds[0], bounds[1] if len(bounds) > 1 else self.number

    def point(self, point: int | str, marks: Mapping[str, int] | None = None) -> int:
        """The entry at which a point ends."""
        text = str(point).strip()
        # A mark may be named like 1,000, and then it is meant.
        if (found := NUMBER.fullmatch(ungrouped(text))) and not ("," in text and text in (marks or ())):
            return self._known(int(found[1]))
        if found := SESSION.fullmatch(text):
            return self.session_span(int(found[1]))[1]
        if DATE.fullmatch(text):
            return self._end_of_day(text)
        marks = self.state.marks if marks is None else marks
        try:
            return marks[pick(text, marks, "mark")]
        except Refusal as refusal:
            raise Refusal(refusal.cause, POINTS) from None

    def _known(self, number: int) -> int:
        if not 1 <= number <= self.number:
            raise Refusal(
                f"There is no entry {number}: they run from 1 to {self.number}.",
                advise("Look up its number", suggest("log")),
            )
        return number

    def _end_of_day(self, day: str) -> int:
        try:
            datetime.date.fromisoformat(day)
        except ValueError:
            raise Refusal(f"{day} is not a date.", "Write year-month-day, such as 2026-03-14.") from None
        upto, last_session = self.number, None
        for start, session, date in self._sessions():
            if date > day:
                upto = start - 1
                break
            last_session = session
        number = self._last_on_or_before(day, upto)
        if last_session is not None:
            # Its entries may hold a later day than it has now.
            number = max(number, self.session_span(last_session)[1])
        if not number:
            earlier = [session for _, session, date in self._sessions() if date <= day]
            if earlier:
                raise Refusal(
                    f"Session {earlier[0]} is dated {day} or before, but a later one was recorded first.",
                    advise(
                        "If its date is a slip, mend it",
                        suggest("session edit", number=earlier[0], date=TO_FILL),
                    ),
                    "Or name the session in place of a date.",
                )
            raise Refusal(f"Nothing was recorded on or before {day}.", "Choose a later date.")
        return number

    def _last_on_or_before(self, day: str, upto: int) -> int:
        """The number of the last entry up to one that is dated `day` or earlier, or 0."""
        for first, dated in self.read(DAYS).rows(ALL, 0, upto, newest_first=True):
            if dated <= day:
                break
            upto = first - 1
        return upto

    def _sessions(self) -> Iterator[tuple[int, int, str]]:
        """The first entry, the number and the present date of each session, in the order recorded."""
        from ledger.common.sessions import SessionStarted

        for entry in self.entries(tag=f"kind:{SessionStarted.kind}"):
            for event in entry.events:
                if isinstance(event, SessionStarted):
                    number = self.state.session_now(event.number, entry.number)
                    yield entry.number, number, self.state.redated.get(number, event.date)

    def caveat(self, point: int | str) -> str:
        """What a point takes in or leaves out against expectation, because play was recorded out of order."""
        text = str(point).strip()
        if found := SESSION.fullmatch(text):
            end, wanted = self.point(text), int(found[1])
            if later := [str(it) for start, it, _ in self._sessions() if start <= end and it > wanted]:
                return f"This includes {_named(later)}, recorded before session {wanted}."
            filed = self.entries(end, tag=f"session:{wanted}")
            if any(self._was_merged_into(entry, wanted) for entry in filed):
                return f"This leaves out what was merged into session {wanted} after it ended."
        elif DATE.fullmatch(text):
            end = self.point(text)
            if missed := [str(it) for start, it, date in self._sessions() if start > end and date <= text]:
                return f"This leaves out {_named(missed)}, recorded after a session that is dated later."
        return ""

    def _was_merged_into(self, entry: Entry, session: int) -> bool:
        played_in = None if entry.session is None else self.state.session_now(entry.session, entry.number)
        return bool(entry.merged_from) and played_in == session and not entry.skipped


def _named(sessions: list[str]) -> str:
    return f"{'sessions' if len(sessions) > 1 else 'session'} {listed(sessions)}"
