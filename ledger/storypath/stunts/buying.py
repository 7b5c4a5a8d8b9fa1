"""Buying a stunt with open successes."""

from collections.abc import Callable
from typing import Annotated, ClassVar, Self

from ledger.advice import TO_FILL, advise, retry
from ledger.errors import Refusal
from ledger.event import Event, Hidden
from ledger.grammar import Count, Label, Wording, arg, opt
from ledger.model.state import State
from ledger.names import Names, capitalized, listed, pick
from ledger.spans import say, term
from ledger.storypath import next_steps
from ledger.storypath.checks import check_able
from ledger.storypath.derived import open_rolls
from ledger.storypath.events import StorypathDecision
from ledger.storypath.rolls.open_rolls import OpenRollEvent, successes
from ledger.storypath.rolls.successes import OnOpenRoll, cannot_pay, emit_purchase
from ledger.storypath.state import Fight, OpenRoll, StorypathState
from ledger.storypath.stunts import damage, defensive, general, grappling, ranged, tactics
from ledger.storypath.stunts.purchase import PricedEffect, Purchase
from ledger.storypath.stunts.table import Stunt, find_stunt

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
AGAINST_WEAPONS = ("disarm", "sunder")
WITH_WEAPONS = (*AGAINST_WEAPONS, "last-shot", "reload", "draw")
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

    def without_sheets(self, hidden: Hidden) -> Event | None:
        """Players see what was paid, but not how much of it went on a foe's armor."""
        if hidden(self.who):
            return None
        if self.armor and hidden(self.other):
            return self.model_copy(update={"cost": self.cost + self.armor, "armor": 0})
        return self

    def tell(self, names: Names) -> str:
        variant = f" ({self.variant})" if self.variant else ""
        armor = f" and {self.armor} for soft armor" if self.armor else ""
        return say(
            f"{names[self.who]} buys ", term(self.stunt), f"{variant} for {successes(self.cost)}{armor}"
        )


def occasions(fight: Fight, roll: OpenRoll) -> tuple[str, ...]:
    """A grapple that begins or ends in the middle of an attack changes what the rest of it can buy."""
    if roll.verb == "full-defense":
        return "full-defense", "defense"
    if roll.verb == "defense":
        return ("defense",)
    if not roll.attack:
        return ("roll",)
    return ("grapple" if fight.grappling else roll.attack.replace("grapple", "close"),)


def paying_roll(state: StorypathState, who: str, stunt: Stunt) -> OpenRoll:
    """Of the open rolls that can buy the stunt, the one with the most successes left."""
    fight, name = state.fight(who), state.name_of(who)
    rolls = open_rolls(fight)
    if fitting := [roll for roll in rolls if any(it in stunt.on for it in occasions(fight, roll))]:
        return max(fitting, key=lambda roll: roll.unspent)
    wanted = listed((OCCASION_NAMES[occasion] for occasion in stunt.on), "or") or "no roll at this table"
    if not rolls:
        raise state.refusal(
            who, "has no roll open.", say(term(stunt.name), f" is bought after {wanted}."), field="name"
        )
    made = OCCASION_NAMES[occasions(fight, rolls[0])[0]]
    raise Refusal(
        say(term(stunt.name), f" is bought on {wanted}, and {name} has made {made}."),
        advise("See what they can buy", next_steps.list_stunts(state, who)),
        field="stunt",
    )


def priced_effect(purchase: Purchase) -> PricedEffect:
    """Refuses what the rules forbid. Whether the roll can pay is left to the caller."""
    state, who, roll, stunt = purchase.state, purchase.who, purchase.roll, purchase.stunt
    if not roll.success:
        raise purchase.refusal(
            f"{purchase.name}'s roll failed, so it buys no stunt.",
            advise("Close it", next_steps.done(state, who)),
            field="name",
        )
    if roll.helping:
        raise purchase.refusal(
            f"{purchase.name} was helping, so every success goes to the leader, who buys the stunts.",
            field="name",
        )
    if roll.doomed_by and stunt.effect != "resolve":
        buyoff = next_steps.buy_off(state, who, roll.doomed_by, roll.facing[roll.doomed_by].level)
        raise purchase.refusal(
            f"{purchase.name}'s action fails unless {capitalized(roll.doomed_by)} is bought off.",
            advise("Do that first", buyoff),
        )
    if stunt.name in roll.bought and not stunt.repeats:
        raise purchase.refusal(
            say(term(stunt.name), f" can be bought once a roll, and {purchase.name} has."),
            advise("See what else they can buy", next_steps.list_stunts(state, who)),
        )
    if barred := [tag for tag in roll.tags if tag in stunt.barred]:
        raise purchase.refusal(
            say(f"{roll.weapon} is tagged {barred[0]}, which bars ", term(stunt.name), "."),
            advise("Buy another stunt", next_steps.list_stunts(state, who)),
        )
    return EFFECTS[stunt.effect](purchase)


