"""`award` and `spend` on the earnings account, which a game uses as they are or subclasses."""

from typing import Any

from ledger.advice import Named, advise, suggest
from ledger.command import Command
from ledger.errors import Refusal
from ledger.grammar import AmountArg, NameArg, ReasonArg, WhoArg
from ledger.model.decision import Decision


class Posting(Command):
    """A command that adds to or takes from the earnings account."""

    section = "Experience"

    def filing(self) -> dict[str, Any]:
        """The day or session under which statements show it, if not its entry's."""
        return {}


class Award(Posting):
    """Give experience to each of those named."""

    verb = "award"
    caption = "Award XP"
    requested_as = "an award of {amount:,}: {reason}"
    example = 'award party 2 "sealed the barrow"'

    who: WhoArg
    amount: AmountArg
    reason: ReasonArg

    def decide(self, decision: Decision[Any]) -> None:
        for who in self.who:
            decision.gain(who, self.amount, "award", self.reason, **self.filing())


class Outlay(Posting):
    """Takes from the earnings account, and never more than it holds."""

    name: NameArg
    amount: AmountArg
    reason: ReasonArg

    def take(self, decision: Decision[Any], to: str, cause: str) -> None:
        account = decision.system.earnings
        if self.amount > (held := decision.state.balance(self.name, account)):
            raise self.shortfall(decision.state.named(self.name), held, decision.system.accounts[account])
        decision.move(
            f"{self.name}:{account}", f"{to}:{cause}", self.amount, cause, self.reason, **self.filing()
        )

    def shortfall(self, who: Named, held: int, unit: str) -> Refusal:
        """The refusal when the account holds too little."""
        return Refusal(
            f"{who.name} cannot spend {self.amount:,} {unit}: they have {held:,}.",
            advise("See where it went", suggest("statement", name=who)),
            field="amount",
            about=[who],
        )


class Spend(Outlay):
    """Spend experience.

    `character edit` writes down what it bought.
    """

    verb = "spend"
    caption = "Spend XP"
    requested_as = "a purchase at {amount:,}: {reason}"
    example = 'spend Ilsa 2 "lessons with the spear"'
    player_options = ()

    def decide(self, decision: Decision[Any]) -> None:
        self.take(decision, "sinks", "spending")
