"""Evenings of play."""

from collections.abc import Iterable
from typing import Annotated, Any, Self

from ledger.advice import advise, retry, suggest
from ledger.command import Command, Past
from ledger.common.amending.strikes import Revising
from ledger.common.characters import retire, take_part
from ledger.common.counters import refill, refilled, set_to
from ledger.entry import Entry, events_in
from ledger.errors import Refusal
from ledger.event import Event, Personal
from ledger.grammar import Count, Day, Label, Who, Wording, arg, opt
from ledger.model.archive import loaded
from ledger.model.decision import Decision
from ledger.model.resolver import NameResolver
from ledger.model.state import Session, State
from ledger.model.story import Career
from ledger.names import Names, creation_order
from ledger.spans import Date, joined, say


def heading_tag(number: int) -> str:
    """That of the entries that give a session its title and date."""
    return f"heading:{number}"


def with_number(runs: list[tuple[int, int]], number: int) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for first, last in sorted([*runs, (number, number)]):
        if joined and first <= joined[-1][1] + 1:
            joined[-1] = (joined[-1][0], max(last, joined[-1][1]))
        else:
            joined.append((first, last))
    return joined


class SessionBound(Event):
    """The start or the end of a session."""

    number: int

    def tags(self) -> Iterable[str]:
        return (*super().tags(), f"bounds:{self.number}")


class SessionStarted(SessionBound):
    """One that is recorded `late` gives way to the session before it when it ends.

    A `past` one was played before the campaign was kept here. It is never open, and its date may be unknown.
    If it was numbered `by_date`, its number is only its place among the others.
    """

    kind = "session_started"
    withheld = ("title",)

    date: str
    title: str = ""
    late: bool = False
    past: bool = False
    by_date: bool = False

    def tags(self) -> Iterable[str]:
        return (*super().tags(), heading_tag(self.number))

    def apply(self, state: State) -> None:
        state.played = with_number(state.played, self.number)
        if self.past:
            if self.date:
                state.dated.setdefault(self.date, self.number)
            return
        if self.late and state.session:
            state.interrupted = state.session
            state.interrupted.absent = _recall_the_absent(state)
            heroes = tuple(f"{who}:" for who in state.in_play() if who in state.careers)
            held = loaded(state.books).items()
            state.interrupted.held = {account: it for account, it in held if account.startswith(heroes)}
        state.session = Session(self.number, self.title, self.date)
        for who in state.in_play():
            take_part(state, who)

    def tell(self, names: Names) -> str:
        began = f"Session {self.number} {'was played earlier' if self.past else 'starts'}"
        return say(began, self.date and say(", ", Date(self.date)), f": {self.title}" if self.title else "")


class SessionEnded(SessionBound):
    kind = "session_ended"
    told = "Session {number} ends"
    withheld = ()

    def apply(self, state: State) -> None:
        _recall_the_absent(state)
        if latest := state.interrupted:
            for who in latest.absent:
                state.roster[who].absent = True
            state.session, state.interrupted, latest.absent, latest.held = latest, None, (), {}
            for who in state.in_play():
                take_part(state, who)
                if career := state.careers.get(who):
                    career.recent = dict(sorted(career.recent.items()))
        elif state.session:
            state.session.open = False
            if state.session.number + 1 < state.next_session:
                # It was a forgotten one. The numbers of an old log that was never adopted are another series.
                for career in (career for career in state.careers.values() if career.imported < 0):
                    career.recent = dict(sorted(career.recent.items()))


def _recall_the_absent(state: State) -> tuple[str, ...]:
    absent = tuple(who for who, listing in loaded(state.roster).items() if listing.absent)
    for who in absent:
        state.roster[who].absent = False
    return absent


class SessionEdited(Revising):
    """`entry` started the session. An empty title or date is unchanged."""

    kind = "session_edited"

    number: int
    entry: int
    title: str = ""
    date: str = ""
    past: bool = False

    @property
    def numbers(self) -> range:
        return range(self.entry, self.entry + 1)

    def tags(self) -> Iterable[str]:
        return (*super().tags(), heading_tag(self.number))

    def apply(self, state: State) -> None:
        if self.date:
            state.redated[self.number] = self.date
            if self.past:
                state.dated[self.date] = self.number
        if (session := state.session) and session.number == self.number:
            session.title, session.date = self.title or session.title, self.date or session.date

    def tell(self, names: Names) -> str:
        changes = (self.title and f'called "{self.title}"', self.date and say("dated ", Date(self.date)))
        return say(f"Session {self.number} is now ", joined(" and ", filter(None, changes)))

    def without_cause(self) -> Event | None:
        return self.model_copy(update={"title": ""}) if self.date else None


class AttendanceMended(Personal):
    kind = "attendance_mended"

    session: int
    present: bool

    def tags(self) -> Iterable[str]:
        return (*super().tags(), heading_tag(self.session))

    def apply(self, state: State) -> None:
        state.careers.setdefault(self.who, Career()).amend(self.session, self.present)
        if state.open_session == self.session:
            state.roster[self.who].absent = not self.present

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} was {'at' if self.present else 'absent from'} session {self.session}"


