"""Adding a past session, and mending any session afterwards."""

from typing import Annotated, Self

from ledger.command import Command, Past
from ledger.common.refiling import SessionsSwapped
from ledger.common.sessions import (
    AttendanceMended,
    SessionEdited,
    SessionStarted,
    attendance,
    is_past,
    unused_number,
    with_number,
)
from ledger.errors import Malformed, Refusal
from ledger.grammar import Count, Day, EntryNumber, Label, Who, Wording, arg, opt
from ledger.model.accounts import LOGGED
from ledger.model.decision import Decision
from ledger.model.state import State
from ledger.spans import FieldName, joined, say


class AddSession(Command):
    """Record a session that was played before the campaign was kept here.

    `import` does it for a whole log or a file of notes. Nothing is paid or refilled, and no game time passes.
    """

    verb = "session add"
    caption = "Add a past session"
    section = "Campaign"
    example = 'session add "Low Water" --date 2026-02-07 --present Ada'

    title: Annotated[Label, arg("TITLE")] = ""
    date: Annotated[Day, opt("The day of play, if it is known.", "YYYY-MM-DD"), Wording(usual=True)] = ""
    number: Annotated[Count | None, opt("Its number, if not the next.", "N")] = None
    present: Annotated[
        Who,
        opt("The heroes who were there.", "WHO", refers="who"),
        Wording("Were there", usual=True, among="the party"),
    ] = ()
    # An import gives it, for a log that has dates and no numbers.
    by_date: Annotated[bool, opt("")] = False

    def decide(self, decision: Decision[State]) -> None:
        number = unused_number(decision.state, self.number)
        decision.emit(
            SessionStarted(number=number, date=self.date, title=self.title, past=True, by_date=self.by_date)
        )
        for who in self.present:
            _check_is_hero(decision.state, who)
            decision.emit(AttendanceMended(who=who, session=number, present=True))


def _check_is_hero(state: State, who: str) -> None:
    if state.roster[who].npc and who not in state.careers:
        raise state.refusal(who, "is an NPC, and only heroes attend.", field="present")


class EditSession(Command):
    """Mend a session's title, date or attendance. Reports then show its entries under the new date."""

    verb = "session edit"
    caption = "Edit a session"
    section = "Campaign"
    example = "session edit 3 --date 2026-03-14"

    number: Annotated[Count, arg("N"), Wording("Session")]
    title: Annotated[Label, opt("Its title.", "TITLE"), Wording(usual=True)] = ""
    date: Annotated[Day, opt("The day of play.", "YYYY-MM-DD"), Wording(usual=True)] = ""
    present: Annotated[
        Who,
        opt("Count these heroes as there.", "WHO", refers="who"),
        Wording("Were there after all", usual=True),
    ] = ()
    absent: Annotated[
        Who, opt("Count these as absent.", "WHO", refers="who"), Wording("Were absent after all", usual=True)
    ] = ()
    # A merge gives it, to put two copies' evenings in order of date.
    swap: Annotated[Count | None, opt("", "N")] = None
    # With it, the rows of old logs keep their numbers.
    spare_logs: Annotated[bool, opt("")] = False
    # Filled in by `resolved`: the entry that started it, whether it is a past one, and the runs of those rows.
    entry: EntryNumber | None = None
    past: bool = False
    spares: tuple[tuple[int, int], ...] = ()

    def relies_on(self) -> int | None:
        return self.entry

    def resolved(self, history: Past, today: str) -> Self:
        if not (self.title or self.date or self.present or self.absent or self.swap is not None):
            fields = joined(", ", map(FieldName, ("title", "date", "present")))
            raise Malformed(say("Give ", fields, " or ", FieldName("absent"), "."))
        command = super().resolved(history, today)
        if command.present or command.absent:
            command._check_attendance(history)
        spares: list[tuple[int, int]] = []
        for row in history.entries(tag=LOGGED) if self.spare_logs else ():
            spares[-1:] = with_number(spares[-1:], row.number)
        start, past = history.session_span(self.number)[0], is_past(history, self.number)
        return command.model_copy(update={"entry": start, "past": past, "spares": tuple(spares)})

    def _check_attendance(self, history: Past) -> None:
        state, attended = history.state, attendance(history, self.number)
        for field, present in (("present", True), ("absent", False)):
            for who in getattr(self, field):
                if present:
                    _check_is_hero(state, who)
                if (who in attended) == present:
                    counted = f"already counts as {field} in session {self.number}."
                    raise state.refusal(who, counted, "Leave them out.", field=field)

    def decide(self, decision: Decision[State]) -> None:
        if self.entry is None or not decision.state.has_played(self.number):
            raise Refusal(f"There is no session {self.number}.")
        if self.title or self.date:
            decision.emit(
                SessionEdited(
                    number=self.number, entry=self.entry, title=self.title, date=self.date, past=self.past
                )
            )
        for who in (*self.present, *self.absent):
            decision.emit(AttendanceMended(who=who, session=self.number, present=who in self.present))
        if self.swap is not None:
            decision.emit(
                SessionsSwapped(entry=decision.number, one=self.number, other=self.swap, spares=self.spares)
            )
