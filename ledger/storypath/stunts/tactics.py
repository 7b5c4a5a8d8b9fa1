"""The stunts of any attack."""

from ledger.errors import Refusal
from ledger.names import Names, key, same
from ledger.storypath.characters.complications import inflict
from ledger.storypath.characters.enhancement import EnhancementGained
from ledger.storypath.characters.grapples import release
from ledger.storypath.characters.weapons import own_weapon, weapons_that_are
from ledger.storypath.derived import check_alive
from ledger.storypath.events import CharacterEvent
from ledger.storypath.state import Complication
from ledger.storypath.stunts.defensive import Moved
from ledger.storypath.stunts.table import PricedEffect, Purchase

IN_HAND = ("ready", "empty", "loading")
FINDINGS = {"extra-clue": "an extra clue", "interpretation": "an interpretation", "q-and-a": "an answer"}


class MeasureTaken(CharacterEvent):
    kind = "measure_taken"

    finding: str

    def tell(self, names: Names) -> str:
        return f"The Storyguide owes {names[self.who]} {FINDINGS[self.finding]} about {names[self.other]}"


def _halved(level: int) -> int:
    return (level + 1) // 2


def _inflicting(purchase: Purchase, level: int, consequence: str, item: str = "") -> PricedEffect:
    stunt = purchase.stunt
    complication = Complication(level, purchase.who, stunt.lasting, consequence, item)
    return purchase.terms(
        inflict(purchase.state, purchase.victim, stunt.complication or stunt.name, complication)
    )


def _their_weapon(purchase: Purchase) -> str:
    """With no weapon in hand, it is some item that the sheet does not list."""
    in_hand = weapons_that_are(purchase.state, purchase.victim, *IN_HAND)
    if not purchase.weapon:
        return purchase.one_of(in_hand) if in_hand else ""
    weapon = own_weapon(purchase.state, purchase.victim, purchase.weapon)
    if weapon not in in_hand:
        now = purchase.state.sheets[purchase.victim].weapons[weapon].state
        raise Refusal(f"{purchase.state.name_of(purchase.victim)}'s {weapon} is {now}. Choose one in hand.")
    return weapon


def complication(purchase: Purchase) -> PricedEffect:
    return _inflicting(purchase, purchase.level, purchase.stunt.consequence.removeprefix("none"))


def disarm(purchase: Purchase) -> PricedEffect:
    variant = purchase.chosen("throw", "knock", "grab")
    level = {"throw": max(1, purchase.level - 1), "grab": _halved(purchase.level)}.get(
        variant, purchase.level
    )
    terms = _inflicting(purchase, level, "taken" if variant == "grab" else "dropped", _their_weapon(purchase))
    return terms._replace(price=terms.price + purchase.stunt.extra * (variant == "knock"), variant=variant)


def sunder(purchase: Purchase) -> PricedEffect:
    sheet = purchase.state.sheets[purchase.victim]
    armored = bool(sheet.soft_armor or sheet.hard_armor) and not sheet.fight.armor_sundered
    named = purchase.chosen("armor") or (key(purchase.weapon) == "armor" and not same("armor", sheet.weapons))
    if named and not armored:
        raise Refusal(f"{purchase.state.name_of(purchase.victim)} has no armor to sunder. Choose a --weapon.")
    if named or (
        armored and not purchase.weapon and not weapons_that_are(purchase.state, purchase.victim, *IN_HAND)
    ):
        return _inflicting(purchase, _halved(purchase.level), "armor")._replace(variant="armor")
    return _inflicting(purchase, _halved(purchase.level), "sundered", _their_weapon(purchase))


def feint(purchase: Purchase) -> PricedEffect:
    """--target names the ally."""
    if not (foe := purchase.roll.target):
        raise Refusal(f"{purchase.stunt.name} needs a roll against someone. Buy it on an attack.")
    ally = purchase.who if purchase.target in ("", foe) else purchase.target
    check_alive(purchase.state, foe)
    check_alive(purchase.state, ally)
    return purchase.terms(EnhancementGained(who=ally, other=foe, amount=purchase.level, cause="feint"))


def knock_back(purchase: Purchase) -> PricedEffect:
    """The range is given by --variant, or by its price as N."""
    stunt = purchase.stunt
    prices = {"short": stunt.cost, "medium": stunt.cost + stunt.extra}
    fitting = (band for band, price in prices.items() if purchase.number in (None, price))
    if not (band := purchase.chosen(*prices) or next(fitting, "")):
        raise Refusal(
            f"{stunt.name} costs {prices['short']} for Short range or {prices['medium']} for Medium, "
            f"not {purchase.number}."
        )
    moved = Moved(who=purchase.opponent, how=f"been knocked back to {band.title()} range")
    return PricedEffect(
        purchase.priced(prices[band]), [moved, *release(purchase.state, purchase.opponent)], variant=band
    )


def measure(purchase: Purchase) -> PricedEffect:
    spellings = {"clue": "extra-clue", "q&a": "q-and-a", "qa": "q-and-a"}
    finding = spellings.get(key(purchase.variant)) or purchase.chosen(*FINDINGS) or "extra-clue"
    taken = MeasureTaken(who=purchase.who, other=purchase.opponent, finding=finding)
    return purchase.terms(taken)._replace(variant=finding)
