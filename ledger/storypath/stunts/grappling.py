"""The stunts that begin, steer and end a grapple."""

from ledger.advice import advise, retry
from ledger.spans import say, term
from ledger.storypath import next_steps
from ledger.storypath.characters.complications import inflict
from ledger.storypath.characters.enhancement import EnhancementGained
from ledger.storypath.characters.grapples import ControlGained, GrappleEstablished, GrapplersPinned, release
from ledger.storypath.derived import can_act, grapple_level, in_control
from ledger.storypath.state import PRONE, Complication
from ledger.storypath.stunts.defensive import Moved
from ledger.storypath.stunts.purchase import PricedEffect, Purchase


def _grappled_opponent(purchase: Purchase) -> str:
    if purchase.fight.grappling != purchase.opponent:
        raise purchase.refusal(
            f"{purchase.name} is not grappling {purchase.state.name_of(purchase.opponent)}.",
            "Buy establish-grapple on a close attack first.",
        )
    return purchase.opponent


def _controlled_opponent(purchase: Purchase) -> str:
    partner = _grappled_opponent(purchase)
    if not in_control(purchase.fight):
        raise purchase.refusal(
            say("Only whoever is in control can buy ", term(purchase.stunt.name), "."),
            purchase.advise_stunt("Take control first", "control"),
        )
    return partner


def grapple(purchase: Purchase) -> PricedEffect:
    state, target = purchase.state, purchase.living_opponent
    if not can_act(state, target):
        raise purchase.refusal(
            f"{state.name_of(target)} is Taken Out, so there is no struggle.", "Narrate it instead."
        )
    for who in (purchase.who, target):
        if state.fight(who).grappling:
            raise purchase.refusal(
                f"{state.name_of(who)} is already in a grapple.",
                purchase.advise_stunt(
                    "End that one first", "break-free" if who == purchase.who else "break-up"
                ),
            )
    return purchase.at_table_price(GrappleEstablished(who=purchase.who, other=target, level=purchase.level))


def break_up(purchase: Purchase) -> PricedEffect:
    state, target = purchase.state, purchase.opponent
    if state.fight(target).grappling in ("", purchase.who):
        raise purchase.refusal(
            f"{state.name_of(target)} is not grappling anyone else.", "Attack someone who is."
        )
    price = grapple_level(state, target) * purchase.stunt.cost
    return PricedEffect(purchase.checked_price(price), release(state, target))


def break_free(purchase: Purchase) -> PricedEffect:
    state, who = purchase.state, purchase.who
    _grappled_opponent(purchase)
    level = 0 if in_control(purchase.fight) else grapple_level(state, who)
    return PricedEffect(purchase.checked_price(level * purchase.stunt.cost), release(state, who))


def control(purchase: Purchase) -> PricedEffect:
    """N covers the buyer's Grappled, and the rest becomes the opponent's."""
    partner, stunt = _grappled_opponent(purchase), purchase.stunt
    if in_control(purchase.fight):
        raise purchase.refusal(
            f"{purchase.name} is already in control.",
            advise("See what control lets them buy", next_steps.list_stunts(purchase.state, purchase.who)),
        )
    held = grapple_level(purchase.state, purchase.who)
    spent = held + 1 if purchase.number is None else purchase.number
    if spent <= held or 0 < stunt.most < spent - held:
        limit = f"{held + 1} to {held + stunt.most}" if stunt.most else f"{held + 1} or more"
        nearest = held + 1 if spent <= held else held + stunt.most
        raise purchase.refusal(
            say(
                f"{purchase.name} is Grappled {held}, so ", term(stunt.name), f" takes {limit}, not {spent}."
            ),
            advise("Take the nearest", retry(number=nearest).labelled(stunt.label, nearest * stunt.cost)),
            field="number",
        )
    return PricedEffect(
        spent * stunt.cost, [ControlGained(who=purchase.who, other=partner, level=spent - held)]
    )


def pin(purchase: Purchase) -> PricedEffect:
    return purchase.at_table_price(
        GrapplersPinned(who=purchase.who, other=_controlled_opponent(purchase), amount=purchase.level)
    )


def position(purchase: Purchase) -> PricedEffect:
    captive = _controlled_opponent(purchase)
    return purchase.at_table_price(
        EnhancementGained(who=purchase.who, other=captive, amount=purchase.level, cause="position")
    )


def takedown(purchase: Purchase) -> PricedEffect:
    key = purchase.stunt.complication or PRONE
    down = Complication(purchase.level, purchase.who, lasting=True, held_down=True)
    return purchase.at_table_price(
        *(inflict(purchase.state, who, key, down) for who in (_controlled_opponent(purchase), purchase.who))
    )


def throw(purchase: Purchase) -> PricedEffect:
    thrown = Moved(who=_controlled_opponent(purchase), how="been thrown to Short range")
    return purchase.at_table_price(thrown, *release(purchase.state, purchase.who))
