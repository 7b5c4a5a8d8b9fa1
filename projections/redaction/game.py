"""A game's share in the redaction."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import fields
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from ledger.entry import Entry
from ledger.model.state import State
from ledger.system import load_system
from projections.redaction.knowledge import Knowledge
from projections.redaction.tables import redacted

# Given the true state, what players have in one of its fields.
Share = Callable[[Any, Knowledge], Any]


class Secrecy(NamedTuple):
    """`projections/<system>/secrecy.py` defines one as `SECRECY`, if the default does not serve the game."""

    # By the name of a field that the game adds to the state. None may change the true state. Players' commands
    # are rehearsed on what they give, so each known foe needs a blank sheet.
    shares: Mapping[str, Share]
    # The places of those events of a public entry that would give away an earlier, secret one.
    sequels: Callable[[Entry, Knowledge], Collection[int]] = lambda entry, known: ()
    # The entry with what players have seen, where an event sums up earlier ones that may have been secret.
    as_seen: Callable[[Entry, Knowledge], Entry] = lambda entry, known: entry


@cache
def secrecy_of(system: str) -> Secrecy:
    """By default players get the rows that they see of each table by id, and nothing else."""
    module = f"projections.{system}.secrecy"
    if find_spec(module):
        secrecy: Secrecy = import_module(module).SECRECY
        return secrecy
    empty = load_system(system).state_type()
    added = (field.name for field in fields(empty)[len(fields(State)) :])
    return Secrecy(
        {name: partial(_seen_rows, name) for name in added if hasattr(getattr(empty, name), "keys")}
    )


def _seen_rows(table: str, state: State, known: Knowledge) -> dict[str, Any]:
    return redacted(getattr(state, table), known.sees)
