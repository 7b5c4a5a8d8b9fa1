"""The stunts that injure, and those that change the nature of the blow."""

from ledger.advice import TO_FILL, advise, retry, suggest
from ledger.event import Event
from ledger.names import Names
from ledger.spans import say, term
from ledger.storypath import next_steps
from ledger.storypath.characters.injuries import injure
from ledger.storypath.derived import is_unseen, soft_armor
from ledger.storypath.events import CharacterEvent
from ledger.storypath.rolls.open_rolls import OpenRollEvent
from ledger.storypath.state import ACTIVE, StorypathState
from ledger.storypath.stunts.purchase import PricedEffect, Purchase


class BlowRetagged(OpenRollEvent):
    kind = "blow_retagged"

    gained: str
    lost: str = ""

    def apply(self, state: StorypathState) -> None:
        roll = self.roll(state)
        roll.tags = [*(tag for tag in roll.tags if tag not in (self.lost, self.gained)), self.gained]

    def tell(self, names: Names) -> str:
        instead = f" instead of {self.lost.title()}" if self.lost else ""
        return f"The attack is {self.gained.title()}{instead}"


class Severed(CharacterEvent):
    kind = "severed"
    tone = "bad"

    fatal: bool = False

    def apply(self, state: StorypathState) -> None:
        sheet = state.sheets[self.who]
        sheet.severed = min(sheet.severed + 1, sheet.injuries)

    def tell(self, names: Names) -> str:
        return f"The blow {'cuts down' if self.fatal else 'maims'} {names[self.who]}"


def damage(purchase: Purchase, *also: Event) -> PricedEffect:
    """The first damage stunt of an attack pays the soft armor."""
    state, roll, stunt, target = purchase.state, purchase.roll, purchase.stunt, purchase.opponent
    shot = roll.attack in ("ranged", "thrown") and "arcing" not in roll.tags
    events = injure(
        state, target, stunt.injuries * purchase.level, purchase.who, shot=shot, kills=stunt.kills
    )
    armor = 0 if roll.wounded else soft_armor(state, target)
    return purchase.at_table_price(*events, *also)._replace(armor=armor, wounds=True)


def scale_damage(purchase: Purchase) -> PricedEffect:
    sheets, target = purchase.state.sheets, purchase.opponent
    above = sheets[purchase.who].scale - sheets[target].scale
    if above < 1:
        raise purchase.refusal(
            f"{purchase.name} is of no greater Scale than {purchase.state.name_of(target)}.",
            advise("Buy another damage stunt", next_steps.list_stunts(purchase.state, purchase.who)),
        )
    if purchase.level > (left := above - purchase.roll.bought.get(purchase.stunt.name, 0)):
        advice = (
            [advise("Buy what is left", retry(number=left).labelled(f"Level {left}"))] if left > 0 else []
        )
        raise purchase.refusal(
            say(
                f"{purchase.name} is {above} Scale above the target, so ",
                term(purchase.stunt.name),
                f" can be bought {above} times an attack: {left} left.",
            ),
            *advice,
            field="number",
        )
    return damage(purchase)


def flat(purchase: Purchase) -> PricedEffect:
    """Bare hands are Bashing."""
    tags = purchase.roll.tags if purchase.roll.weapon else ["bashing"]
    for lost, gained in (("lethal", "bashing"), ("bashing", "lethal")):
        if lost in tags:
            return purchase.at_table_price(BlowRetagged(who=purchase.who, gained=gained, lost=lost))
    edit = suggest("character edit", name=purchase.state.named(purchase.who), weapons=TO_FILL, note=TO_FILL)
    raise purchase.refusal(
        f"{purchase.roll.weapon} is neither lethal nor bashing.",
        advise("Tag it for later attacks", edit.labelled("Edit the weapon")),
    )


def sever(purchase: Purchase) -> PricedEffect:
    if not purchase.roll.wounded:
        raise purchase.refusal(
            say(term(purchase.stunt.name), " needs an injury from this attack."),
            purchase.advise_stunt("Deal damage first", "damage"),
        )
    victim = purchase.state.sheets[purchase.opponent]
    fatal = victim.status != ACTIVE
    unhurt = victim.injuries <= purchase.roll.injuries_before
    if unhurt and not (fatal or is_unseen(purchase.state, purchase.opponent)):
        raise purchase.refusal(
            say(term(purchase.stunt.name), " needs an injury, and hard armor absorbed this attack's."),
            advise("Buy more damage first", next_steps.list_stunts(purchase.state, purchase.who)),
        )
    return purchase.at_table_price(Severed(who=purchase.opponent, other=purchase.who, fatal=fatal))
