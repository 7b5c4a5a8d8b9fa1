"""Evenings of play."""

from collections.abc import Iterable
from typing import Annotated, Self

from ledger.advice import FieldName, advise, suggest
from ledger.command import Command, Past
from ledger.common.characters import retire, take_part
from ledger.errors import Refusal
from ledger.event import Event, Personal
from ledger.grammar import Count, Day, Label, Who, arg, opt
from ledger.model.archive import loaded
from ledger.model.decision import Decision
from ledger.model.state import Session, State
from ledger.names import Names


class SessionBound(Event):
    """The start or the end of a session."""

    number: int

    def tags(self) -> Iterable[str]:
        return (*super().tags(), f"bounds:{self.number}")


class SessionStarted(SessionBound):
    kind = "session_started"

    date: str
    title: str = ""

    def apply(self, state: State) -> None:
        state.session = Session(self.number, self.title, self.date)
        for who in state.in_play():
            take_part(state, who)

    def tell(self, names: Names) -> str:
        return f"Session {self.number} starts, {self.date}" + (f": {self.title}" if self.title else "")

    def without_cause(self) -> Event:
        return self.model_copy(update={"title": ""})


class SessionEnded(SessionBound):
    kind = "session_ended"

    def apply(self, state: State) -> None:
        if state.session:
            state.session.open = False
        for listing in loaded(state.roster).values():
            listing.absent = False

    def tell(self, names: Names) -> str:
        return f"Session {self.number} ends"

    def without_cause(self) -> Event:
        return self


class MarkedAbsent(Personal):
    kind = "marked_absent"

    def apply(self, state: State) -> None:
        state.roster[self.who].absent = True
        if state.session and self.who in state.careers:
            state.careers[self.who].miss(state.session.number)

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} is absent"


class StartSession(Command):
    """Begin an evening of play."""

    verb = "session start"
    section = "Campaign"
    example = 'session start "The Docks" --absent Bo'

    title: Annotated[Label, arg("TITLE")] = ""
    date: Annotated[Day, opt("The day of play, if not today.", "YYYY-MM-DD")] = ""
    number: Annotated[Count | None, opt("Its number, if not the next.", "N")] = None
    absent: Annotated[Who, opt("Leave these out of `party` tonight.", "WHO", refers="who")] = ()

    def resolved(self, history: Past, today: str) -> Self:
        return super().resolved(history, today).model_copy(update={"date": self.date or today})

    def decide(self, decision: Decision[State]) -> None:
        last = decision.state.session
        if last and last.open:
            raise Refusal(
                f"Session {last.number} is still open.", advise("Close it first", suggest("session end"))
            )
        following = last.number + 1 if last else 1
        number = following if self.number is None else self.number
        if last and number < following:
            raise Refusal(
                f"Session {last.number} has been played.",
                ("Give ", FieldName("number"), f" {following} or more."),
                field="number",
            )
        decision.emit(SessionStarted(number=number, date=self.date, title=self.title))
        for who in self.absent:
            decision.emit(MarkedAbsent(who=who))


class EndSession(Command):
    """End the evening, and print the seal for the players to keep."""

    verb = "session end"
    section = "Campaign"
    example = "session end"

    def decide(self, decision: Decision[State]) -> None:
        if (number := decision.state.open_session) is None:
            raise Refusal("No session is open.", advise("Begin one", suggest("session start")))
        decision.emit(SessionEnded(number=number))
        for who, listing in decision.state.current().items():
            if listing.minion:
                retire(decision, who)
