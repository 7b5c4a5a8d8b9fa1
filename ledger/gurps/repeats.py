"""Repeated attempts: each failure in a row makes the same stunt harder."""

from ledger.event import Personal
from ledger.gurps.rolls import Modifier
from ledger.gurps.state import GurpsDecision, GurpsState


class AttemptFailed(Personal):
    kind = "attempt_failed"
    writing = ("at as failure",)

    # What was attempted: the kind of stunt and the ability, or the link.
    at: str

    def apply(self, state: GurpsState) -> None:
        failures = state.sheets[self.who].failures
        failures[self.at] = failures.get(self.at, 0) + 1


class FailuresForgotten(Personal):
    """At one stunt after a success, or at all of them after a wait."""

    kind = "failures_forgotten"
    dropping = ("at as failure",)

    at: str = ""

    def apply(self, state: GurpsState) -> None:
        failures = state.sheets[self.who].failures
        if self.at:
            del failures[self.at]
        else:
            failures.clear()


def repeat_penalty(state: GurpsState, who: str, at: str) -> Modifier:
    return "repeated attempt", -state.sheets[who].failures.get(at, 0) * state.number("stunts.repeat")


def count_attempt(decision: GurpsDecision, who: str, at: str, success: bool) -> None:
    """A failure adds to the run of failures, and a success ends it."""
    if not success:
        decision.emit(AttemptFailed(who=who, at=at))
    elif at in decision.state.sheets[who].failures:
        decision.emit(FailuresForgotten(who=who, at=at))
