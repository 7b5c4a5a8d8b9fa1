"""What a character's open successes can buy right now."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ledger.errors import Refusal
from ledger.storypath.derived import can_act, open_rolls
from ledger.storypath.state import OpenRoll, StorypathState
from ledger.storypath.stunts.buying import occasions, paying_roll, priced_effect
from ledger.storypath.stunts.damage import damage
from ledger.storypath.stunts.purchase import ChoiceNeeded, Purchase
from ledger.storypath.stunts.table import Stunt, stunt_table

# Higher levels can be bought, but are not listed one by one.
HIGHEST_LEVEL_OFFERED = 10


class Offer(NamedTuple):
    """A stunt that the rules allow and `roll` can pay for. `price` includes the target's soft armor."""

    stunt: Stunt
    roll: OpenRoll
    price: int
    # The `number` to buy it with. None gives the lowest price.
    number: int | None = None
    # A field that the buyer has yet to choose, such as which of the target's weapons.
    missing: str = ""
    # What this price buys where the stunt has variants, such as the range of a knock-back.
    variant: str = ""


def offers(state: StorypathState, who: str) -> Iterator[Offer]:
    """Each stunt once, at its lowest price."""
    fight = state.fight(who)
    if not can_act(state, who):
        return
    now = {occasion for roll in open_rolls(fight) if roll.success for occasion in occasions(fight, roll)}
    for stunt in stunt_table(state.rules).values():
        if now.isdisjoint(stunt.on):
            continue
        if offer := _offer(Purchase(state, who, paying_roll(state, who, stunt), stunt)):
            yield offer


def levels(state: StorypathState, who: str, lowest: Offer, variant: str = "") -> list[Offer]:
    """The same stunt, or a variant of it, at each level or price that the roll can pay."""
    purchase = Purchase(state, who, lowest.roll, lowest.stunt, variant=variant)
    numbered = (_offer(replace(purchase, number=number)) for number in range(HIGHEST_LEVEL_OFFERED + 1))
    return [offer for offer in numbered if offer] or ([] if variant else [lowest])


def _offer(purchase: Purchase) -> Offer | None:
    try:
        offer = _priced(purchase)
    except Refusal:
        return None
    return offer if offer and offer.price <= purchase.roll.unspent else None


def _priced(purchase: Purchase) -> Offer | None:
    stunt, missing = purchase.stunt, ""
    try:
        priced = priced_effect(purchase)
    except ChoiceNeeded as choice:
        missing = choice.field
        # The last shot pays the soft armor whichever weapon fires it.
        priced = damage(purchase) if stunt.effect == "last-shot" else purchase.at_table_price()
    if priced.wounds and not priced.events:
        return None  # The target can be hurt no further.
    return Offer(stunt, purchase.roll, priced.price + priced.armor, purchase.number, missing, priced.variant)
