"""Gaining, losing and spending a table's own points (U4)."""

from typing import Any

from ledger.advice import advise, suggest
from ledger.model.counters import has_counters
from ledger.model.decision import Decision
from ledger.model.state import State


def check_holder(state: State, who: str, counter: str) -> None:
    if not has_counters(state, who):
        raise state.refusal(who, f"has no {counter}: only player characters have counters.", "Name a hero.")


def pay(decision: Decision[Any], who: str, counter: str, amount: int, cause: str, reason: str) -> None:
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
    decision.move(f"{who}:{counter}", f"sinks:{cause}", amount, cause, reason)
