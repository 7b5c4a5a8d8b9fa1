"""Fatigue Points and Hit Points."""

from ledger.advice import advise, suggest
from ledger.command import Command
from ledger.common.clock import MINUTE
from ledger.event import Personal
from ledger.grammar import AmountArg, NameArg, ReasonArg
from ledger.gurps.state import FP, GurpsDecision, GurpsState, SheetChange
from ledger.names import Names, counted


class _HpChange(Personal):
    withheld = ("reason",)

    amount: int
    reason: str = ""

    def with_reason(self, what: str) -> str:
        return f"{what}: {self.reason}" if self.reason else what


class Injured(_HpChange):
    kind = "injured"
    in_scene = True
    tone = "bad"

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].injury += self.amount

    def tell(self, names: Names) -> str:
        return self.with_reason(f"{names[self.who]} loses {self.amount:,} HP")


class Healed(_HpChange):
    kind = "healed"
    in_scene = True
    tone = "good"

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].injury -= self.amount

    def tell(self, names: Names) -> str:
        if not self.amount:
            return f"{names[self.who]} has no injury to heal"
        return self.with_reason(f"{names[self.who]} regains {self.amount:,} HP")


class GrewTired(SheetChange):
    kind = "grew_tired"
    told = "{who} is tired"
    tone = "warn"


class Collapsed(SheetChange):
    kind = "collapsed"
    in_scene = True
    plain_sight = True
    told = "{who} falls unconscious from fatigue"
    tone = "bad"


class CameRound(SheetChange):
    kind = "came_round"
    plain_sight = True
    told = "{who} comes round"


class Rested(Personal):
    """`counted` seconds were turned into FP, or were not needed. The others carry over to the next wait."""

    kind = "rested"

    seconds: int
    counted: int = 0

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].rested += self.seconds - self.counted


def require_awake(state: GurpsState, who: str) -> None:
    if state.unconscious(who):
        minutes = state.number("fatigue.rest_minutes")
        wait = suggest("wait", count=minutes, unit="minutes").labelled(f"Wait {counted(minutes, 'minute')}")
        raise state.refusal(who, f"is unconscious at {state.fp(who)} FP.", advise("Rest restores 1 FP", wait))


def injury_from(state: GurpsState, who: str, cost: int) -> int:
    """The HP that paying this many FP would cost."""
    return max(0, cost - max(0, state.fp(who))) * state.number("fatigue.injury")


def lose_fp(decision: GurpsDecision, who: str, cost: int, cause: str, reason: str, to: str = "sinks") -> None:
    """Take FP, with the injury, tiredness or collapse that follows. `to` is the family of accounts."""
    state = decision.state
    was_tired, was_out = state.tired(who), state.unconscious(who)
    injury = injury_from(state, who, cost)
    left = max(0, state.fp(who) + state.sheets[who].attributes["FP"])
    decision.move(f"{who}:{FP}", f"{to}:{cause}", min(cost, left), cause, reason)
    if injury:
        decision.emit(Injured(who=who, amount=injury, reason="fatigue below 0 FP"))
    if state.unconscious(who) and not was_out:
        decision.emit(Collapsed(who=who))
    elif state.tired(who) and not was_tired:
        decision.emit(GrewTired(who=who))


def restore_fp(decision: GurpsDecision, who: str, amount: int, cause: str, reason: str = "") -> None:
    """Give back FP, up to the full amount."""
    was_out = decision.state.unconscious(who)
    decision.move(
        f"sources:{cause}", f"{who}:{FP}", min(amount, decision.state.missing_fp(who)), cause, reason
    )
    if was_out and not decision.state.unconscious(who):
        decision.emit(CameRound(who=who))


def rest(decision: GurpsDecision, who: str, seconds: int) -> None:
    """Restore FP for time spent waiting, and carry over the seconds that are left."""
    if not (missing := decision.state.missing_fp(who)):
        return
    period = decision.state.number("fatigue.rest_minutes") * MINUTE
    banked = decision.state.sheets[who].rested + seconds
    regained = banked // period
    decision.emit(
        Rested(who=who, seconds=seconds, counted=banked if regained >= missing else regained * period)
    )
    restore_fp(decision, who, regained, "rest")


class _Adjustment(Command):
    section = "Fatigue and injury"

    name: NameArg
    amount: AmountArg
    reason: ReasonArg = ""


class Fatigue(_Adjustment):
    """Take FP. Each one lost below zero also costs 1 HP."""

    verb = "fatigue"
    caption = "Lose FP"
    example = 'fatigue Ada 2 "a forced march"'

    def decide(self, decision: GurpsDecision) -> None:
        lose_fp(decision, self.name, self.amount, "fatigue", self.reason, to="losses")


class Recover(_Adjustment):
    """Give back FP without waiting, up to the full amount."""

    verb = "recover"
    caption = "Regain FP"
    requested_as = "{amount:,} FP back"
    example = 'recover Ada 3 "a hot meal"'

    def decide(self, decision: GurpsDecision) -> None:
        if not decision.state.missing_fp(self.name):
            raise decision.state.refusal(
                self.name, f"has all {decision.state.fp(self.name)} FP.", "Check the name.", field="name"
            )
        restore_fp(decision, self.name, self.amount, "recovery", self.reason)


class Damage(_Adjustment):
    """Take HP. What happens at 0 HP is left to the GM."""

    verb = "damage"
    requested_as = "{amount:,} HP of damage to be recorded"
    example = "damage Ada 4"

    def decide(self, decision: GurpsDecision) -> None:
        decision.emit(Injured(who=self.name, amount=self.amount, reason=self.reason))


class Heal(_Adjustment):
    """Give back HP, up to the full amount."""

    verb = "heal"
    requested_as = "{amount:,} HP of healing"
    example = 'heal Ada 3 "first aid"'

    def decide(self, decision: GurpsDecision) -> None:
        amount = min(self.amount, decision.state.sheets[self.name].injury)
        decision.emit(Healed(who=self.name, amount=amount, reason=self.reason))
