"""Buying a stunt with open successes, and what they could buy."""

from collections.abc import Callable, Iterator
from typing import Annotated, NamedTuple

from ledger.command import Command
from ledger.errors import Refusal
from ledger.grammar import Count, Label, NameArg, arg, opt
from ledger.names import Names, listed, pick
from ledger.storypath.characters.complications import capitalized
from ledger.storypath.derived import can_act, check_able, open_rolls
from ledger.storypath.events import StorypathDecision
from ledger.storypath.rolls.successes import OpenRollEvent, cannot_pay, emit_purchase, successes
from ledger.storypath.state import Fight, OpenRoll, StorypathState
from ledger.storypath.stunts import damage, defensive, general, grappling, ranged, tactics
from ledger.storypath.stunts.table import ChoiceNeeded, PricedEffect, Purchase, Stunt, find_stunt, stunt_table

EFFECTS: dict[str, Callable[[Purchase], PricedEffect]] = {
    effect.__name__.replace("_", "-"): effect
    for effect in (
        *(general.story, general.complicate, general.enhance, general.difficult, general.twist),
        *(defensive.defend, defensive.brace, defensive.cover, defensive.roll_away, defensive.resolve),
        *(damage.damage, damage.scale_damage, damage.flat, damage.sever),
        *(tactics.complication, tactics.disarm, tactics.sunder, tactics.feint),
        *(tactics.knock_back, tactics.measure),
        *(grappling.grapple, grappling.break_up, grappling.break_free, grappling.control),
        *(grappling.pin, grappling.position, grappling.takedown, grappling.throw),
        *(ranged.last_shot, ranged.reload, ranged.bank, ranged.draw),
    )
}
WITH_VARIANTS = ("resolve", "disarm", "sunder", "knock-back", "measure")
WITH_WEAPONS = ("disarm", "sunder", "last-shot", "reload", "draw")
OCCASION_NAMES = {
    "roll": "a roll",
    "defense": "a defense",
    "full-defense": "a full defense",
    "close": "a close attack",
    "ranged": "a ranged attack",
    "thrown": "a thrown attack",
    "grapple": "an attack in a grapple",
}


class StuntBought(OpenRollEvent):
    kind = "stunt_bought"

    stunt: str
    cost: int
    armor: int = 0
    level: int = 1
    wounds: bool = False
    variant: str = ""

    def apply(self, state: StorypathState) -> None:
        self.pay(state, "armor", self.armor)
        self.pay(state, "stunts", self.cost)
        roll = self.roll(state)
        roll.bought[self.stunt] = roll.bought.get(self.stunt, 0) + self.level
        roll.wounded |= self.wounds

    def tell(self, names: Names) -> str:
        variant = f" ({self.variant})" * bool(self.variant)
        armor = f" and {self.armor} for soft armor" * bool(self.armor)
        return f"{names[self.who]} buys {self.stunt}{variant} for {successes(self.cost)}{armor}"


class Offer(NamedTuple):
    """A stunt that can be bought now. `price` is the least that it costs, soft armor included."""

    stunt: Stunt
    price: int
    guard: bool


def occasions(fight: Fight, roll: OpenRoll) -> tuple[str, ...]:
    """A grapple that begins or ends in the middle of an attack changes what the rest of it can buy."""
    if roll.verb == "full-defense":
        return "full-defense", "defense"
    if roll.verb == "defense":
        return ("defense",)
    if not roll.attack:
        return ("roll",)
    return ("grapple" if fight.grappling else roll.attack.replace("grapple", "close"),)


def _paying_roll(state: StorypathState, who: str, stunt: Stunt) -> OpenRoll:
    fight, name = state.fight(who), state.name_of(who)
    rolls = open_rolls(fight)
    if fitting := [roll for roll in rolls if any(it in stunt.on for it in occasions(fight, roll))]:
        return max(fitting, key=lambda roll: roll.unspent)
    wanted = listed((OCCASION_NAMES[occasion] for occasion in stunt.on), "or") or "no roll at this table"
    if not rolls:
        raise Refusal(f"{name} has no roll open. {stunt.name} is bought after {wanted}.")
    raise Refusal(
        f"{stunt.name} is bought on {wanted}, and {name} has made {OCCASION_NAMES[occasions(fight, rolls[0])[0]]}.\n"
        "`stunt list NAME` shows what they can buy."
    )


