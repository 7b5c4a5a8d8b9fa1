"""`award`, `spend` and `advance` on the earnings account, which a game uses as they are or subclasses."""

from contextlib import suppress
from typing import Annotated, Any, NamedTuple

from ledger.advice import TO_FILL, Named, advise, retry, suggest
from ledger.command import Command
from ledger.common import counters
from ledger.common.counters import CounterName, CounterOpt
from ledger.errors import Refusal
from ledger.grammar import Amount, AmountArg, Label, NameArg, ReasonArg, WhoArg, Wording, arg, opt
from ledger.model.counters import COUNTER
from ledger.model.decision import Decision
from ledger.names import pick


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
    counter: CounterOpt = ""

    def decide(self, decision: Decision[Any]) -> None:
        for who in self.who:
            if self.counter:
                counters.award(decision, who, self.counter, self.amount, self.reason, **self.filing())
            else:
                decision.gain(who, self.amount, "award", self.reason, **self.filing())


class Penalize(Posting):
    """Take from one of the table's counters, and never below zero."""

    verb = "penalize"
    example = 'penalize Ilsa 1 "broke an oath" --in fate'

    who: WhoArg
    amount: AmountArg
    reason: ReasonArg
    counter: Annotated[CounterName, opt("The counter.", "COUNTER", flag="--in", refers=COUNTER)]

    def decide(self, decision: Decision[Any]) -> None:
        for who in self.who:
            counters.penalize(decision, who, self.counter, self.amount, self.reason)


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
        )


class Spend(Outlay):
    """Spend experience on something that is not on the sheet.

    `advance` pays for a trait and raises it.
    """

    verb = "spend"
    caption = "Spend XP"
    requested_as = "a purchase at {amount:,}: {reason}"
    example = 'spend Ilsa 2 "lessons with the spear"'
    player_options = ("counter",)

    counter: CounterOpt = ""

    def decide(self, decision: Decision[Any]) -> None:
        if self.counter:
            counters.pay(
                decision, self.name, self.counter, self.amount, "spending", self.reason, **self.filing()
            )
        else:
            self.take(decision, "sinks", "spending")


class Raise(NamedTuple):
    """The next level of a trait. Without a usual `price`, the buyer names one."""

    trait: str
    now: int
    price: int | None


class Advance(Posting):
    """The base of a game's `advance`, which pays for the next level of a trait and writes it down.

    It changes a sheet at any price, so a player asks for it. It names the level, so a repeat is refused.
    """

    requested_as = "{trait} to be raised to {to}"

    name: NameArg
    trait: Annotated[Label, arg("TRAIT", refers="raisable")]
    to: Annotated[Amount, opt("The new level, which is one higher.", "N"), Wording("New level")]
    price: Annotated[
        Amount | None, opt("What it costs, if not the usual price.", "N"), Wording(usual=True)
    ] = None

    @staticmethod
    def raises(state: Any, who: str) -> dict[str, list[Raise]]:
        """What a character can raise, by kind of trait."""
        raise NotImplementedError

    def buy(self, decision: Decision[Any], trait: str, price: int) -> None:
        """Pays, and changes the sheet."""
        raise NotImplementedError

    def payment(self, decision: Decision[Any], trait: str, price: int) -> dict[str, Any]:
        """The fields of the `spend` that pays for it."""
        counter = decision.system.purse(decision.state).counter
        fields = {"name": self.name, "amount": price, "reason": f"{trait} to {self.to}"}
        return {**fields, "counter": counter} if counter else fields

    def _step(self, state: Any) -> Raise:
        offered = {step.trait: step for steps in self.raises(state, self.name).values() for step in steps}
        return offered[pick(self.trait, offered, f"trait that {state.name_of(self.name)} can raise", "trait")]

    def usual_values(self, state: Any) -> dict[str, int]:
        with suppress(Refusal):  # An unknown trait is for `decide` to refuse.
            if price := self._step(state).price:
                return {"price": price}
        return {}

    def decide(self, decision: Decision[Any]) -> None:
        state, named = decision.state, decision.state.named(self.name)
        trait, now, usual = self._step(state)
        if self.to != now + 1:
            raise Refusal(
                f"{named.name}'s {trait} is {now}, so it cannot be raised to {self.to}.",
                advise("The sheet has the details", suggest("show", name=named).labelled("See the sheet")),
                field="to",
            )
        name_a_price = advise("Name the price", retry(price=TO_FILL).labelled("Name a price"))
        if not (price := self.price or usual):
            raise Refusal(f"{trait} has no usual price.", name_a_price, field="price")
        purse = decision.system.purse(state)
        if price > (held := purse.held(state, self.name)):
            raise state.refusal(
                self.name,
                f"cannot pay {price:,} {purse.unit} for {trait}: they have {held:,}.",
                advise("See where it went", suggest("statement", name=named)),
                field="price",
            )
        self.buy(decision, trait, price)
