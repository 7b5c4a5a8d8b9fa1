"""The advancement pool and raising traits from it (A1, A2, A5, E6)."""

from collections.abc import Iterable
from typing import Annotated

from ledger.advice import TO_FILL, Advice, advise, retry, suggest
from ledger.command import Command
from ledger.common.counters import check_holder
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.faserip.karma.raises import Rise
from ledger.faserip.payments import KARMA, draw
from ledger.faserip.prices import fee_due, quoted
from ledger.faserip.ranks import HIGHEST, named_rank
from ledger.faserip.state import Faserip
from ledger.faserip.traits import TraitArg, TraitMoved, find_trait
from ledger.grammar import AmountArg, Label, NameArg, Wording, opt
from ledger.model.decision import Decision
from ledger.model.game import Purse
from ledger.spans import cited, say

NEXT = "next"


class Purchased(Personal):
    kind = "advancement_bought"

    what: str
    price: int

    def tags(self) -> Iterable[str]:
        return (*super().tags(), f"advancement:{self.who}")


class TraitAdvanced(TraitMoved):
    kind = "trait_advanced"
    tone = "good"

    # Whether the wait for the trait's next step begins.
    timed: bool = False

    def apply(self, state: Faserip) -> None:
        super().apply(state)
        if self.timed:
            state.heroes[self.who].raised[self.trait] = state.clock


def how_to_open(fee: int, unit: str) -> str:
    """`unit` pays for advancement. If that is a counter, there is no use in banking more than it takes."""
    if unit == KARMA:
        return f"Banking any Karma opens it, for {fee:,} more"
    return f"Banking 1 Karma opens it, for {fee:,} Karma more, and {unit} then pays for all that is bought"


def check_fund(state: Faserip, who: str, purse: Purse) -> None:
    """Refuses a hero who has yet to pay for opening a fund (U3)."""
    if fee := fee_due(state, who):
        bank = suggest("bank", name=state.named(who), amount=1 if purse.counter else TO_FILL)
        raise state.refusal(
            who,
            say("can buy nothing before opening an advancement fund", cited("advance.fund_fee"), "."),
            advise(
                how_to_open(fee, purse.unit), bank.labelled("Open a fund" if purse.counter else "Bank Karma")
            ),
        )


class Bank(Command):
    """Move earned Karma to the advancement pool, where no loss can reach it."""

    verb = "bank"
    requested_as = "{amount:,} Karma to be banked"
    section = "Advancement"
    example = "bank Ada 100"
    player_options = ()

    name: NameArg
    amount: AmountArg
    # An import repeats what was banked elsewhere, where any fee is a line of its own.
    imported: Annotated[bool, opt("")] = False

    def decide(self, decision: Decision[Faserip]) -> None:
        earned, luck = decision.state.balance(self.name, "earned"), decision.state.balance(self.name, "luck")
        fee = 0 if self.imported else fee_due(decision.state, self.name)
        if self.amount > (most := earned - fee):
            unusable = f" ({luck:,} luck cannot be banked)" if luck else ""
            opening = f" and pay {fee:,} to open the fund" if fee else ""
            less = advise("Bank less", retry(amount=most).labelled(f"Bank {most:,}"))
            cause = f"cannot bank {self.amount:,} Karma{opening}: {earned:,} earned{unusable}."
            raise decision.state.refusal(
                self.name, cause, less if most > 0 else "Earn some first.", field="amount"
            )
        decision.move(f"{self.name}:earned", f"{self.name}:advancement", self.amount, "bank")
        decision.move(f"{self.name}:earned", "sinks:fund", fee, "fund", "opening an advancement fund")


