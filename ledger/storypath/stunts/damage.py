"""The stunts that injure, and those that change the nature of the blow."""

from ledger.errors import Refusal
from ledger.event import Event
from ledger.names import Names
from ledger.storypath.characters.injuries import injure
from ledger.storypath.events import Deed
from ledger.storypath.rolls.successes import Outlay
from ledger.storypath.standing import soft_armor
from ledger.storypath.state import StorypathState
from ledger.storypath.stunts.table import Order, Terms


class BlowRetagged(Outlay):
    kind = "blow_retagged"

    gained: str
    lost: str = ""

    def apply(self, state: StorypathState) -> None:
        roll = self.roll(state)
        roll.tags = [*(tag for tag in roll.tags if tag not in (self.lost, self.gained)), self.gained]

    def tell(self, names: Names) -> str:
        return f"The attack is {self.gained.title()}" + f" instead of {self.lost.title()}" * bool(self.lost)


class Severed(Deed):
    kind = "severed"

    fatal: bool = False

    def apply(self, state: StorypathState) -> None:
        sheet = state.sheets[self.who]
        sheet.severed = min(sheet.severed + 1, sheet.injuries)

    def tell(self, names: Names) -> str:
        return f"The blow {'cuts down' if self.fatal else 'maims'} {names[self.who]}"

    def tone(self) -> str:
        return "bad"


def damage(order: Order, *also: Event) -> Terms:
    """The first damage stunt of an attack pays the soft armor."""
    state, roll, stunt, target = order.state, order.roll, order.stunt, order.opponent
    shot = roll.attack in ("ranged", "thrown") and "arcing" not in roll.tags
    events = injure(state, target, stunt.injuries * order.level, order.who, shot=shot, kills=stunt.kills)
    armor = 0 if roll.wounded else soft_armor(state, target)
    return order.terms(*events, *also)._replace(armor=armor, wounds=True)


def scale_damage(order: Order) -> Terms:
    sheets, target = order.state.sheets, order.opponent
    above = sheets[order.who].scale - sheets[target].scale
    if above < 1:
        raise Refusal(
            f"{order.name} is of no greater Scale than {order.state.name_of(target)}. Buy another damage stunt."
        )
    if order.level > (left := above - order.roll.bought.get(order.stunt.name, 0)):
        raise Refusal(
            f"{order.name} is {above} Scale above the target, so {order.stunt.name} can be bought "
            f"{above} times an attack: {left} left."
        )
    return damage(order)


def flat(order: Order) -> Terms:
    """Bare hands are Bashing."""
    tags = order.roll.tags if order.roll.weapon else ["bashing"]
    for lost, gained in (("lethal", "bashing"), ("bashing", "lethal")):
        if lost in tags:
            return order.terms(BlowRetagged(who=order.who, gained=gained, lost=lost))
    raise Refusal(
        f"{order.roll.weapon} is neither lethal nor bashing. Give it a tag with `character edit --weapon`."
    )


def sever(order: Order) -> Terms:
    if not order.roll.wounded:
        raise Refusal(f"{order.stunt.name} needs an injury from this attack. Buy `inflict-damage` first.")
    victim = order.state.sheets[order.opponent]
    fatal = victim.status != "active"
    if not fatal and victim.injuries <= order.roll.injuries_before:
        raise Refusal(
            f"{order.stunt.name} needs an injury, and hard armor absorbed this attack's. Buy more damage first."
        )
    return order.terms(Severed(who=order.opponent, other=order.who, fatal=fatal))
