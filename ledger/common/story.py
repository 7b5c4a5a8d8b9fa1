"""Entries that change no sheet: marks and checks."""

from typing import Annotated, Self

from pydantic import Field

from ledger.advice import TO_FILL, advise, suggest
from ledger.command import Command, Past
from ledger.common.career import with_career
from ledger.errors import Refusal
from ledger.event import Event, Personal
from ledger.grammar import Label, Text, Wording, arg
from ledger.model.decision import Decision
from ledger.model.points import reads_as_point
from ledger.model.sheets import mismatches
from ledger.model.state import State
from ledger.names import Names, same
from ledger.spans import SheetPath, Shorthand, joined, say


class PointMarked(Event):
    kind = "point_marked"
    told = "Mark: {name}"

    name: str
    entry: int

    def apply(self, state: State) -> None:
        state.marks[self.name] = self.entry


class CheckPassed(Personal):
    kind = "check_passed"
    tone = "good"

    values: tuple[str, ...]

    def tell(self, names: Names) -> str:
        sides = (claim.partition("=") for claim in self.values)
        claims = (say(SheetPath(path), Shorthand(equals, " "), value) for path, equals, value in sides)
        return say(f"{names[self.who]} agrees with the paper sheet: ", joined(", ", claims))


class Mark(Command):
    """Name this point, to look back at it later.

    --as-of, diff and replay take the name.
    """

    verb = "mark"
    caption = "Name this moment"
    section = "History"
    example = "mark before-the-heist"

    name: Annotated[Label, arg("NAME")]

    def decide(self, decision: Decision[State]) -> None:
        if reads_as_point(self.name):
            raise Refusal(
                f'"{self.name}" would read as an entry, a session or a date.', "Use words.", field="name"
            )
        if taken := same(self.name, decision.state.marks):
            raise Refusal(
                f'"{taken}" already marks entry {decision.state.marks[taken]}.',
                "Choose another name.",
                field="name",
            )
        decision.emit(PointMarked(name=self.name, entry=decision.number))


class Check(Command):
    """Compare a sheet with the one on paper, and record that they agree.

    Each PATH is a key of `show --json`, with dots between its parts.
    """

    verb = "check"
    caption = "Compare with paper"
    section = "History"
    example = "check Ada karma.earned=70 health=80"

    name: Annotated[str, arg("NAME", refers="any", people=True), Wording("Who")]
    values: Annotated[
        tuple[Text, ...],
        Field(min_length=1),
        arg("PATH=VALUE", many=True, refers="path"),
        Wording("Values on paper", example="health=80", parts="paper"),
    ]

    def resolved(self, history: Past, today: str) -> Self:
        # Compared here and not in `decide`, which runs again for stored entries: an old check would block
        # the revert of anything that it covers.
        command, state = super().resolved(history, today), history.state
        who = state.named(command.name)
        sheet = history.system.whole_sheet(state, who.id, state.name_of)
        if faults := mismatches(with_career(history.system, state, who.id, sheet), self.values):
            raise Refusal(
                f"{who.name} does not agree with the paper sheet",
                advise("Trace each number", suggest("why", name=who, path=TO_FILL)),
                field="values",
                particulars=faults,
            )
        return command

    def decide(self, decision: Decision[State]) -> None:
        decision.emit(CheckPassed(who=self.name, values=self.values))
