"""A table's own points (U4). Each is an account of every player character, and its name is also its unit."""

from collections.abc import Mapping
from typing import NamedTuple

from ledger.advice import TO_FILL, advise, suggest
from ledger.errors import Refusal
from ledger.model.settings import COMMON, Rules, rows_of
from ledger.model.state import CHARACTER, State
from ledger.names import key, listed, nearest

FAMILY = "counters"
# What a field `refers` to if it names one.
COUNTER = "counter"


class Counter(NamedTuple):
    refills: str
    refill: int
    most: int
    mirrors: bool


_known: tuple[Rules, Mapping[str, Counter]] = {}, {}


def counters(state: State) -> Mapping[str, Counter]:
    """By name. A table of rules is never changed in place, so the latest answer is kept."""
    global _known
    rules, found = _known
    if rules is not state.rules:
        found = {name: Counter(**row) for name, row in rows_of(COMMON, state.rules, FAMILY).items()}
        _known = state.rules, found
    return found


def has_counters(state: State, who: str) -> bool:
    listing = state.roster[who]
    return listing.sort == CHARACTER and not listing.npc


def balances(state: State, who: str) -> dict[str, int]:
    """What someone holds of each counter."""
    names = counters(state)
    return {name: state.balance(who, name) for name in names} if names and has_counters(state, who) else {}


def plain_name(text: str) -> str:
    return key(text).replace(" ", "-")


def counter_named(state: State, text: str, field: str = "counter") -> str:
    """The counter that was meant, in any case and with spaces for hyphens."""
    known = counters(state)
    if (name := plain_name(text)) in known:
        return name
    make = advise(
        "A house rule makes one", suggest("rules set", settings=TO_FILL).labelled("Set a house rule")
    )
    raise Refusal(
        f'There is no counter called "{text}".{nearest(text, known)}',
        f"Choose from {listed(known, 'or')}." if known else make,
        field=field,
    )
