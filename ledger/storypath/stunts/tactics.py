"""The stunts of any attack."""

from ledger.errors import Refusal
from ledger.names import Names, key, same
from ledger.storypath.characters.complications import inflict
from ledger.storypath.characters.enhancement import EnhancementGained
from ledger.storypath.characters.grapples import release
from ledger.storypath.characters.weapons import own_weapon, weapons_that_are
from ledger.storypath.events import Deed
from ledger.storypath.standing import check_alive
from ledger.storypath.state import Complication
from ledger.storypath.stunts.defensive import Moved
from ledger.storypath.stunts.table import Order, Terms

IN_HAND = ("ready", "empty", "loading")
FINDINGS = {"extra-clue": "an extra clue", "interpretation": "an interpretation", "q-and-a": "an answer"}


class MeasureTaken(Deed):
    kind = "measure_taken"

    finding: str

    def tell(self, names: Names) -> str:
        return f"The Storyguide owes {names[self.who]} {FINDINGS[self.finding]} about {names[self.other]}"


def _halved(level: int) -> int:
    return (level + 1) // 2


def _inflicting(order: Order, level: int, consequence: str, item: str = "") -> Terms:
    stunt = order.stunt
    complication = Complication(level, order.who, stunt.lasting, consequence, item)
    return order.terms(inflict(order.state, order.victim, stunt.complication or stunt.name, complication))


def _their_weapon(order: Order) -> str:
    """With no weapon in hand, it is some item that the sheet does not list."""
    in_hand = weapons_that_are(order.state, order.victim, *IN_HAND)
    if not order.weapon:
        return order.one_of(in_hand) if in_hand else ""
    weapon = own_weapon(order.state, order.victim, order.weapon)
    if weapon not in in_hand:
        now = order.state.sheets[order.victim].weapons[weapon].state
        raise Refusal(f"{order.state.name_of(order.victim)}'s {weapon} is {now}. Choose one in hand.")
    return weapon


def complication(order: Order) -> Terms:
    return _inflicting(order, order.level, order.stunt.consequence.removeprefix("none"))


def disarm(order: Order) -> Terms:
    variant = order.chosen("throw", "knock", "grab")
    level = {"throw": max(1, order.level - 1), "grab": _halved(order.level)}.get(variant, order.level)
    terms = _inflicting(order, level, "taken" if variant == "grab" else "dropped", _their_weapon(order))
    return terms._replace(price=terms.price + order.stunt.extra * (variant == "knock"), variant=variant)


def sunder(order: Order) -> Terms:
    sheet = order.state.sheets[order.victim]
    armored = bool(sheet.soft_armor or sheet.hard_armor) and not sheet.fight.armor_sundered
    named = order.chosen("armor") or (key(order.weapon) == "armor" and not same("armor", sheet.weapons))
    if named and not armored:
        raise Refusal(f"{order.state.name_of(order.victim)} has no armor to sunder. Choose a --weapon.")
    if named or (armored and not order.weapon and not weapons_that_are(order.state, order.victim, *IN_HAND)):
        return _inflicting(order, _halved(order.level), "armor")._replace(variant="armor")
    return _inflicting(order, _halved(order.level), "sundered", _their_weapon(order))


def feint(order: Order) -> Terms:
    """--target names the ally."""
    if not (foe := order.roll.target):
        raise Refusal(f"{order.stunt.name} needs a roll against someone. Buy it on an attack.")
    ally = order.who if order.target in ("", foe) else order.target
    check_alive(order.state, foe)
    check_alive(order.state, ally)
    return order.terms(EnhancementGained(who=ally, other=foe, amount=order.level, cause="feint"))


def knock_back(order: Order) -> Terms:
    """The range is given by --variant, or by its price as N."""
    stunt = order.stunt
    prices = {"short": stunt.cost, "medium": stunt.cost + stunt.extra}
    fitting = (band for band, price in prices.items() if order.number in (None, price))
    if not (band := order.chosen(*prices) or next(fitting, "")):
        raise Refusal(
            f"{stunt.name} costs {prices['short']} for Short range or {prices['medium']} for Medium, "
            f"not {order.number}."
        )
    moved = Moved(who=order.opponent, how=f"been knocked back to {band.title()} range")
    return Terms(order.priced(prices[band]), [moved, *release(order.state, order.opponent)], variant=band)


def measure(order: Order) -> Terms:
    spellings = {"clue": "extra-clue", "q&a": "q-and-a", "qa": "q-and-a"}
    finding = spellings.get(key(order.variant)) or order.chosen(*FINDINGS) or "extra-clue"
    taken = MeasureTaken(who=order.who, other=order.opponent, finding=finding)
    return order.terms(taken)._replace(variant=finding)
