"""The stunts of shots and throws."""

from ledger.errors import Refusal
from ledger.storypath.characters.weapons import (
    LoadingBegan,
    WeaponEmptied,
    WeaponReadied,
    check_usable,
    own_weapon,
    weapons_that_are,
)
from ledger.storypath.stunts.damage import BlowRetagged, damage
from ledger.storypath.stunts.table import PricedEffect, Purchase


def _attack_weapon(purchase: Purchase) -> str:
    """The attack's weapon. If it named none, --weapon does, or it is the only one that could have been used."""
    state, who, used = purchase.state, purchase.who, purchase.roll.weapon
    named = purchase.weapon and own_weapon(state, who, purchase.weapon)
    if used and named not in ("", used):
        raise Refusal(f"{purchase.name} attacked with {used}, not {named}. Leave --weapon out.")
    if used in state.sheets[who].weapons:
        return used
    if named:
        check_usable(state, who, named, purchase.roll.attack)
        return named
    usable = weapons_that_are(state, who, "ready", "thrown")
    if used or not usable:
        raise Refusal(
            f"{purchase.stunt.name} needs a weapon, and {purchase.name} has none ready. `show` lists them."
        )
    return purchase.one_of(usable)


def last_shot(purchase: Purchase) -> PricedEffect:
    if not (purchase.roll.weapon or purchase.weapon or purchase.state.sheets[purchase.who].weapons):
        return damage(purchase)  # Something that the sheet does not list.
    return damage(purchase, WeaponEmptied(who=purchase.who, weapon=_attack_weapon(purchase)))


def reload(purchase: Purchase) -> PricedEffect:
    state, who, roll = purchase.state, purchase.who, purchase.roll
    spent = [name for name in weapons_that_are(state, who, "empty", "dropped") if name not in roll.emptied]
    named = purchase.weapon and own_weapon(state, who, purchase.weapon)
    if roll.emptied and (named in roll.emptied or not spent):
        raise Refusal(
            f"{roll.emptied[0]} was emptied by this attack. Reload it on a later one, or `ready` it."
        )
    if named and named not in spent:
        now = state.sheets[who].weapons[named].state
        raise Refusal(f"{purchase.name}'s {named} is {now}. Only an empty or dropped weapon is reloaded.")
    if not spent:
        raise Refusal(f"{purchase.name} has no empty or dropped weapon to reload. `show` lists them.")
    weapon = named or purchase.one_of(spent)
    slow = "slow" in state.sheets[who].weapons[weapon].tags
    return purchase.terms((LoadingBegan if slow else WeaponReadied)(who=who, weapon=weapon))


def bank(purchase: Purchase) -> PricedEffect:
    return purchase.terms(BlowRetagged(who=purchase.who, gained="arcing"))


def draw(purchase: Purchase) -> PricedEffect:
    if not (purchase.roll.weapon or purchase.weapon or purchase.roll.emptied):
        return purchase.terms()  # Something that the sheet does not list.
    weapon = purchase.roll.emptied[0] if purchase.roll.emptied else _attack_weapon(purchase)
    if weapon not in weapons_that_are(purchase.state, purchase.who, "thrown", "ready"):
        raise Refusal(f"{purchase.name} has no other {weapon} to draw. Buy `reload` later, or `ready` it.")
    return purchase.terms(WeaponReadied(who=purchase.who, weapon=weapon))
