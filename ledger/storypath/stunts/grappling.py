"""The stunts that begin, steer and end a grapple."""

from ledger.errors import Refusal
from ledger.storypath.characters.complications import inflict
from ledger.storypath.characters.enhancement import EnhancementGained
from ledger.storypath.characters.grapples import ControlGained, GrappleEstablished, GrapplersPinned, release
from ledger.storypath.standing import can_act, grapple_level, in_control
from ledger.storypath.state import PRONE, Complication
from ledger.storypath.stunts.defensive import Moved
from ledger.storypath.stunts.table import Order, Terms


def _partner(order: Order) -> str:
    if order.fight.grappling != order.opponent:
        raise Refusal(
            f"{order.name} is not grappling {order.state.name_of(order.opponent)}. "
            "Buy `establish-grapple` on a close attack first."
        )
    return order.opponent


def _captive(order: Order) -> str:
    partner = _partner(order)
    if not in_control(order.fight):
        raise Refusal(f"Only whoever is in control can buy {order.stunt.name}. Buy `gain-control` first.")
    return partner


def grapple(order: Order) -> Terms:
    state, target = order.state, order.victim
    if not can_act(state, target):
        raise Refusal(f"{state.name_of(target)} is Taken Out, so there is no struggle. Narrate it instead.")
    for who in (order.who, target):
        if state.fight(who).grappling:
            raise Refusal(f"{state.name_of(who)} is already in a grapple. `break-up-grapple` ends it.")
    return order.terms(GrappleEstablished(who=order.who, other=target, level=order.level))


def break_up(order: Order) -> Terms:
    state, target = order.state, order.opponent
    if state.fight(target).grappling in ("", order.who):
        raise Refusal(f"{state.name_of(target)} is not grappling anyone else. Attack someone who is.")
    return Terms(order.priced(grapple_level(state, target) * order.stunt.cost), release(state, target))


def break_free(order: Order) -> Terms:
    _partner(order)
    level = 0 if in_control(order.fight) else grapple_level(order.state, order.who)
    return Terms(order.priced(level * order.stunt.cost), release(order.state, order.who))


def control(order: Order) -> Terms:
    """N covers the buyer's Grappled, and the rest becomes the opponent's."""
    partner, stunt = _partner(order), order.stunt
    if in_control(order.fight):
        raise Refusal(f"{order.name} is already in control. Buy pin, position, takedown or throw.")
    held = grapple_level(order.state, order.who)
    spent = held + 1 if order.number is None else order.number
    if spent <= held or 0 < stunt.most < spent - held:
        limit = f"{held + 1} to {held + stunt.most}" if stunt.most else f"{held + 1} or more"
        raise Refusal(f"{order.name} is Grappled {held}, so {stunt.name} takes {limit}, not {spent}.")
    return Terms(spent * stunt.cost, [ControlGained(who=order.who, other=partner, level=spent - held)])


def pin(order: Order) -> Terms:
    return order.terms(GrapplersPinned(who=order.who, other=_captive(order), amount=order.level))


def position(order: Order) -> Terms:
    captive = _captive(order)
    return order.terms(EnhancementGained(who=order.who, other=captive, amount=order.level, cause="position"))


def takedown(order: Order) -> Terms:
    key = order.stunt.complication or PRONE
    down = Complication(order.level, order.who, lasting=True, held_down=True)
    return order.terms(*(inflict(order.state, who, key, down) for who in (_captive(order), order.who)))


def throw(order: Order) -> Terms:
    thrown = Moved(who=_captive(order), how="been thrown to Short range")
    return order.terms(thrown, *release(order.state, order.who))
