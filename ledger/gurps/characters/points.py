"""Character points. The account holds those not yet spent."""

from typing import Annotated, Any

from ledger.advice import TO_FILL, Named, advise, suggest
from ledger.common import experience
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.grammar import Day, opt
from ledger.gurps.characters.editing import ATTRIBUTES, EditCharacter, SkillsLearned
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
        )


class Spend(_Outlay, experience.Spend):
    """Spend character points.

    `advance` pays for an attribute or a skill and raises it. Record anything else with `character edit` or
    `ability add`.
    """

    verb = "spend"
    caption = "Spend points"
    example = 'spend Ada 5 "a new Contact"'

    def decide(self, decision: GurpsDecision) -> None:
        super().decide(decision)
        if not self.counter:
            decision.emit(PointsInvested(who=self.name, amount=self.amount))


class Penalize(experience.Penalize):
    """Take from one of the table's counters, and never below zero."""

    verb = "penalize"
    section = "Character points"
    example = 'penalize Ada 1 "broke an oath" --in fate'


class Advance(experience.Advance):
    """Pay character points for the next level of an attribute or a skill, and raise it."""

    verb = "advance"
    caption = "Raise a trait"
    section = "Character points"
    example = "advance Ada DX --to 11"

    @staticmethod
    def raises(state: GurpsState, who: str) -> dict[str, list[experience.Raise]]:
        """A skill's price depends on the points already in it, which no sheet holds."""
        sheet = state.sheets[who]
        return {
            "Attributes": [
                experience.Raise(name, sheet.attributes[name], state.number(f"prices.{name.lower()}"))
                for name in ATTRIBUTES
            ],
            "Skills": [
                experience.Raise(name, level, None)
                for name, level in sorted(sheet.skills.items())
                if name not in ATTRIBUTES
            ],
        }

    def buy(self, decision: GurpsDecision, trait: str, price: int) -> None:
        Spend.of(self.payment(decision, trait, price)).decide(decision)
        if trait in ATTRIBUTES:
            EditCharacter.of({"name": self.name, trait.lower(): self.to}).edit(decision)
        else:
            decision.emit(SkillsLearned(who=self.name, levels={trait: self.to}))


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