class BuyStunt(OnOpenRoll):
    """Spend open successes on a stunt.

    N is the level of a variable one.
    `stunt list` shows the table, and `stunt list NAME` what a character can buy right now.
    """

    verb = "stunt"
    caption = "Buy a stunt"
    remarks_wording: ClassVar = {"note": Wording("What happens in the scene", "A few words are enough.")}
    example = "stunt Ilsa knockdown 2"
    player_options = ("target", "weapon", "variant")

    stunt: Annotated[Label, arg("STUNT", refers="stunt")]
    number: Annotated[Count | None, arg("N"), Wording("Level", "For a stunt that comes in levels.")] = None
    target: Annotated[
        str, opt("Whom it falls on, or the ally whom it helps.", "NAME", refers="character"), Wording("Whom")
    ] = ""
    weapon: Annotated[
        Label, opt("Theirs to disarm or sunder, yours to reload.", "WEAPON", refers="any-weapon")
    ] = ""
    variant: Annotated[Label, opt("Such as grab for disarm, or armor for sunder.", "V", refers="variant")] = (
        ""
    )
    # Set for a player, who cannot choose among the weapons on a foe's sheet.
    any_weapon: Annotated[bool, opt("")] = False

    def from_player(self, state: State) -> Self:
        unnamed = not self.weapon and find_stunt(state.rules, self.stunt).effect in AGAINST_WEAPONS
        return self.model_copy(update={"any_weapon": unnamed})

    def decide(self, decision: StorypathDecision) -> None:
        state, who = decision.state, self.name
        stunt = find_stunt(state.rules, self.stunt)
        check_able(state, who)
        roll = paying_roll(state, who, stunt)
        self._check_options(stunt, roll)
        choices = self.model_dump(include={"number", "target", "weapon", "any_weapon", "variant"})
        purchase = Purchase(state, who, roll, stunt, note=decision.note, entry=decision.number, **choices)
        priced = priced_effect(purchase)
        if priced.price + priced.armor > roll.unspent:
            what = say(term(stunt.name), f" ({priced.armor} of them for soft armor)" if priced.armor else "")
            raise cannot_pay(state, who, what, priced.price + priced.armor, roll, "stunt")
        if stunt.narrated and not decision.note:
            raise Refusal(
                say(term(stunt.name), " has to be narrated."),
                advise("Say what happens in the scene", retry(note=TO_FILL).labelled("Narrate it")),
            )
        bought = StuntBought(
            who=who,
            other=self.target or roll.target,
            guard=roll is state.fight(who).guard,
            stunt=stunt.name,
            cost=priced.price,
            armor=priced.armor,
            level=priced.level,
            wounds=priced.wounds,
            variant=priced.variant or self.variant,
        )
        emit_purchase(decision, who, [bought, *priced.events])

    def _check_options(self, stunt: Stunt, roll: OpenRoll) -> None:
        if self.variant and stunt.effect not in (*WITH_VARIANTS, "story"):
            raise Refusal(
                say(term(stunt.name), " has no variants."),
                advise("Buy it as it is", retry(variant=None).labelled(stunt.label)),
            )
        if self.weapon and stunt.effect not in WITH_WEAPONS:
            try:
                pick(self.weapon, [roll.weapon], "weapon")
            except Refusal:
                raise Refusal(
                    say(term(stunt.name), " uses the weapon of the attack."),
                    advise("Buy it with that one", retry(weapon=None).labelled(stunt.label)),
                ) from None
