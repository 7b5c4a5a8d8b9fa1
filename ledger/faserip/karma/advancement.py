"""The advancement pool and what it buys (A1-A5)."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from ledger.advice import TO_FILL, advise, retry, suggest
from ledger.command import Command
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.faserip.characters.sheet import ContactMade, PowerGained, TalentLearned
from ledger.faserip.fields import check_not_given
from ledger.faserip.payments import available, draw
from ledger.faserip.ranks import HIGHEST, named_rank
from ledger.faserip.state import ABILITIES, Faserip
from ledger.faserip.traits import TraitArg, TraitMoved, check_new_trait, find_trait
from ledger.grammar import Amount, AmountArg, Label, NameArg, arg, opt
from ledger.model.decision import Decision
from ledger.names import Names, same

NEXT = "next"


class Purchased(Personal):
    kind = "advancement_bought"

    what: str
    price: int

    def tags(self) -> Iterable[str]:
        return (*super().tags(), f"advancement:{self.who}")


class TraitAdvanced(TraitMoved):
    kind = "trait_advanced"

    def tell(self, names: Names) -> str:
        return self.moved(names)

    def tone(self) -> str:
        return "good"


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
    section = "Advancement"
    example = "bank Ada 100"
    player_options = ()

    name: NameArg
    amount: AmountArg

    def decide(self, decision: Decision[Faserip]) -> None:
        earned, luck = decision.state.balance(self.name, "earned"), decision.state.balance(self.name, "luck")
        if self.amount > earned:
            unusable = f" ({luck:,} luck cannot be banked)" if luck else ""
            raise Refusal(
                f"{decision.name(self.name)} cannot bank {self.amount:,} Karma: {earned:,} earned{unusable}.",
                advise("Bank less", retry(amount=earned).labelled(f"Bank {earned:,}"))
                if earned
                else "Earn some first.",
                field="amount",
                about=[decision.state.named(self.name)],
            )
        decision.move(f"{self.name}:earned", f"{self.name}:advancement", self.amount, "bank")


class Purchase(Command):
    section = "Advancement"

    name: NameArg
    pool: Annotated[str, opt("", "POOL", refers="pool")] = ""

    def charge(self, decision: Decision[Faserip], price: int, what: str, unusual: str = "") -> None:
        """`unusual` says why the purchase needs an explanation, if it does."""
        if self.pool:
            raise Refusal(
                "A team pool never pays for advancement.",
                advise("The character must pay", retry(pool=None).labelled("Pay without the pool")),
                field="pool",
            )
        if unusual and not decision.note:
            raise Refusal(
                f"{unusual} needs an explanation.",
                advise("Say how it came about", retry(note=TO_FILL).labelled("Add a note")),
                field="note",
            )
        accounts = [f"{self.name}:advancement", f"{self.name}:earned"]
        if (held := available(decision.state, accounts)) < price:
            banked = decision.state.balance(self.name, "advancement")
            name = decision.state.named(self.name)
            raise Refusal(
                f"{name.name} cannot pay {price:,} Karma for {what}: {banked:,} banked and {held - banked:,} earned.",
                advise(
                    f"{price - held:,} more is needed. See what is within reach",
                    suggest("advancement", name=name).labelled("See the prices"),
                ),
                about=[name],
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

    def standard_number_note(self, state: Faserip, trait: str) -> str:
        """What a rank's bare name buys. Empty if a number was given."""
        if named_rank(self.to) is None:
            return ""
        rank = state.ladder.column(self.to)
        price = price_of_raise(state, self.name, trait, rank.standard)
        note = f"{rank.name} means its standard number, {rank.standard}, for {price:,} Karma."
        if state.heroes[self.name].traits[trait] < rank.least < rank.standard:
            note += f" The rank begins at {rank.least}, for {price_of_raise(state, self.name, trait, rank.least):,}."
        return note

    def decide(self, decision: Decision[Faserip]) -> None:
        trait = find_trait(decision.state, self.name, self.trait, stunts=False)
        now, ladder = decision.state.heroes[self.name].traits[trait], decision.state.ladder
        to = self.target(decision.state, now)
        if to <= now:
            raise Refusal(
                f"{decision.name(self.name)}'s {trait} is already {now}.",
                advise("Aim higher", retry(to=str(now + 1)).labelled(f"Raise it to {now + 1}")),
                field="to",
                about=[decision.state.named(self.name)],
            )
        if (price := price_of_raise(decision.state, self.name, trait, to)) is None:
            name = decision.state.named(self.name)
            change = suggest("adjust", name=name, trait=trait, change=to - now, reason=TO_FILL)
            raise Refusal(
                f"Under these rules {trait} cannot be bought.",
                advise("The Judge can change it", change.labelled("Adjust it")),
                field="trait",
                about=[name],
            )
        if note := self.standard_number_note(decision.state, trait):
            decision.quote(note, number=to, price=price)
        leap = _ranks_gained(decision.state, now, to) > 1
        self.charge(
            decision, price, f"{trait} {now} to {to}", "A raise of more than one rank" if leap else ""
        )
        decision.emit(
            TraitAdvanced(
                who=self.name, trait=trait, change=to - now, number=to, rank=ladder.of(abs(to)).name
            )
        )