class Purchase(Command):
    section = "Advancement"

    name: NameArg
    pool: Annotated[str, opt("", "POOL", refers="pool")] = ""

    def charge(
        self,
        decision: Decision[Faserip],
        price: int,
        what: str,
        unusual: str = "",
        cheaper: Advice | None = None,
    ) -> None:
        """`unusual` says why the purchase needs an explanation, if it does."""
        if self.pool:
            raise Refusal(
                "A team pool never pays for advancement.",
                advise("The character must pay", retry(pool=None).labelled("Pay without the pool")),
            )
        purse = decision.system.purse(decision.state)
        check_fund(decision.state, self.name, purse)
        if unusual and not decision.note:
            raise Refusal(
                f"{unusual} needs an explanation.",
                advise("Say how it came about", retry(note=TO_FILL).labelled("Add a note")),
            )
        if purse.counter:
            check_holder(decision.state, self.name, purse.counter)
        if (held := purse.held(decision.state, self.name)) < price:
            banked = decision.state.balance(self.name, "advancement")
            has = (
                f"they have {held:,}" if purse.counter else f"{banked:,} banked and {held - banked:,} earned"
            )
            raise decision.state.refusal(
                self.name,
                f"cannot pay {price:,} {purse.unit} for {what}: {has}.",
                advise(
                    f"{price - held:,} more is needed. See what is within reach",
                    suggest("advancement", name=decision.state.named(self.name)).labelled("See the prices"),
                ),
                *filter(None, [cheaper]),
            )
        decision.emit(Purchased(who=self.name, what=what, price=price))
        accounts = [f"{self.name}:{account}" for account in purse.accounts]
        draw(decision, accounts, "sinks:advancement", price, "advancement", what)


class Advance(Purchase):
    """Raise an ability or a power, from the advancement pool and then earned Karma."""

    verb = "advance"
    requested_as = "{trait} to be raised to {to}"
    example = "advance Ada strength --to 12"

    trait: TraitArg
    to: Annotated[
        Label,
        opt(
            "The new number; a rank, for its standard number; or next, for the next rank or the table's step.",
            "N|next|RANK",
            refers="raise",
        ),
        Wording(hint='A number, a rank, or "next" for the next rank or the table\'s step.'),
    ]

    def _target(self, state: Faserip, rise: Rise) -> int:
        """The number that the trait would rise to."""
        if self.to.lower() != NEXT:
            return -state.ladder.number(self.to[1:]) if self.to[0] == "-" else state.ladder.number(self.to)
        if rise.next > HIGHEST:
            raise Refusal(
                f"There is no rank above {state.ladder.of(rise.now).name}.", "Give a number.", field="to"
            )
        return rise.next

    def _quote_standard_number(self, decision: Decision[Faserip], rise: Rise, price: int) -> Advice | None:
        """Says what a rank's bare name buys. The advice is the cheaper start of that rank, if there is one."""
        rank = decision.state.ladder.column(self.to)
        unit = decision.system.purse(decision.state).unit
        text = f"{rank.name} means its standard number, {rank.standard}, for {price:,} {unit}."
        prices = {rank.standard: price}
        advice = None
        if rise.now < rank.least and (first := rise.reaching(rank.least)) < rank.standard:
            less = prices[first] = quoted(rise.price, first) or 0
            begins = f"The rank {'begins' if first == rank.least else 'is entered'} at {first}, for {less:,}"
            text += f" {begins}."
            advice = advise(begins, retry(to=str(first)).labelled(f"Raise it to {first}", less))
        decision.quote(text, prices=[{"number": number, "price": cost} for number, cost in prices.items()])
        return advice

    def decide(self, decision: Decision[Faserip]) -> None:
        trait = find_trait(decision.state, self.name, self.trait, stunts=False)
        rise = Rise(decision.state, self.name, trait)
        now, to = rise.now, self._target(decision.state, rise)
        if to <= now:
            raise Refusal(
                f"{decision.name(self.name)}'s {trait} is already {now}.",
                advise("Aim higher", retry(to=str(rise.next_step)).labelled(f"Raise it to {rise.next_step}")),
            )
        if rise.is_for_sale:
            rise.check_end(to)
            rise.check_pace(to)
        if (price := rise.price(to)) is None:
            name = decision.state.named(self.name)
            change = suggest("adjust", name=name, trait=trait, change=to - now, reason=TO_FILL)
            raise Refusal(
                f"Under these rules {trait} cannot be bought.",
                advise("The Judge can change it", change.labelled("Adjust it")),
                field="trait",
            )
        cheaper = (
            None if named_rank(self.to) is None else self._quote_standard_number(decision, rise, price.amount)
        )
        leap = "A raise of more than one rank" if rise.crests(now, to) > 1 else ""
        self.charge(decision, price.amount, f"{trait} {now} to {to}", leap, cheaper)
        decision.emit(TraitAdvanced.to(to, decision.state, self.name, trait, timed=bool(rise.weeks)))
        price.recorded(decision)
