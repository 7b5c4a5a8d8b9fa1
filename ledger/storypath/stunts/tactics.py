"""The stunts of any attack."""

from ledger.advice import TO_FILL, Advice, advise, retry
from ledger.errors import Refusal
from ledger.names import Names, key, same
from ledger.spans import say, term
from ledger.storypath.characters.complications import inflict
from ledger.storypath.characters.enhancement import EnhancementGained
from ledger.storypath.characters.grapples import release
from ledger.storypath.characters.weapons import own_weapon, weapons_that_are
from ledger.storypath.checks import check_alive
from ledger.storypath.derived import is_unseen
from ledger.storypath.events import CharacterEvent
from ledger.storypath.state import Complication
from ledger.storypath.stunts.defensive import Moved
from ledger.storypath.stunts.purchase import PricedEffect, Purchase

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
    return purchase.at_table_price(
        inflict(purchase.state, purchase.living_opponent, stunt.complication or stunt.name, complication)
    )


def _choose_weapon(in_hand: list[str]) -> Advice:
    if not in_hand:
        return Advice("They have no weapon in hand.")
    return advise("Choose a weapon in hand", *(retry(weapon=name).labelled(name) for name in in_hand))


def _their_weapon(purchase: Purchase) -> str:
    """With no weapon in hand, it is some item that the sheet does not list."""
    state, foe = purchase.state, purchase.living_opponent
    if is_unseen(state, foe):
        return purchase.weapon
    in_hand = weapons_that_are(state, foe, *IN_HAND)
    if not purchase.weapon:
        meant = in_hand[:1] if purchase.any_weapon and state.roster[foe].npc else in_hand
        return purchase.only_weapon(meant) if meant else ""
    weapon = own_weapon(state, foe, purchase.weapon)
    if weapon not in in_hand:
        cause = f"{state.name_of(foe)}'s {weapon} is {state.sheets[foe].weapons[weapon].state}."
        raise purchase.refusal(cause, _choose_weapon(in_hand), field="weapon")
    return weapon


def complication(purchase: Purchase) -> PricedEffect:
    return _inflicting(purchase, purchase.level, purchase.stunt.consequence.removeprefix("none"))


def disarm(purchase: Purchase) -> PricedEffect:
    variant = purchase.chosen_variant("throw", "knock", "grab")
    levels = {"throw": max(1, purchase.level - 1), "grab": _halved(purchase.level)}
    consequence = "taken" if variant == "grab" else "dropped"
    priced = _inflicting(purchase, levels.get(variant, purchase.level), consequence, _their_weapon(purchase))
    extra = purchase.stunt.extra if variant == "knock" else 0
    return priced._replace(price=priced.price + extra, variant=variant)


def sunder(purchase: Purchase) -> PricedEffect:
    sheet = purchase.state.sheets[purchase.living_opponent]
    armored = bool(sheet.soft_armor or sheet.hard_armor) and not sheet.fight.armor_sundered
    named = purchase.chosen_variant("armor") or (
        key(purchase.weapon) == "armor" and not same("armor", sheet.weapons)
    )
    if named and not armored:
        instead = retry(variant=None, weapon=TO_FILL) if purchase.variant else retry(weapon=TO_FILL)
        raise purchase.refusal(
            f"{purchase.state.name_of(purchase.opponent)} has no armor to sunder.",
            advise("Sunder a weapon instead", instead.labelled("Choose a weapon")),
            field="variant" if purchase.variant else "weapon",
        )
    # What players cannot see may be a weapon, so they are not promised armor.
    state, foe = purchase.state, purchase.opponent
    armed = is_unseen(state, foe) or weapons_that_are(state, foe, *IN_HAND)
    if named or (armored and not purchase.weapon and not armed):
        return _inflicting(purchase, _halved(purchase.level), "armor")._replace(variant="armor")
    return _inflicting(purchase, _halved(purchase.level), "sundered", _their_weapon(purchase))


def feint(purchase: Purchase) -> PricedEffect:
    """Here the stunt's target is the ally who gains the Enhancement."""
    if not (foe := purchase.roll.target):
        raise purchase.refusal(
            say(term(purchase.stunt.name), " needs a roll against someone."), "Buy it on an attack."
        )
    ally = purchase.who if purchase.target in ("", foe) else purchase.target
    check_alive(purchase.state, foe, "stunt")
    check_alive(purchase.state, ally, "target")
    return purchase.at_table_price(
        EnhancementGained(who=ally, other=foe, amount=purchase.level, cause="feint")
    )


def knock_back(purchase: Purchase) -> PricedEffect:
    """The range is given as the variant, or by its price as N."""
    stunt = purchase.stunt
    prices = {"short": stunt.cost, "medium": stunt.cost + stunt.extra}
    fitting = (band for band, price in prices.items() if purchase.number in (None, price))
    if not (band := purchase.chosen_variant(*prices) or next(fitting, "")):
        ranges = (retry(number=price).labelled(f"{it.title()} range", price) for it, price in prices.items())
        raise Refusal(
            say(
                term(stunt.name),
                f" costs {prices['short']} for Short range or {prices['medium']} for Medium, not {purchase.number}.",
            ),
            advise("Choose the range", *ranges),
            field="number",
        )
    moved = Moved(who=purchase.opponent, how=f"been knocked back to {band.title()} range")
    events = [moved, *release(purchase.state, purchase.opponent)]
    return PricedEffect(purchase.checked_price(prices[band]), events, variant=band)


def measure(purchase: Purchase) -> PricedEffect:
    spellings = {"clue": "extra-clue", "q&a": "q-and-a", "qa": "q-and-a"}
    finding = spellings.get(key(purchase.variant)) or purchase.chosen_variant(*FINDINGS) or "extra-clue"
    taken = MeasureTaken(who=purchase.who, other=purchase.opponent, finding=finding)
    return purchase.at_table_price(taken)._replace(variant=finding)
