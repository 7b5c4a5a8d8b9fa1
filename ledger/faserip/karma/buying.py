"""Buying talents, contacts, new powers, payoffs and gear (A3-A5, C5)."""

from typing import Annotated, Literal, Self

from pydantic import Field

from ledger.advice import TO_FILL, advise, retry
from ledger.command import Past
from ledger.errors import Refusal
from ledger.faserip.characters.sheet import ContactMade, PowerGained, TalentLearned
from ledger.faserip.fields import check_not_given
from ledger.faserip.karma.advancement import Purchase
from ledger.faserip.karma.shopping import buy_gear
from ledger.faserip.prices import Price, price_of_contact, price_of_power, price_of_talent
from ledger.faserip.rolls.feats import Rolling
from ledger.faserip.state import Faserip
from ledger.faserip.traits import check_new_trait
from ledger.grammar import Amount, Label, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.names import same

_OPTIONS = {
    "talent": ("double",),
    "contact": ("resources",),
    "power": ("rank", "cost", "price"),
    "payoff": ("price",),
    "gear": ("resources", "rank", "karma"),
}


def unused_by(sort: str) -> list[str]:
    """The options that only other sorts of purchase take."""
    every = dict.fromkeys(option for options in _OPTIONS.values() for option in options)
    return [option for option in every if option not in _OPTIONS[sort]]


class Buy(Purchase, Rolling):
    """Buy a talent (again, for its next tier), a contact, a new power or gear, or pay off something gained in play.

    Gear costs no Karma. It takes a Resources roll against its --resources, unless those are far below one's own.
    """

    verb = "buy"
    requested_as = 'the {sort} "{what}"'
    example = 'buy Ada contact "Desk sergeant" --resources Ty'

    sort: Annotated[Literal["talent", "contact", "power", "payoff", "gear"], arg(), Wording("Kind")]
    what: Annotated[Label, arg("WHAT")]
    double: Annotated[bool, opt("A talent that counts as two.")] = False
    resources: Annotated[
        Label | None, opt("What gear costs, or a contact's Resources, if not Typical.", "RANK", refers="rank")
    ] = None
    rank: Annotated[
        Label | None, opt("The rank of a new power, or of gear that has one.", "RANK", refers="rank")
    ] = None
    cost: Annotated[int | None, Field(ge=1, le=999), opt("A new power's cost per rank. Default: 1.", "N")] = (
        None
    )
    price: Annotated[Amount | None, opt("The Judge's price, for a power or a payoff.", "N")] = None

    def unattended(self, history: Past) -> Self:
        return super().unattended(history) if self.sort == "gear" else self

    def decide(self, decision: Decision[Faserip]) -> None:
        check_not_given(self, unused_by(self.sort), "Gear" if self.sort == "gear" else f"A {self.sort}")
        if self.sort == "gear":
            self._gear(decision)
            return
        buy = {"talent": self._talent, "contact": self._contact, "power": self._power, "payoff": self._payoff}
        buy[self.sort](decision).recorded(decision)

    def _gear(self, decision: Decision[Faserip]) -> None:
        if not self.resources:
            raise Refusal(
                f"What does {self.what} cost?",
                advise(
                    "Give a rank of Resources, such as Good",
                    retry(resources=TO_FILL).labelled("Give its cost"),
                ),
                field="resources",
            )
        number = decision.state.ladder.number(self.rank) if self.rank else None
        buy_gear(decision, self.name, self.what, self.resources, number or None, self.boost(decision))

    def _talent(self, decision: Decision[Faserip]) -> Price:
        talents = decision.state.heroes[self.name].talents
        talent = same(self.what, talents) or self.what
        known = talents.get(talent)
        tier, double = known.tier + 1 if known else 1, self.double or bool(known and known.double)
        if tier > decision.state.number("buy.talent_tiers"):
            raise Refusal(
                f"{decision.name(self.name)}'s {talent} is at tier {tier - 1}, the highest.",
                "Choose another talent.",
                field="what",
            )
        price = price_of_talent(decision.state, self.name, tier, double)
        if tier > 1:
            self.charge(decision, price.amount, f"talent {talent}, tier {tier}", "A tier above 1")
        else:
            self.charge(decision, price.amount, f"talent {talent}")
        helps = known.helps if known else ""
        decision.emit(TalentLearned(who=self.name, talent=talent, tier=tier, double=double, helps=helps))
        return price

    def _contact(self, decision: Decision[Faserip]) -> Price:
        if taken := same(self.what, decision.state.heroes[self.name].contacts):
            raise decision.state.refusal(
                self.name, f'already has the contact "{taken}".', "Name another.", field="what"
            )
        resources = decision.state.ladder.number(self.resources or "Typical")
        price = price_of_contact(decision.state, self.name, resources)
        self.charge(decision, price.amount, f"contact {self.what}")
        decision.emit(ContactMade(who=self.name, contact=self.what, resources=resources))
        return price

    def _power(self, decision: Decision[Faserip]) -> Price:
        check_new_trait(decision.state, self.name, self.what)
        if not self.rank:
            raise Refusal(
                "A new power needs its rank.",
                advise("Give one, such as Good", retry(rank=TO_FILL).labelled("Give a rank")),
            )
        number = decision.state.ladder.number(self.rank)
        listed_price = None if self.price else price_of_power(decision.state, self.name, number)
        price = listed_price or self._price()
        self.charge(decision, price.amount, f"power {self.what}", "A new power")
        decision.emit(PowerGained(who=self.name, power=self.what, number=number, cost=self.cost or 1))
        return price

    def _payoff(self, decision: Decision[Faserip]) -> Price:
        price = self._price()
        self.charge(decision, price.amount, f"payoff {self.what}")
        return price

    def _price(self) -> Price:
        if not self.price:
            raise Refusal(
                f"The Judge sets the price of a {self.sort}.",
                advise("Name it", retry(price=TO_FILL).labelled("Set a price")),
            )
        return Price(self.price)
