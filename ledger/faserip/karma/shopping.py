"""Gear that is bought with Resources (C5)."""

from collections.abc import Iterable

from ledger.advice import advise, suggest
from ledger.common.clock import DAY, span
from ledger.event import Personal
from ledger.faserip.characters.equipment import GearGained
from ledger.faserip.conditions import check_can_act
from ledger.faserip.rolls.feats import Boost, SettledFeat, make_roll
from ledger.faserip.rolls.intensity import need_against
from ledger.faserip.rolls.shifts import column_for
from ledger.faserip.state import RESOURCES, Faserip, RollStakes
from ledger.faserip.traits import check_new_trait
from ledger.model.decision import Decision
from ledger.names import Names, counted, same
from ledger.spans import cited, say

PURCHASE = "purchase"


class GearSought(Personal):
    """`price` is the rank of Resources that it costs. One that is `rolled` for begins the wait for the next."""

    kind = "gear_sought"

    gear: str
    price: str
    rolled: bool = True

    def tags(self) -> Iterable[str]:
        return (*super().tags(), *([f"{self.kind}:{self.who}"] if self.rolled else []))

    def apply(self, state: Faserip) -> None:
        if self.rolled:
            state.heroes[self.who].shopped_at = state.clock

    def tell(self, names: Names) -> str:
        if self.rolled:
            return f"{names[self.who]} tries to buy {self.gear}, which costs {self.price} Resources"
        return f"{names[self.who]} buys {self.gear}, which costs {self.price} Resources and needs no roll"


def buy_gear(
    decision: Decision[Faserip], who: str, what: str, resources: str, number: int | None, boost: Boost
) -> None:
    """`number` is the item's own, if it has a rank. Gear that is on the sheet can be bought at another rank."""
    state, hero = decision.state, decision.state.heroes[who]
    check_can_act(state, who)
    gear = same(what, hero.gear) or what
    if gear in hero.gear and number in (None, hero.gear[gear]):
        raise state.refusal(who, f'already has "{gear}".', "Give the new one another name.", field="what")
    if number is not None and hero.gear.get(gear) is None:
        check_new_trait(state, who, gear)
    means, price = state.ladder.of(hero.traits[RESOURCES]), state.ladder.column(resources)
    if price.place > means.place:
        raise state.refusal(
            who,
            f"cannot afford {gear}: it costs {price.name}, and their Resources are {means.name}.",
            "Someone with more Resources must buy it.",
            field="resources",
        )
    if means.place - price.place >= state.number("buy.gear_free_from"):
        decision.emit(GearSought(who=who, gear=gear, price=price.name, rolled=False))
        decision.emit(GearGained(who=who, gear=gear, number=number))
        return
    _check_wait(state, who)
    decision.emit(GearSought(who=who, gear=gear, price=price.name))
    column, stakes = column_for(state, who, RESOURCES), RollStakes(PURCHASE, gear, number or 0)
    make_roll(decision, who, RESOURCES, column, need_against(means, price), boost, stakes)


def _check_wait(state: Faserip, who: str) -> None:
    last, days = state.heroes[who].shopped_at, state.number("buy.gear_days")
    if last is not None and (left := last + days * DAY - state.clock_of(who)) > 0:
        raise state.refusal(
            who,
            say(f"can roll for gear once in {counted(days, 'game day')}", cited("buy.gear_days"), "."),
            advise(f"The next roll is in {span(left)}", suggest("wait").labelled("Let time pass")),
            field="resources",
        )


def purchase_rolled(decision: Decision[Faserip], outcome: SettledFeat) -> None:
    if not outcome.success:
        return
    who, number = outcome.who, outcome.stakes.amount or None
    decision.emit(GearGained(who=who, gear=outcome.stakes.subject, number=number))
