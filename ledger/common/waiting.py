"""`wait` and `turn`, which move the game clock."""

from typing import Annotated, Any

from ledger.command import Command
from ledger.common.clock import UNITS, WEEK, TimePassed, seconds_in, unit_of
from ledger.common.counters import refill
from ledger.grammar import Amount, Wording, arg
from ledger.model.decision import Decision


def move_clock(decision: Decision[Any], seconds: int, turn: int) -> None:
    week = decision.state.clock // WEEK
    decision.emit(TimePassed(seconds=seconds, turn=turn))
    if decision.state.clock // WEEK > week:
        refill(decision, "week")


class Passing(Command):
    """The base of `wait` and `turn`. A game overrides `pass_time` to act on the time that passes."""

    section = "Campaign"

    def length(self) -> tuple[int, str]:
        return 1, "turn"

    def decide(self, decision: Decision[Any]) -> None:
        count, unit = self.length()
        turn = decision.state.number("clock.turn") if unit_of(unit) == "turn" else 0
        self.pass_time(decision, seconds_in(decision.state, count, unit), turn)

    def pass_time(self, decision: Decision[Any], seconds: int, turn: int) -> None:
        move_clock(decision, seconds, turn)


class Wait(Passing):
    """Move the game clock by turns, seconds, minutes, hours, days or weeks."""

    verb = "wait"
    caption = "Let time pass"
    example = "wait 3 hours"

    count: Annotated[Amount, arg("N"), Wording("How many")]
    unit: Annotated[str, arg("UNIT", choices=UNITS)]

    def length(self) -> tuple[int, str]:
        return self.count, self.unit


class Turn(Passing):
    """Move the game clock by one turn."""

    verb = "turn"
    caption = "Next turn"
