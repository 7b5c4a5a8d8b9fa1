"""Buying talents, contacts, new powers and payoffs (A3-A5)."""

from typing import Annotated, Literal

from pydantic import Field

from ledger.advice import TO_FILL, advise, retry
from ledger.errors import Refusal
from ledger.faserip.characters.sheet import ContactMade, PowerGained, TalentLearned
from ledger.faserip.fields import check_only
from ledger.faserip.karma.advancement import Purchase
from ledger.faserip.prices import Price, price_of_contact, price_of_power, price_of_talent
from ledger.faserip.state import Faserip
from ledger.faserip.traits import check_new_trait
from ledger.grammar import Amount, Label, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.names import same


class Buy(Purchase):
    """Buy a talent (again, for its next tier), a contact or a new power, or pay off something gained in play."""

    verb = "buy"
    requested_as = 'the {sort} "{what}"'
    example = 'buy Ada contact "Desk sergeant" --resources Ty'

    sort: Annotated[Literal["talent", "contact", "power", "payoff"], arg(), Wording("Kind")]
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
        check_only(self, ("sort", "what", *options), f"A {self.sort}")
        buy(decision).recorded(decision)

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
