"""Evenings of play."""

from collections.abc import Iterable
from typing import Annotated, Self

from ledger.advice import advise, retry, suggest
from ledger.command import Command, Past
from ledger.common.amending.strikes import Revising
from ledger.common.characters import retire, take_part
from ledger.entry import Entry
from ledger.errors import Malformed, Refusal
from ledger.event import Event, Personal
from ledger.grammar import Count, Day, EntryNumber, Label, Who, Wording, arg, opt
from ledger.model.archive import loaded
from ledger.model.decision import Decision
from ledger.model.resolver import NameResolver
from ledger.model.state import Session, State
from ledger.names import Names, creation_order
from ledger.spans import Date, FieldName, joined, say


def heading_tag(number: int) -> str:
    """That of the entries that give a session its title and date."""
    return f"heading:{number}"


def _with_number(runs: list[tuple[int, int]], number: int) -> list[tuple[int, int]]:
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
    kind = "session_started"
    withheld = ("title",)

    date: str
    title: str = ""

    def tags(self) -> Iterable[str]:
        return (*super().tags(), heading_tag(self.number))

    def apply(self, state: State) -> None:
        state.session = Session(self.number, self.title, self.date)
        state.played = _with_number(state.played, self.number)
        for who in state.in_play():
            take_part(state, who)

    def tell(self, names: Names) -> str:
        return say(
            f"Session {self.number} starts, ", Date(self.date), f": {self.title}" if self.title else ""
        )


class SessionEnded(SessionBound):
    kind = "session_ended"
    told = "Session {number} ends"
    withheld = ()

    def apply(self, state: State) -> None:
        if state.session:
            state.session.open = False
        for listing in loaded(state.roster).values():
            listing.absent = False


class SessionEdited(Revising):
    """`entry` started the session. An empty title or date is unchanged."""

    kind = "session_edited"

    number: int
    entry: int
    title: str = ""
    date: str = ""

    @property
    def numbers(self) -> range:
        return range(self.entry, self.entry + 1)

    def tags(self) -> Iterable[str]:
        return (*super().tags(), heading_tag(self.number))

    def apply(self, state: State) -> None:
        if self.date:
            state.redated[self.number] = self.date
        if (session := state.session) and session.number == self.number:
            session.title, session.date = self.title or session.title, self.date or session.date

    def tell(self, names: Names) -> str:
        changes = (self.title and f'called "{self.title}"', self.date and say("dated ", Date(self.date)))
        return say(f"Session {self.number} is now ", joined(" and ", filter(None, changes)))

    def without_cause(self) -> Event | None:
        return self.model_copy(update={"title": ""}) if self.date else None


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
    return SessionStarted(number=started.number, title=title, date=date)


def party_at(history: Past, number: int) -> list[str]:
    """The player characters who were there at a session's start or at its end, whatever became of them."""
    first, last = history.session_span(number)
    # The entry that ends a session forgets who was absent.
    end = last if history.state.open_session == number else last - 1
    parties = (NameResolver(history.system, history.state_after(point)).party() for point in (first, end))
    return sorted({who for party in parties for who in party}, key=creation_order)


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

    def resolved(self, history: Past, today: str) -> Self:
        return super().resolved(history, today).model_copy(update={"date": self.date or today})

    def decide(self, decision: Decision[State]) -> None:
        last = decision.state.session
        if last and last.open:
            raise Refusal(
                f"Session {last.number} is still open.", advise("Close it first", suggest("session end"))
            )
        following = decision.state.next_session
        number = following if self.number is None else self.number
        if decision.state.has_played(number):
            raise Refusal(
                f"Session {number} has been played.",
                advise("Give a number that is unused", retry(number=following)),
            )
        decision.emit(SessionStarted(number=number, date=self.date, title=self.title))
        for who in self.absent:
            decision.emit(MarkedAbsent(who=who))


class EditSession(Command):
    """Mend a session's title or date. Reports then show its entries under the new date."""

    verb = "session edit"
    caption = "Edit a session"
    section = "Campaign"
    example = "session edit 3 --date 2026-03-14"

    number: Annotated[Count, arg("N")]
    title: Annotated[Label, opt("Its title.", "TITLE")] = ""
    date: Annotated[Day, opt("The day of play.", "YYYY-MM-DD")] = ""
    # Filled in by `resolved`: the entry that started it.
    entry: EntryNumber | None = None

    def relies_on(self) -> int | None:
        return self.entry

    def resolved(self, history: Past, today: str) -> Self:
        if not (self.title or self.date):
            raise Malformed(say("Give ", FieldName("title"), " or ", FieldName("date"), "."))
        return self.model_copy(update={"entry": history.session_span(self.number)[0]})

    def decide(self, decision: Decision[State]) -> None:
        if self.entry is None or not decision.state.has_played(self.number):
            raise Refusal(f"There is no session {self.number}.")
        decision.emit(SessionEdited(number=self.number, entry=self.entry, title=self.title, date=self.date))


class EndSession(Command):
    """End the evening, and print the seal for the players to keep."""

    verb = "session end"
    section = "Campaign"

    def decide(self, decision: Decision[State]) -> None:
        if (number := decision.state.open_session) is None:
            raise Refusal("No session is open.", advise("Begin one", suggest("session start")))
        decision.emit(SessionEnded(number=number))
        for who, listing in decision.state.current().items():
            if listing.minion:
                retire(decision, who)
