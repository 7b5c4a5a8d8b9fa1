"""The stunts of shots and throws."""

from ledger.advice import advise, retry
from ledger.spans import say, term
from ledger.storypath import next_steps
from ledger.storypath.characters.weapons import (
    LoadingBegan,
    WeaponEmptied,
    WeaponReadied,
    check_usable,
    own_weapon,
    weapons_that_are,
)
from ledger.storypath.stunts.damage import BlowRetagged, damage
from ledger.storypath.stunts.purchase import PricedEffect, Purchase


def _attack_weapon(purchase: Purchase) -> str:
    """The attack's weapon. If it named none, it is the stunt's, or the only one that is usable."""
    state, who, used = purchase.state, purchase.who, purchase.roll.weapon
    named = purchase.weapon and own_weapon(state, who, purchase.weapon)
    if used and named not in ("", used):
        raise purchase.refusal(
            f"{purchase.name} attacked with {used}, not {named}.",
            advise("Buy it with that one", retry(weapon=None).labelled(f"Use {used}")),
            field="weapon",
        )
    if used in state.sheets[who].weapons:
        return used
    if named:
        check_usable(state, who, named, purchase.roll.attack)
        return named
    usable = weapons_that_are(state, who, "ready", "thrown")
    if used or not usable:
        raise purchase.refusal(
            say(term(purchase.stunt.name), f" needs a weapon, and {purchase.name} has none ready."),
            advise("The sheet lists their weapons", next_steps.show(state, who)),
        )
    return purchase.only_weapon(usable)


def last_shot(purchase: Purchase) -> PricedEffect:
    if not (purchase.roll.weapon or purchase.weapon or purchase.state.sheets[purchase.who].weapons):
        return damage(purchase)  # Something that the sheet does not list.
    return damage(purchase, WeaponEmptied(who=purchase.who, weapon=_attack_weapon(purchase)))


def reload(purchase: Purchase) -> PricedEffect:
    state, who, roll = purchase.state, purchase.who, purchase.roll
    at_once = roll.attack == "ranged" and state.rules["combat.reload_at_once"]
    barred = [] if at_once else roll.emptied
    spent = [name for name in weapons_that_are(state, who, "empty", "dropped") if name not in barred]
    named = purchase.weapon and own_weapon(state, who, purchase.weapon)
    if barred and (named in barred or not spent):
        raise purchase.refusal(
            f"{barred[0]} was emptied by this attack.",
            advise(
                "Reload it on a later one, or take an action for it",
                next_steps.ready(state, who, barred[0]),
            ),
        )
    if named and named not in spent:
        now = state.sheets[who].weapons[named].state
        raise purchase.refusal(
            f"{purchase.name}'s {named} is {now}.",
            "Only an empty or dropped weapon is reloaded.",
            field="weapon",
        )
    if not spent:
        raise purchase.refusal(
            f"{purchase.name} has no empty or dropped weapon to reload.",
            advise("The sheet lists their weapons", next_steps.show(state, who)),
        )
    weapon = named or purchase.only_weapon(spent)
    slow = "slow" in state.sheets[who].weapons[weapon].tags
    reloaded = LoadingBegan if slow else WeaponReadied
    return purchase.at_table_price(reloaded(who=who, weapon=weapon))


def bank(purchase: Purchase) -> PricedEffect:
    return purchase.at_table_price(BlowRetagged(who=purchase.who, gained="arcing"))


def draw(purchase: Purchase) -> PricedEffect:
    if not (purchase.roll.weapon or purchase.weapon or purchase.roll.emptied):
        return purchase.at_table_price()  # Something that the sheet does not list.
    weapon = purchase.roll.emptied[0] if purchase.roll.emptied else _attack_weapon(purchase)
    if weapon not in weapons_that_are(purchase.state, purchase.who, "thrown", "ready"):
        raise purchase.refusal(
            f"{purchase.name} has no other {weapon} to draw.",
            advise(
                "Buy reload on a later attack, or take an action for it",
                next_steps.ready(purchase.state, purchase.who, weapon),
            ),
        )
    return purchase.at_table_price(WeaponReadied(who=purchase.who, weapon=weapon))