def _terms(purchase: Purchase) -> PricedEffect:
    roll, stunt = purchase.roll, purchase.stunt
    if not roll.success:
        raise Refusal(f"{purchase.name}'s roll failed, so it buys no stunt. Close it with `done`.")
    if roll.helping:
        raise Refusal(
            f"{purchase.name} was helping, so every success goes to the leader, who buys the stunts."
        )
    if roll.doomed_by and stunt.effect != "resolve":
        raise Refusal(
            f"{purchase.name}'s action fails unless {capitalized(roll.doomed_by)} is bought off. `buyoff` first."
        )
    if stunt.name in roll.bought and not stunt.repeats:
        raise Refusal(
            f"{stunt.name} can be bought once a roll, and {purchase.name} has. `undo` takes it back."
        )
    if barred := [tag for tag in roll.tags if tag in stunt.barred]:
        raise Refusal(f"{roll.weapon} is tagged {barred[0]}, which bars {stunt.name}. Buy another stunt.")
    return EFFECTS[stunt.effect](purchase)


def offers(state: StorypathState, who: str) -> Iterator[Offer]:
    fight = state.fight(who)
    if not can_act(state, who):
        return
    now = {occasion for roll in open_rolls(fight) if roll.success for occasion in occasions(fight, roll)}
    for stunt in stunt_table(state.rules).values():
        if now.isdisjoint(stunt.on):
            continue
        roll = _paying_roll(state, who, stunt)
        try:
            price = _least_price(Purchase(state, who, roll, stunt))
        except Refusal:
            continue
        if price <= roll.unspent:
            yield Offer(stunt, price, roll is fight.guard)


def _least_price(purchase: Purchase) -> int:
    try:
        terms = _terms(purchase)
    except ChoiceNeeded:
        if purchase.stunt.effect != "last-shot":
            return purchase.stunt.cost
        terms = damage.damage(purchase)
    if terms.wounds and not terms.events:
        raise Refusal("The target can be hurt no further.")
    return terms.price + terms.armor


class BuyStunt(Command):
    """Spend open successes on a stunt. N is the level of a variable one.

    `stunt list` shows the table, and `stunt list NAME` what a character can buy right now.
    """

    verb = "stunt"
    section = "Rolls"
    example = "stunt Ilsa knockdown 2"
    player_options = ("target", "weapon", "variant")

    name: NameArg
    stunt: Annotated[Label, arg("STUNT", refers="stunt")]
    number: Annotated[Count | None, arg("N")] = None
    target: Annotated[str, opt("Whom it falls on, or the ally it helps.", "NAME", refers="character")] = ""
    weapon: Annotated[
        Label, opt("Theirs to disarm or sunder, yours to reload.", "WEAPON", refers="any-weapon")
    ] = ""
    variant: Annotated[Label, opt("Such as grab for disarm, or armor for sunder.", "V", refers="variant")] = (
        ""
    )

    def decide(self, decision: StorypathDecision) -> None:
        state, who = decision.state, self.name
        stunt = find_stunt(state.rules, self.stunt)
        check_able(state, who)
        roll = _paying_roll(state, who, stunt)
        self._check_options(stunt, roll)
        terms = _terms(
            Purchase(
                state,
                who,
                roll,
                stunt,
                self.number,
                self.target,
                self.weapon,
                self.variant,
                decision.note,
                decision.number,
            )
        )
        if terms.price + terms.armor > roll.unspent:
            what = stunt.name + f" ({terms.armor} of them for soft armor)" * bool(terms.armor)
            raise cannot_pay(state, who, what, terms.price + terms.armor, roll)
        if stunt.narrated and not decision.note:
            raise Refusal(f'{stunt.name} has to be narrated. Add --note "what happens in the scene".')
        bought = StuntBought(
            who=who,
            other=self.target or roll.target,
            guard=roll is state.fight(who).guard,
            stunt=stunt.name,
            cost=terms.price,
            armor=terms.armor,
            level=terms.level,
            wounds=terms.wounds,
            variant=terms.variant or self.variant,
        )
        emit_purchase(decision, who, [bought, *terms.events])

    def _check_options(self, stunt: Stunt, roll: OpenRoll) -> None:
        if self.variant and stunt.effect not in (*WITH_VARIANTS, "story"):
            raise Refusal(f"{stunt.name} has no variants. Leave --variant out.")
        if self.weapon and stunt.effect not in WITH_WEAPONS:
            try:
                pick(self.weapon, [roll.weapon], "weapon")
            except Refusal:
                raise Refusal(f"{stunt.name} uses the weapon of the attack. Leave --weapon out.") from None
