"""Character points. The account holds those not yet spent."""

from typing import Annotated, Any

from ledger.advice import TO_FILL, Named, advise, suggest
from ledger.common import experience
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.grammar import Day, opt
from ledger.gurps.state import POINTS, GurpsDecision, GurpsState
from ledger.model.accounts import LossAssessed


class PointsInvested(Personal):
    """Spent points leave the account, and still count towards the character's total."""

    kind = "points_invested"

    amount: int

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].invested += self.amount


class _Dated(experience.Posting):
    section = "Character points"

    date: Annotated[Day, opt("The day to file it under, if not today.", "YYYY-MM-DD")] = ""

    def filing(self) -> dict[str, Any]:
        return {"day": self.date or None}


class Award(_Dated, experience.Award):
    """Give character points, the same to each."""

    verb = "award"
    caption = "Award points"
    example = 'award party 3 "stopped the heist"'


class _Outlay(_Dated, experience.Outlay):
    def shortfall(self, who: Named, held: int, unit: str) -> Refusal:
        return Refusal(
            f'{who.name} cannot give up {self.amount:,} {unit} for "{self.reason}": {held:,} unspent.',
            advise(
                "Give a smaller number, or award more first",
                suggest("award", who=(who,), amount=TO_FILL, reason=TO_FILL),
            ),
            field="amount",
            about=[who],
        )


class Spend(_Outlay):
    """Spend character points.

    Record what they bought with `character edit` or `ability add`.
    """

    verb = "spend"
    caption = "Spend points"
    requested_as = "a purchase at {amount:,}: {reason}"
    example = 'spend Ada 2 "Stealth to 13"'
    player_options = ()

    def decide(self, decision: GurpsDecision) -> None:
        self.take(decision, "sinks", "spending")
        decision.emit(PointsInvested(who=self.name, amount=self.amount))


class Deduct(_Outlay):
    """Take away unspent character points, lowering the character's total."""

    verb = "deduct"
    caption = "Take points away"
    example = 'deduct Ada 1 "out of character"'

    def decide(self, decision: GurpsDecision) -> None:
        self.take(decision, "losses", "deduction")
        unit = decision.system.accounts[POINTS]
        decision.emit(
            LossAssessed(who=self.name, due=self.amount, taken=self.amount, unit=unit, reason=self.reason)
        )
