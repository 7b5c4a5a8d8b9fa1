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
from ledger.storypath.stunts.table import Order, Terms


def _fired(order: Order) -> str:
    """The attack's weapon. If it named none, --weapon does, or it is the only one that could have been used."""
    state, who, used = order.state, order.who, order.roll.weapon
    named = order.weapon and own_weapon(state, who, order.weapon)
    if used and named not in ("", used):
        raise Refusal(f"{order.name} attacked with {used}, not {named}. Leave --weapon out.")
    if used in state.sheets[who].weapons:
        return used
    if named:
        check_usable(state, who, named, order.roll.attack)
        return named
    usable = weapons_that_are(state, who, "ready", "thrown")
    if used or not usable:
        raise Refusal(
            f"{order.stunt.name} needs a weapon, and {order.name} has none ready. `show` lists them."
        )
    return order.one_of(usable)


def last_shot(order: Order) -> Terms:
    if not (order.roll.weapon or order.weapon or order.state.sheets[order.who].weapons):
        return damage(order)  # Something that the sheet does not list.
    return damage(order, WeaponEmptied(who=order.who, weapon=_fired(order)))


def reload(order: Order) -> Terms:
    state, who, roll = order.state, order.who, order.roll
    spent = [name for name in weapons_that_are(state, who, "empty", "dropped") if name not in roll.emptied]
    named = order.weapon and own_weapon(state, who, order.weapon)
    if roll.emptied and (named in roll.emptied or not spent):
        raise Refusal(
            f"{roll.emptied[0]} was emptied by this attack. Reload it on a later one, or `ready` it."
        )
    if named and named not in spent:
        now = state.sheets[who].weapons[named].state
        raise Refusal(f"{order.name}'s {named} is {now}. Only an empty or dropped weapon is reloaded.")
    if not spent:
        raise Refusal(f"{order.name} has no empty or dropped weapon to reload. `show` lists them.")
    weapon = named or order.one_of(spent)
    slow = "slow" in state.sheets[who].weapons[weapon].tags
    return order.terms((LoadingBegan if slow else WeaponReadied)(who=who, weapon=weapon))


def bank(order: Order) -> Terms:
    return order.terms(BlowRetagged(who=order.who, gained="arcing"))


def draw(order: Order) -> Terms:
    if not (order.roll.weapon or order.weapon or order.roll.emptied):
        return order.terms()  # Something that the sheet does not list.
    weapon = order.roll.emptied[0] if order.roll.emptied else _fired(order)
    if weapon not in weapons_that_are(order.state, order.who, "thrown", "ready"):
        raise Refusal(f"{order.name} has no other {weapon} to draw. Buy `reload` later, or `ready` it.")
    return order.terms(WeaponReadied(who=order.who, weapon=weapon))
