"""Karma gained, lost and spent at the Judge's word, and for defeats (K3, K5, K6)."""

from typing import Annotated, ClassVar

from ledger.command import Command
from ledger.faserip.payments import PoolOpt, lose, spend
from ledger.faserip.state import Faserip
from ledger.grammar import AmountArg, NameArg, ReasonArg, WhoArg, opt
from ledger.model.decision import Decision
from ledger.story.filing import Filed


class Rewarding(Filed):
    """The base of the verbs that give Karma to one character or several."""

    section = "Karma"
    exclusive: ClassVar[tuple[tuple[str, ...], ...]] = (("split", "each"),)

    who: WhoArg
    split: Annotated[bool, opt("Divide it among them, rounding down.")] = False
    each: Annotated[bool, opt("Give each the whole, even if the rules split.")] = False

    def divides(self, state: Faserip, loss: bool) -> bool:
        """Whether the amount is divided among the characters. A loss is divided only on request (K5)."""
        return self.split or (state.word("karma.group") == "split" and not (self.each or loss))

    def share(self, decision: Decision[Faserip], amount: int) -> int:
        return amount // len(self.who) if self.divides(decision.state, loss=False) else amount

    def reward(self, decision: Decision[Faserip], who: str, amount: int, cause: str, reason: str) -> None:
        decision.gain(who, self.share(decision, amount), cause, reason, session=self.for_session)


class Award(Rewarding):
    """Give Karma."""

    verb = "award"
    requested_as = "an award of {amount:,} Karma: {reason}"
    example = 'award party 20 "saved the dam"'

    amount: AmountArg
    reason: ReasonArg

    def decide(self, decision: Decision[Faserip]) -> None:
        for who in self.who:
            self.reward(decision, who, self.amount, "award", self.reason)


class Penalize(Filed):
    """Take Karma: earned first, then luck, and never below zero."""

    verb = "penalize"
    section = "Karma"
    example = 'penalize Ada 10 "wrecked the bridge"'

    who: WhoArg
    amount: AmountArg
    reason: ReasonArg

    def decide(self, decision: Decision[Faserip]) -> None:
        for who in self.who:
            lose(decision, who, self.amount, "penalty", self.reason, self.for_session)


class Spend(Command):
    """Spend earned Karma on something that has no verb of its own."""

    verb = "spend"
    requested_as = "a purchase at {amount:,} Karma: {reason}"
    section = "Karma"
    example = 'spend Ada 30 "a lucky break"'
    player_options = ("pool",)

    name: NameArg
    amount: AmountArg
    reason: ReasonArg
    pool: PoolOpt = ""

    def decide(self, decision: Decision[Faserip]) -> None:
        spend(decision, self.name, self.amount, "spending", self.reason, self.pool)
