"""The stunts that begin, steer and end a grapple."""

from ledger.errors import Refusal
from ledger.storypath.characters.complications import inflict
from ledger.storypath.characters.enhancement import EnhancementGained
from ledger.storypath.characters.grapples import ControlGained, GrappleEstablished, GrapplersPinned, release
from ledger.storypath.derived import can_act, grapple_level, in_control
from ledger.storypath.state import PRONE, Complication
from ledger.storypath.stunts.defensive import Moved
from ledger.storypath.stunts.table import PricedEffect, Purchase


def _grappled_opponent(purchase: Purchase) -> str:
    if purchase.fight.grappling != purchase.opponent:
        raise Refusal(
            f"{purchase.name} is not grappling {purchase.state.name_of(purchase.opponent)}. "
            "Buy `establish-grapple` on a close attack first."
        )
    return purchase.opponent


def _controlled_opponent(purchase: Purchase) -> str:
    partner = _grappled_opponent(purchase)
    if not in_control(purchase.fight):
        raise Refusal(f"Only whoever is in control can buy {purchase.stunt.name}. Buy `gain-control` first.")
    return partner


def grapple(purchase: Purchase) -> PricedEffect:
    state, target = purchase.state, purchase.victim
    if not can_act(state, target):
        raise Refusal(f"{state.name_of(target)} is Taken Out, so there is no struggle. Narrate it instead.")
    for who in (purchase.who, target):
        if state.fight(who).grappling:
            raise Refusal(f"{state.name_of(who)} is already in a grapple. `break-up-grapple` ends it.")
    return purchase.terms(GrappleEstablished(who=purchase.who, other=target, level=purchase.level))


def break_up(purchase: Purchase) -> PricedEffect:
    state, target = purchase.state, purchase.opponent
    if state.fight(target).grappling in ("", purchase.who):
        raise Refusal(f"{state.name_of(target)} is not grappling anyone else. Attack someone who is.")
    return PricedEffect(
        purchase.priced(grapple_level(state, target) * purchase.stunt.cost), release(state, target)
    )


def break_free(purchase: Purchase) -> PricedEffect:
    _grappled_opponent(purchase)
    level = 0 if in_control(purchase.fight) else grapple_level(purchase.state, purchase.who)
    return PricedEffect(purchase.priced(level * purchase.stunt.cost), release(purchase.state, purchase.who))


def control(purchase: Purchase) -> PricedEffect:
    """N covers the buyer's Grappled, and the rest becomes the opponent's."""
    partner, stunt = _grappled_opponent(purchase), purchase.stunt
    if in_control(purchase.fight):
        raise Refusal(f"{purchase.name} is already in control. Buy pin, position, takedown or throw.")
    held = grapple_level(purchase.state, purchase.who)
    spent = held + 1 if purchase.number is None else purchase.number
    if spent <= held or 0 < stunt.most < spent - held:
        limit = f"{held + 1} to {held + stunt.most}" if stunt.most else f"{held + 1} or more"
        raise Refusal(f"{purchase.name} is Grappled {held}, so {stunt.name} takes {limit}, not {spent}.")
    return PricedEffect(
        spent * stunt.cost, [ControlGained(who=purchase.who, other=partner, level=spent - held)]
    )


def pin(purchase: Purchase) -> PricedEffect:
    return purchase.terms(
        GrapplersPinned(who=purchase.who, other=_controlled_opponent(purchase), amount=purchase.level)
    )


def position(purchase: Purchase) -> PricedEffect:
    captive = _controlled_opponent(purchase)
    return purchase.terms(
        EnhancementGained(who=purchase.who, other=captive, amount=purchase.level, cause="position")
    )


def takedown(purchase: Purchase) -> PricedEffect:
    key = purchase.stunt.complication or PRONE
    down = Complication(purchase.level, purchase.who, lasting=True, held_down=True)
    return purchase.terms(
        *(inflict(purchase.state, who, key, down) for who in (_controlled_opponent(purchase), purchase.who))
    )


def throw(purchase: Purchase) -> PricedEffect:
    thrown = Moved(who=_controlled_opponent(purchase), how="been thrown to Short range")
    return purchase.terms(thrown, *release(purchase.state, purchase.who))