def heading(entries: Iterable[Entry]) -> SessionStarted:
    """A session's start with its latest title and date, from the entries that have its `heading_tag`."""
    started, *edits = (
        event
        for entry in entries
        for event in entry.events
        if isinstance(event, SessionStarted | SessionEdited)
    )
    title, date = started.title, started.date
    for edit in edits:
        title, date = edit.title or title, edit.date or date
    return SessionStarted(number=started.number, title=title, date=date, past=started.past)


def is_past(history: Past, number: int) -> bool:
    """Whether a session was played before the campaign was kept here."""
    return history.entry(history.session_span(number)[0]).events_of(SessionStarted)[0].past


def party_at(history: Past, number: int) -> list[str]:
    """The player characters who were there at a session's start or at its end, whatever became of them."""
    if is_past(history, number):
        return attendance(history, number)
    first, last = history.session_span(number)
    # The entry that ends a session forgets who was absent.
    end = last if history.state.open_session == number else last - 1
    parties = (NameResolver(history.system, history.state_after(point)).party() for point in (first, end))
    return _as_mended({who for party in parties for who in party}, history, number, last)


def attendance(history: Past, number: int, state: State | None = None) -> list[str]:
    """Those for whom a session counts as attended. `state` is that at its end, if the caller has it."""
    last = history.session_span(number)[1]
    if is_past(history, number):
        return _as_mended(set(), history, number, last - 1)
    state = state or (history.state if last == history.number else history.state_after(last))
    attended = {
        who
        for who, career in state.careers.items()
        if number in (history.state.session_now(session, last) for session in career.recent)
    }
    # The rows of a log that had no sessions were counted among the recent ones, and may have pushed this one out.
    if logged := {who for who, career in state.careers.items() if career.imported >= 0}:
        attended = (attended - logged) | logged.intersection(party_at(history, number))
    return _as_mended(attended, history, number, last)


def _as_mended(heroes: set[str], history: Past, number: int, after: int) -> list[str]:
    for _, mended in events_in(history.entries(after, tag=heading_tag(number)), AttendanceMended):
        heroes = heroes | {mended.who} if mended.present else heroes - {mended.who}
    return sorted(heroes, key=creation_order)


class MarkedAbsent(Personal):
    kind = "marked_absent"
    told = "{who} is absent"

    def apply(self, state: State) -> None:
        state.roster[self.who].absent = True
        if state.session and self.who in state.careers:
            state.careers[self.who].miss(state.session.number)


class StartSession(Command):
    """Begin an evening of play."""

    verb = "session start"
    section = "Campaign"
    example = 'session start "The Docks" --absent Bo'

    title: Annotated[Label, arg("TITLE")] = ""
    date: Annotated[Day, opt("The day of play, if not today.", "YYYY-MM-DD")] = ""
    number: Annotated[
        Count | None, opt("Its number, if not the next: a forgotten session takes an unused one.", "N")
    ] = None
    absent: Annotated[
        Who,
        opt("Leave these out of the party tonight.", "WHO", refers="who"),
        Wording("Absent tonight", usual=True, among="the party"),
    ] = ()
    # A merge gives it, for an evening that was played before the latest one here.
    late: Annotated[bool, opt("")] = False

    def resolved(self, history: Past, today: str) -> Self:
        return super().resolved(history, today).model_copy(update={"date": self.date or today})

    def decide(self, decision: Decision[State]) -> None:
        last = decision.state.session
        if last and last.open and (decision.state.interrupted or not self.late):
            raise Refusal(
                f"Session {last.number} is still open.", advise("Close it first", suggest("session end"))
            )
        number = unused_number(decision.state, self.number)
        decision.emit(SessionStarted(number=number, date=self.date, title=self.title, late=self.late))
        for who in self.absent:
            decision.emit(MarkedAbsent(who=who))
        refill(decision, "session")


def unused_number(state: State, wanted: int | None) -> int:
    if wanted is not None and state.has_played(wanted):
        raise Refusal(
            f"Session {wanted} has been played.",
            advise("Give a number that is unused", retry(number=state.next_session)),
        )
    return state.next_session if wanted is None else wanted


class EndSession(Command):
    """End the evening, and print the seal for the players to keep."""

    verb = "session end"
    section = "Campaign"

    def decide(self, decision: Decision[Any]) -> None:
        if (number := decision.state.open_session) is None:
            raise Refusal("No session is open.", advise("Begin one", suggest("session start")))
        if latest := decision.state.interrupted:
            # An evening that is recorded late must leave the latest one what it had.
            for who, name in refilled(decision, "session"):
                set_to(decision, who, name, latest.held.get(f"{who}:{name}", 0), "the latest session's")
        decision.emit(SessionEnded(number=number))
        if decision.state.open_session is not None:
            return  # The minions belong to the evening that goes on.
        for who, listing in decision.state.current().items():
            if listing.minion:
                retire(decision, who)
