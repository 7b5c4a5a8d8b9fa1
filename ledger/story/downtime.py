"""Weeks between adventures."""

from typing import Annotated, Any, Literal

from pydantic import Field

from ledger.command import Command
from ledger.grammar import Wording, arg
from ledger.model.decision import Decision

MOST_WEEKS = 520
WeeksArg = Annotated[int, Field(ge=1, le=MOST_WEEKS), arg("N"), Wording("Weeks")]
WeeksUnit = Annotated[Literal["weeks"], arg()]


class Downtime(Command):
    """Let weeks pass between adventures."""

    verb = "downtime"
    section = "Story"
    example = "downtime 3 weeks"

    count: WeeksArg
    unit: WeeksUnit = "weeks"

    def decide(self, decision: Decision[Any]) -> None:
        decision.system.carry_out(decision, {"verb": "wait", "count": self.count, "unit": self.unit})