class Buy(Purchase):
    """Buy a talent (again, for its next tier), a contact or a new power, or pay off something gained in play."""

    verb = "buy"
    requested_as = 'the {sort} "{what}"'
    example = 'buy Ada contact "Desk sergeant" --resources Ty'

    sort: Annotated[Literal["talent", "contact", "power", "payoff"], arg()]
    what: Annotated[Label, arg("WHAT")]
    double: Annotated[bool, opt("A talent that counts as two.")] = False
    resources: Annotated[
        Label | None, opt("A contact's Resources. Default: Typical.", "RANK", refers="rank")
    ] = None
    rank: Annotated[Label | None, opt("A new power's rank.", "RANK", refers="rank")] = None
    cost: Annotated[int | None, Field(ge=1, le=999), opt("A new power's cost per rank. Default: 1.", "N")] = (
        None
    )
    price: Annotated[Amount | None, opt("The Judge's price, for a power or a payoff.", "N")] = None

    def decide(self, decision: Decision[Faserip]) -> None:
        buy, options = {
            "talent": (self._talent, ["double"]),
            "contact": (self._contact, ["resources"]),
            "power": (self._power, ["rank", "cost", "price"]),
            "payoff": (self._payoff, ["price"]),
        }[self.sort]
        every = ("double", "resources", "rank", "cost", "price")
        check_not_given(self, (name for name in every if name not in options), f"A {self.sort}")
        buy(decision)

    def _talent(self, decision: Decision[Faserip]) -> None:
        talents = decision.state.heroes[self.name].talents
        talent = same(self.what, talents) or self.what
        known = talents.get(talent)
        tier, double = known.tier + 1 if known else 1, self.double or bool(known and known.double)
        if tier > decision.state.number("buy.talent_tiers"):
            raise Refusal(
                f"{decision.name(self.name)}'s {talent} is at tier {tier - 1}, the highest.",
                "Choose another talent.",
                field="what",
                about=[decision.state.named(self.name)],
            )
        price = decision.state.number("buy.talent") * tier * (2 if double else 1)
        if tier > 1:
            self.charge(decision, price, f"talent {talent}, tier {tier}", "A tier above 1")
        else:
            self.charge(decision, price, f"talent {talent}")
        decision.emit(
            TalentLearned(
                who=self.name, talent=talent, tier=tier, double=double, helps=known.helps if known else ""
            )
        )

    def _contact(self, decision: Decision[Faserip]) -> None:
        if taken := same(self.what, decision.state.heroes[self.name].contacts):
            raise Refusal(
                f'{decision.name(self.name)} already has the contact "{taken}".',
                "Name another.",
                field="what",
                about=[decision.state.named(self.name)],
            )
        resources = decision.state.ladder.number(self.resources or "Typical")
        self.charge(
            decision,
            decision.state.number("buy.contact") + decision.state.number("buy.contact_rate") * resources,
            f"contact {self.what}",
        )
        decision.emit(ContactMade(who=self.name, contact=self.what, resources=resources))

    def _power(self, decision: Decision[Faserip]) -> None:
        check_new_trait(decision.state, self.name, self.what)
        if not self.rank:
            raise Refusal(
                "A new power needs its rank.",
                advise("Give one, such as Good", retry(rank=TO_FILL).labelled("Give a rank")),
                field="rank",
            )
        number = decision.state.ladder.number(self.rank)
        listed_price = price_of_power(decision.state, number)
        self.charge(
            decision,
            listed_price if listed_price and not self.price else self._price(),
            f"power {self.what}",
            "A new power",
        )
        decision.emit(PowerGained(who=self.name, power=self.what, number=number, cost=self.cost or 1))

    def _payoff(self, decision: Decision[Faserip]) -> None:
        self.charge(decision, self._price(), f"payoff {self.what}")

    def _price(self) -> int:
        if not self.price:
            raise Refusal(
                f"The Judge sets the price of a {self.sort}.",
                advise("Name it", retry(price=TO_FILL).labelled("Set a price")),
                field="price",
            )
        return self.price
