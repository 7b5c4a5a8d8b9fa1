"""Awarding, taking, spending and refilling a table's own points (U4)."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AfterValidator

from ledger.advice import advise, suggest
from ledger.grammar import Label, Wording, opt
from ledger.model.accounts import REFILL, DebtRepaid, LossAssessed
from ledger.model.counters import COUNTER, counter_named, counters, has_counters, plain_name
from ledger.model.decision import Decision
from ledger.model.state import State

CounterName = Annotated[Label, AfterValidator(plain_name)]
CounterOpt = Annotated[
    CounterName,
    opt("One of the table's counters, in place of the usual.", "COUNTER", flag="--in", refers=COUNTER),
    Wording("Counter", usual=True),
]


def check_holder(state: State, who: str, counter: str) -> None:
    """Refuses an unknown counter, or someone who has none."""
    counter_named(state, counter)
    if not has_counters(state, who):
        raise state.refusal(who, f"has no {counter}: only player characters have counters.", "Name a hero.")


def award(decision: Decision[Any], who: str, counter: str, amount: int, reason: str, **filing: Any) -> None:
    check_holder(decision.state, who, counter)
    decision.gain(who, amount, "award", reason, counter, **filing)


def penalize(decision: Decision[Any], who: str, counter: str, due: int, reason: str, **filing: Any) -> None:
    """It stops at zero."""
    check_holder(decision.state, who, counter)
    taken = min(due, decision.state.balance(who, counter))
    decision.emit(LossAssessed(who=who, due=due, taken=taken, unit=counter, reason=reason))
    decision.move(f"{who}:{counter}", "losses:penalty", taken, "penalty", reason, **filing)


def pay(
    decision: Decision[Any], who: str, counter: str, amount: int, cause: str, reason: str, **filing: Any
) -> None:
    """Pays the whole amount from a counter, or refuses."""
    state = decision.state
    check_holder(state, who, counter)
    if amount > (held := state.balance(who, counter)):
        statement = suggest("statement", name=state.named(who), unit=counter)
        raise state.refusal(
            who,
            f'cannot pay {amount:,} {counter} for "{reason or cause}": they have {held:,}.',
            advise("See where it went", statement),
        )
    decision.move(f"{who}:{counter}", f"sinks:{cause}", amount, cause, reason, **filing)


def refilled(decision: Decision[Any], period: str) -> Iterator[tuple[str, str]]:
    """Each living hero in play, with each counter that is refilled at the start of such a period."""
    state = decision.state
    if names := [name for name, counter in counters(state).items() if counter.refills == period]:
        for who in state.in_play():
            if has_counters(state, who) and not decision.system.is_dead(state, who):
                yield from ((who, name) for name in names)


def refill(decision: Decision[Any], period: str) -> None:
    for who, name in refilled(decision, period):
        counter = counters(decision.state)[name]
        set_to(decision, who, name, min(counter.refill, counter.most or counter.refill), f"a new {period}")


def set_to(decision: Decision[Any], who: str, counter: str, number: int, reason: str) -> None:
    account, gap = f"{who}:{counter}", number - decision.state.balance(who, counter)
    decision.move(f"sources:{REFILL}", account, max(0, gap), REFILL, reason)
    decision.move(account, f"losses:{REFILL}", max(0, -gap), REFILL, reason)


def close(decision: Decision[Any], counter: str) -> None:
    """Empties a counter that is dropped, so that another of its name begins at 0."""
    state = decision.state
    for who in list(state.careers):
        held = state.balance(who, counter)
        decision.move(f"{who}:{counter}", "losses:edit", held, "edit", "the counter is dropped")
        if owed := state.debt(who, counter):
            decision.emit(DebtRepaid(who=who, amount=owed, counter=counter))
