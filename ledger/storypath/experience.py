"""Experience: awarded and spent, in the books."""

from ledger.command import Command
from ledger.errors import Refusal
from ledger.grammar import AmountArg, NameArg, ReasonArg, WhoArg
from ledger.storypath.deeds import Table


class Award(Command):
    """Give experience to each of those named."""

    verb = "award"
    section = "Experience and Momentum"
    example = 'award party 2 "sealed the barrow"'

    who: WhoArg
    amount: AmountArg
    reason: ReasonArg

    def decide(self, t: Table) -> None:
        for who in self.who:
            t.gain(who, self.amount, "award", self.reason)


class Spend(Command):
    """Spend experience. `character edit` writes down what it bought."""

    verb = "spend"
    section = "Experience and Momentum"
    example = 'spend Ilsa 2 "a Specialty in spears"'

    name: NameArg
    amount: AmountArg
    reason: ReasonArg

    def decide(self, t: Table) -> None:
        if self.amount > (xp := t.state.balance(self.name, "xp")):
            raise Refusal(
                f"{t.name(self.name)} cannot spend {self.amount:,} XP: they have {xp:,}.\n"
                "`statement NAME` shows where it went."
            )
        t.move(f"{self.name}:xp", "sinks:spend", self.amount, "spend", self.reason)
