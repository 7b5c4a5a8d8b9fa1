"""A campaign as it was when one entry was the last."""

import datetime
from collections.abc import Iterator, Mapping
from functools import cached_property
from heapq import merge
from itertools import groupby, pairwise
from typing import Any, NoReturn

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
from ledger.log.read_models.sessions import SESSIONS, Sitting, sittings
from ledger.log.working_state import WorkingState, copy_of
from ledger.model.decision import Occasion
from ledger.model.dice import TableDice
from ledger.model.points import DATE, NUMBER, POINTS, SESSION
from ledger.model.resolver import NameResolver
from ledger.model.state import State
from ledger.names import pick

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

        def numbers(spans: list[tuple[str, int, int]]) -> Iterator[int]:
            for term, first, last in reversed(spans) if newest_first else spans:
                yield from (number for number, _ in self.read(TAGS).rows(term, first, last, newest_first))

        prefix, _, session = tag.partition(":")
        if not (prefix in SESSION_TAGS and session.isdecimal() and after < upto):
            return numbers([(tag, after, upto)])
        found = numbers(
            [(f"{prefix}:{was}", low, high) for was, low, high in self._once(int(session), after, upto)]
        )
        if prefix != "session":
            return found
        days = [day for day, number in self.state.dated.items() if number == int(session)]
        rows = (numbers([(f"day:{day}", after, upto)]) for day in days)
        return (number for number, _ in groupby(merge(found, *rows, reverse=newest_first)))

    def _once(self, session: int, after: int, upto: int) -> Iterator[tuple[int, int, int]]:
        """The numbers that a session has had, each with the entry after which it had it, and the last."""
        state = self.state
        edges = {edge for runs in state.spared.values() for first, last in runs for edge in (first - 1, last)}
        for low, high in pairwise(sorted({after, upto, *(edge for edge in edges if after < edge < upto)})):
            spans, number, end = [], session, high
            for swapped_in, one, other in reversed(state.swaps):
                if swapped_in - 1 > low and number in (one, other) and not state.spares(swapped_in, high):
                    spans.append((number, swapped_in - 1, end))
                    number, end = one + other - number, min(end, swapped_in - 1)
            yield from reversed([*spans, (number, low, end)])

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
        # A past session is one entry, and has no end of its own.
        goes_on = any(held and held.number == number for held in (self.state.session, self.state.interrupted))
        return bounds[0], bounds[1] if len(bounds) > 1 else self.number if goes_on else bounds[0]

    @cached_property
    def sessions(self) -> list[Sitting]:
        """All of them, in the order in which they were played. It reads no entry."""
        return sittings(self.read(SESSIONS).rows(ALL), self.state, self.number)

    def point(self, point: int | str, marks: Mapping[str, int] | None = None) -> int:
        """The entry at which a point ends: what was recorded by then. `Timeline` goes by when things happened."""
        text = str(point).strip()
        # A mark may be named like 1,000, and then it is meant.
        if (found := NUMBER.fullmatch(ungrouped(text))) and not ("," in text and text in (marks or ())):
            return self._known(int(found[1]))
        if found := SESSION.fullmatch(text):
            return self.session_span(int(found[1]))[1]
        if DATE.fullmatch(text):
            return self.end_of_day(text) or self._refuse_day(text)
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

    def end_of_day(self, day: str) -> int:
        """The last entry that was recorded by then, or 0."""
        try:
            datetime.date.fromisoformat(day)
        except ValueError:
            raise Refusal(f"{day} is not a date.", "Write year-month-day, such as 2026-03-14.") from None
        upto, end = self.number, 0
        for session in sorted((held for held in self.sessions if not held.past), key=lambda held: held.first):
            if session.date > day:
                upto = session.first - 1
                break
            # Its entries may hold a later day than it has now.
            end = session.last
        return max(self._last_on_or_before(day, upto), end)

    def _refuse_day(self, day: str) -> NoReturn:
        for session in (held for held in self.sessions if not held.past and held.date <= day):
            raise Refusal(
                f"Session {session.number} is dated {day} or before, but a later one was recorded first.",
                advise(
                    "If its date is a slip, mend it",
                    suggest("session edit", number=session.number, date=TO_FILL),
                ),
                "Or name the session in place of a date.",
            )
        raise Refusal(f"Nothing was recorded on or before {day}.", "Choose a later date.")

    def _last_on_or_before(self, day: str, upto: int) -> int:
        """The number of the last entry up to one that is dated `day` or earlier, or 0."""
        for first, dated in self.read(DAYS).rows(ALL, 0, upto, newest_first=True):
            if dated <= day:
                break
            upto = first - 1
        return upto
