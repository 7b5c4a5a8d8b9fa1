"""`award` and `spend` on the earnings account, for a system that has no rules of its own about them."""

from typing import Any

from ledger.command import Command
from ledger.decision import Decision
from ledger.errors import Refusal
from ledger.grammar import AmountArg, NameArg, ReasonArg, WhoArg


class Award(Command):
    """Give experience to each of those named."""

    verb = "award"
    section = "Experience"
    example = 'award party 2 "sealed the barrow"'

    who: WhoArg
    amount: AmountArg
    reason: ReasonArg

    def decide(self, t: Decision[Any]) -> None:
        for who in self.who:
            t.gain(who, self.amount, "award", self.reason)


class Spend(Command):
    """Spend experience. `character edit` writes down what it bought."""

    verb = "spend"
    section = "Experience"
    example = 'spend Ilsa 2 "lessons with the spear"'

    name: NameArg
    amount: AmountArg
    reason: ReasonArg

    def decide(self, t: Decision[Any]) -> None:
        account = t.system.earnings
        if self.amount > (held := t.state.balance(self.name, account)):
            raise Refusal(
                f"{t.name(self.name)} cannot spend {self.amount:,} {t.system.accounts[account]}: "
                f"they have {held:,}.\n`statement NAME` shows where it went."
            )
        t.move(f"{self.name}:{account}", "sinks:spending", self.amount, "spending", self.reason)
