"""Karma gained, lost and spent at the Judge's word, and for defeats (K3, K5, K6)."""

from typing import Annotated, ClassVar, Self

from ledger.command import Command
from ledger.common import counters
from ledger.common.amending.lapses import Spared
from ledger.common.counters import CounterOpt
from ledger.faserip.karma.lapsing import lapses
from ledger.faserip.payments import KARMA, PoolOpt, gain, lose, spend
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
    # End session gives it to its awards, where Karma lapses: they last until the next session ends (U7).
    lasts: Annotated[bool, opt("")] = False

    def at_session_end(self, state: Faserip) -> Self:
        return self.model_copy(update={"lasts": True}) if lapses(state) else self

    def divides(self, state: Faserip, loss: bool) -> bool:
        """Whether the amount is divided among the characters. A loss is divided only on request (K5)."""
        return self.split or (state.word("karma.group") == "split" and not (self.each or loss))

    def share(self, decision: Decision[Faserip], amount: int) -> int:
        return amount // len(self.who) if self.divides(decision.state, loss=False) else amount

    def reward(self, decision: Decision[Faserip], who: str, amount: int, cause: str, reason: str) -> None:
        state, held = decision.state, decision.state.balance(who, "earned")
        gain(decision, who, self.share(decision, amount), cause, reason, self.for_session)
        is_spared = self.lasts and state.open_session is not None and who in state.careers
        if is_spared and (gained := state.balance(who, "earned") - held):
            decision.emit(Spared(who=who, amount=gained))


class Award(Rewarding):
    """Give Karma."""

    verb = "award"
    requested_as = "an award of {amount:,} {counter}: {reason}"
    requested_defaults: ClassVar = {"counter": KARMA}
    example = 'award party 20 "saved the dam"'

    amount: AmountArg
    reason: ReasonArg
    counter: CounterOpt = ""

    def divides(self, state: Faserip, loss: bool) -> bool:
        """The table's rule for groups is about Karma."""
        return self.split if self.counter else super().divides(state, loss)

    def decide(self, decision: Decision[Faserip]) -> None:
        for who in self.who:
            if self.counter:
                share = self.share(decision, self.amount)
                counters.award(decision, who, self.counter, share, self.reason, session=self.for_session)
            else:
                self.reward(decision, who, self.amount, "award", self.reason)


class Penalize(Filed):
    """Take Karma: earned first, then luck, and never below zero."""

    verb = "penalize"
    section = "Karma"
    example = 'penalize Ada 10 "wrecked the bridge"'

    who: WhoArg
    amount: AmountArg
    reason: ReasonArg
    counter: CounterOpt = ""

    def decide(self, decision: Decision[Faserip]) -> None:
        for who in self.who:
            if self.counter:
                counters.penalize(
                    decision, who, self.counter, self.amount, self.reason, session=self.for_session
                )
            else:
                lose(decision, who, self.amount, "penalty", self.reason, self.for_session)


class Spend(Command):
    """Spend earned Karma on something that has no verb of its own."""

    verb = "spend"
    requested_as = "a purchase at {amount:,} {counter}: {reason}"
    requested_defaults: ClassVar = {"counter": KARMA}
    section = "Karma"
    example = 'spend Ada 30 "a lucky break"'
    player_options = ("pool", "counter")
    exclusive = (("pool", "counter"),)

    name: NameArg
    amount: AmountArg
    reason: ReasonArg
    pool: PoolOpt = ""
    counter: CounterOpt = ""

    def decide(self, decision: Decision[Faserip]) -> None:
        if self.counter:
            counters.pay(decision, self.name, self.counter, self.amount, "spending", self.reason)
        else:
            spend(decision, self.name, self.amount, "spending", self.reason, self.pool)
