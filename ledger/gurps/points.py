"""Character points. The account holds those not yet spent."""

from typing import Annotated

from ledger.books import LossAssessed
from ledger.command import Command
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.grammar import AmountArg, Day, NameArg, ReasonArg, WhoArg, opt
from ledger.gurps.state import POINTS, GurpsState, Table

Dated = Annotated[Day, opt("The day to file it under, if not today.", "YYYY-MM-DD")]


class PointsInvested(Personal):
    """Spent points leave the account, and still count towards the character's total."""

    kind = "points_invested"

    amount: int

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].invested += self.amount


class Award(Command):
    """Give character points, the same to each."""

    verb = "award"
    section = "Character points"
    example = 'award party 3 "stopped the heist"'

    who: WhoArg
    amount: AmountArg
    reason: ReasonArg
    date: Dated = ""

    def decide(self, t: Table) -> None:
        for who in self.who:
            t.gain(who, self.amount, "award", self.reason, day=self.date or None)


class _Outlay(Command):
    section = "Character points"

    name: NameArg
    amount: AmountArg
    reason: ReasonArg
    date: Dated = ""

    def take(self, t: Table, to: str, cause: str) -> None:
        if (held := t.state.balance(self.name, POINTS)) < self.amount:
            raise Refusal(
                f'{t.name(self.name)} cannot give up {self.amount:,} points for "{self.reason}": '
                f"{held:,} unspent.\nGive a smaller number, or `award` more first."
            )
        t.move(
            f"{self.name}:{POINTS}", f"{to}:{cause}", self.amount, cause, self.reason, day=self.date or None
        )


class Spend(_Outlay):
    """Spend character points. Record what they bought with `character edit` or `ability add`."""

    verb = "spend"
    example = 'spend Ada 2 "Stealth to 13"'

    def decide(self, t: Table) -> None:
        self.take(t, "sinks", "spending")
        t.emit(PointsInvested(who=self.name, amount=self.amount))


class Deduct(_Outlay):
    """Take away unspent character points, lowering the character's total."""

    verb = "deduct"
    example = 'deduct Ada 1 "out of character"'

    def decide(self, t: Table) -> None:
        self.take(t, "losses", "deduction")
        unit = t.system.accounts[POINTS]
        t.emit(LossAssessed(who=self.name, due=self.amount, taken=self.amount, unit=unit, reason=self.reason))
