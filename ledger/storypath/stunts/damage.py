"""The stunts that injure, and those that change the nature of the blow."""

from ledger.errors import Refusal
from ledger.event import Event
from ledger.names import Names
from ledger.storypath.characters.injuries import injure
from ledger.storypath.derived import soft_armor
from ledger.storypath.events import CharacterEvent
from ledger.storypath.rolls.successes import OpenRollEvent
from ledger.storypath.state import StorypathState
from ledger.storypath.stunts.table import PricedEffect, Purchase


class BlowRetagged(OpenRollEvent):
    kind = "blow_retagged"

    gained: str
    lost: str = ""

    def apply(self, state: StorypathState) -> None:
        roll = self.roll(state)
        roll.tags = [*(tag for tag in roll.tags if tag not in (self.lost, self.gained)), self.gained]

    def tell(self, names: Names) -> str:
        return f"The attack is {self.gained.title()}" + f" instead of {self.lost.title()}" * bool(self.lost)


class Severed(CharacterEvent):
    kind = "severed"

    fatal: bool = False

    def apply(self, state: StorypathState) -> None:
        sheet = state.sheets[self.who]
        sheet.severed = min(sheet.severed + 1, sheet.injuries)

    def tell(self, names: Names) -> str:
        return f"The blow {'cuts down' if self.fatal else 'maims'} {names[self.who]}"

    def tone(self) -> str:
        return "bad"


def damage(purchase: Purchase, *also: Event) -> PricedEffect:
    """The first damage stunt of an attack pays the soft armor."""
    state, roll, stunt, target = purchase.state, purchase.roll, purchase.stunt, purchase.opponent
    shot = roll.attack in ("ranged", "thrown") and "arcing" not in roll.tags
    events = injure(
        state, target, stunt.injuries * purchase.level, purchase.who, shot=shot, kills=stunt.kills
    )
    armor = 0 if roll.wounded else soft_armor(state, target)
    return purchase.terms(*events, *also)._replace(armor=armor, wounds=True)


def scale_damage(purchase: Purchase) -> PricedEffect:
    sheets, target = purchase.state.sheets, purchase.opponent
    above = sheets[purchase.who].scale - sheets[target].scale
    if above < 1:
        raise Refusal(
            f"{purchase.name} is of no greater Scale than {purchase.state.name_of(target)}. Buy another damage stunt."
        )
    if purchase.level > (left := above - purchase.roll.bought.get(purchase.stunt.name, 0)):
        raise Refusal(
            f"{purchase.name} is {above} Scale above the target, so {purchase.stunt.name} can be bought "
            f"{above} times an attack: {left} left."
        )
    return damage(purchase)


def flat(purchase: Purchase) -> PricedEffect:
    """Bare hands are Bashing."""
    tags = purchase.roll.tags if purchase.roll.weapon else ["bashing"]
    for lost, gained in (("lethal", "bashing"), ("bashing", "lethal")):
        if lost in tags:
            return purchase.terms(BlowRetagged(who=purchase.who, gained=gained, lost=lost))
    raise Refusal(
        f"{purchase.roll.weapon} is neither lethal nor bashing. Give it a tag with `character edit --weapon`."
    )


def sever(purchase: Purchase) -> PricedEffect:
    if not purchase.roll.wounded:
        raise Refusal(f"{purchase.stunt.name} needs an injury from this attack. Buy `inflict-damage` first.")
    victim = purchase.state.sheets[purchase.opponent]
    fatal = victim.status != "active"
    if not fatal and victim.injuries <= purchase.roll.injuries_before:
        raise Refusal(
            f"{purchase.stunt.name} needs an injury, and hard armor absorbed this attack's. Buy more damage first."
        )
    return purchase.terms(Severed(who=purchase.opponent, other=purchase.who, fatal=fatal))
