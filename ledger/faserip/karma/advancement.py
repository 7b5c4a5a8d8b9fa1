"""The advancement pool and raising traits from it (A1, A2, A5, E6)."""

from collections.abc import Iterable
from typing import Annotated

from ledger.advice import TO_FILL, Advice, advise, retry, suggest
from ledger.command import Command
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.faserip.payments import available, draw
from ledger.faserip.ranks import HIGHEST, named_rank
from ledger.faserip.state import ABILITIES, Faserip
from ledger.faserip.traits import TraitArg, TraitMoved, find_trait
from ledger.grammar import AmountArg, Label, NameArg, Wording, opt
from ledger.model.decision import Decision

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


def price_of_raise(state: Faserip, who: str, trait: str, to: int) -> int | None:
    """The Karma to raise a trait to the number `to`, or None if these rules do not let it be advanced."""
    hero = state.heroes[who]
    sort = "ability" if trait in ABILITIES else "power" if trait in hero.powers else trait.lower()
    if not (rate := state.number(f"advance.{sort}.rate")):
        return None
    if sort == "power" and state.rules["advance.power.by_cost"]:
        rate *= hero.powers[trait]
    now = hero.traits[trait]
    ahead = 1 if state.word("advance.basis") == "new" else 0
    # A Popularity of zero or less still costs something to raise.
    points = sum(max(1, abs(number)) for number in range(now + ahead, to + ahead))
    return rate * points + state.number(f"advance.{sort}.crest") * _ranks_gained(state, now, to)


def price_of_power(state: Faserip, number: int) -> int:
    """The Karma for a new power at this number, or 0 where the rules leave it to the Judge."""
    return state.number("buy.power") + state.number("buy.power_rate") * number


def next_rank_at(state: Faserip, number: int) -> int:
    """The first number of the rank above. Past the highest rank, it is more than any trait can be."""
    return state.ladder.top(state.ladder.of(number).place) + 1


def _ranks_gained(state: Faserip, now: int, to: int) -> int:
    return state.ladder.of(to).place - state.ladder.of(now).place


class Bank(Command):
    """Move earned Karma to the advancement pool, where no loss can reach it."""

    verb = "bank"
    requested_as = "{amount:,} Karma to be banked"
    section = "Advancement"
    example = "bank Ada 100"
    player_options = ()

    name: NameArg
    amount: AmountArg

    def decide(self, decision: Decision[Faserip]) -> None:
        earned, luck = decision.state.balance(self.name, "earned"), decision.state.balance(self.name, "luck")
        if self.amount > earned:
            unusable = f" ({luck:,} luck cannot be banked)" if luck else ""
            less = advise("Bank less", retry(amount=earned).labelled(f"Bank {earned:,}"))
            cause = f"cannot bank {self.amount:,} Karma: {earned:,} earned{unusable}."
            raise decision.state.refusal(
                self.name, cause, less if earned else "Earn some first.", field="amount"
            )
        decision.move(f"{self.name}:earned", f"{self.name}:advancement", self.amount, "bank")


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
        if unusual and not decision.note:
            raise Refusal(
                f"{unusual} needs an explanation.",
                advise("Say how it came about", retry(note=TO_FILL).labelled("Add a note")),
            )
        accounts = [f"{self.name}:advancement", f"{self.name}:earned"]
        if (held := available(decision.state, accounts)) < price:
            banked = decision.state.balance(self.name, "advancement")
            raise decision.state.refusal(
                self.name,
                f"cannot pay {price:,} Karma for {what}: {banked:,} banked and {held - banked:,} earned.",
                advise(
                    f"{price - held:,} more is needed. See what is within reach",
                    suggest("advancement", name=decision.state.named(self.name)).labelled("See the prices"),
                ),
                *filter(None, [cheaper]),
            )
        decision.emit(Purchased(who=self.name, what=what, price=price))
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
            "The new number; next, for the start of the next rank; or a rank, for its standard number.",
            "N|next|RANK",
            refers="raise",
        ),
        Wording(hint='A number, a rank, or "next" for the start of the next rank.'),
    ]

    def target(self, state: Faserip, now: int) -> int:
        """The number that the trait would rise to."""
        if self.to.lower() != NEXT:
            return -state.ladder.number(self.to[1:]) if self.to[0] == "-" else state.ladder.number(self.to)
        if (number := next_rank_at(state, now)) > HIGHEST:
            raise Refusal(
                f"There is no rank above {state.ladder.of(now).name}.", "Give a number.", field="to"
            )
        return number

    def _quote_standard_number(self, decision: Decision[Faserip], trait: str, price: int) -> Advice | None:
        """Says what a rank's bare name buys. The advice is the cheaper start of that rank, if there is one."""
        state, rank = decision.state, decision.state.ladder.column(self.to)
        text = f"{rank.name} means its standard number, {rank.standard}, for {price:,} Karma."
        prices = {rank.standard: price}
        advice = None
        if state.heroes[self.name].traits[trait] < rank.least < rank.standard:
            less = prices[rank.least] = price_of_raise(state, self.name, trait, rank.least) or 0
            begins = f"The rank begins at {rank.least}, for {less:,}"
            text += f" {begins}."
            advice = advise(begins, retry(to=str(rank.least)).labelled(f"Raise it to {rank.least}", less))
        decision.quote(text, prices=[{"number": number, "price": cost} for number, cost in prices.items()])
        return advice

    def decide(self, decision: Decision[Faserip]) -> None:
        trait = find_trait(decision.state, self.name, self.trait, stunts=False)
        now = decision.state.heroes[self.name].traits[trait]
        to = self.target(decision.state, now)
        if to <= now:
            raise Refusal(
                f"{decision.name(self.name)}'s {trait} is already {now}.",
                advise("Aim higher", retry(to=str(now + 1)).labelled(f"Raise it to {now + 1}")),
            )
        if (price := price_of_raise(decision.state, self.name, trait, to)) is None:
            name = decision.state.named(self.name)
            change = suggest("adjust", name=name, trait=trait, change=to - now, reason=TO_FILL)
            raise Refusal(
                f"Under these rules {trait} cannot be bought.",
                advise("The Judge can change it", change.labelled("Adjust it")),
                field="trait",
            )
        cheaper = None if named_rank(self.to) is None else self._quote_standard_number(decision, trait, price)
        leap = "A raise of more than one rank" if _ranks_gained(decision.state, now, to) > 1 else ""
        self.charge(decision, price, f"{trait} {now} to {to}", leap, cheaper)
        decision.emit(TraitAdvanced.to(to, decision.state, self.name, trait))
