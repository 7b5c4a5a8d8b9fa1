"""`award` and `spend` on the earnings account, to be listed as they are or built on."""

from typing import Any

from ledger.command import Command
from ledger.errors import Refusal
from ledger.grammar import AmountArg, NameArg, ReasonArg, WhoArg
from ledger.model.decision import Decision


class Posting(Command):
    section = "Experience"

    def filing(self) -> dict[str, Any]:
        """The day or session under which statements show it, if not its entry's."""
        return {}


class Award(Posting):
    """Give experience to each of those named."""

    verb = "award"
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
            raise Refusal(self.shortfall(decision.name(self.name), held, decision.system.accounts[account]))
        decision.move(
            f"{self.name}:{account}", f"{to}:{cause}", self.amount, cause, self.reason, **self.filing()
        )

    def shortfall(self, name: str, held: int, unit: str) -> str:
        return (
            f"{name} cannot spend {self.amount:,} {unit}: they have {held:,}.\n"
            "`statement NAME` shows where it went."
        )


class Spend(Outlay):
    """Spend experience. `character edit` writes down what it bought."""

    verb = "spend"
    example = 'spend Ilsa 2 "lessons with the spear"'
    player_options = ()

    def decide(self, decision: Decision[Any]) -> None:
        self.take(decision, "sinks", "spending")
