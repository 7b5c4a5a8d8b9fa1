"""The shared pool that failure fills."""

from ledger.command import Command
from ledger.common.characters import enlist
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.grammar import AmountArg, ReasonArg
from ledger.model.state import Listing
from ledger.storypath.events import StorypathDecision
from ledger.storypath.state import DEAD, POOL, StorypathState


class MomentumPoolOpened(Personal):
    kind = "momentum_pool_opened"

    def apply(self, state: StorypathState) -> None:
        enlist(state, self.who, Listing("Momentum", POOL))
        state.pool = self.who


class MomentumOverflowed(Personal):
    kind = "momentum_overflowed"
    told = "The pool is full at {limit}, so {amount} Momentum is not gained"

    amount: int
    limit: int


def capacity(state: StorypathState) -> int:
    players = sum(not (state.roster[who].npc or state.sheets[who].status == DEAD) for who in state.in_play())
    return players * state.number("momentum.per_character")


def gain(decision: StorypathDecision, amount: int, cause: str, reason: str) -> None:
    limit = capacity(decision.state)
    gained = min(amount, max(0, limit - decision.state.momentum))
    decision.move(f"sources:{cause}", f"{decision.state.pool}:momentum", gained, cause, reason)
    if gained < amount:
        decision.emit(MomentumOverflowed(who=decision.state.pool, amount=amount - gained, limit=limit))


def award_consolation(decision: StorypathDecision, who: str, specialty: bool, botch: bool) -> None:
    """Add the Momentum that a player character's failure earns."""
    if decision.state.roster[who].npc:
        return
    earned = {"failure": True, "specialty": specialty, "botch": botch}
    amount = sum(decision.state.number(f"momentum.{why}") for why, applies in earned.items() if applies)
    reason = f"{decision.name(who)} {'botched' if botch else 'failed'}"
    if specialty:
        reason += " with a Specialty"
    gain(decision, amount, "botch" if botch else "failure", reason)


def spend(decision: StorypathDecision, amount: int, cause: str, reason: str, field: str = "") -> None:
    if amount > decision.state.momentum:
        raise Refusal(
            f"The pool holds {decision.state.momentum} Momentum, and {reason} would cost {amount}.",
            "Player characters' failed rolls add to it.",
            field=field,
        )
    decision.move(f"{decision.state.pool}:momentum", f"sinks:{cause}", amount, cause, reason)


def trim(decision: StorypathDecision) -> None:
    """Drop any Momentum over the limit, which falls when a player character leaves."""
    if (excess := decision.state.momentum - capacity(decision.state)) > 0:
        decision.move(
            f"{decision.state.pool}:momentum", "losses:limit", excess, "limit", "the pool holds less now"
        )


class AddMomentum(Command):
    """Add Momentum that comes from no failed roll, such as a resolved Condition's."""

    verb = "momentum add"
    caption = "Add Momentum"
    section = "Momentum"
    example = 'momentum add 2 "the start of the session"'

    amount: AmountArg
    reason: ReasonArg

    def decide(self, decision: StorypathDecision) -> None:
        gain(decision, self.amount, "storyguide", self.reason)


class SpendMomentum(Command):
    """Spend Momentum on something other than dice or intervals, such as a Knack."""

    verb = "momentum spend"
    caption = "Spend Momentum"
    section = "Momentum"
    example = 'momentum spend 1 "a Knack"'

    amount: AmountArg
    reason: ReasonArg

    def decide(self, decision: StorypathDecision) -> None:
        spend(decision, self.amount, "spend", self.reason, "amount")
