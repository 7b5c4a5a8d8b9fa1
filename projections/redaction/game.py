"""A game's share in the redaction."""

from collections.abc import Collection
from dataclasses import fields
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Generic

from ledger.entry import Entry
from ledger.model.state import S, State
from projections.redaction.knowledge import Knowledge
from projections.redaction.tables import redacted


class Secrecy(Generic[S]):
    """`projections/<system>/secrecy.py` defines one as `SECRECY`, if the default does not serve the game."""

    def share(self, state: S, public: S, known: Knowledge) -> None:
        """Fill in the game's own fields of `public`, the players' state. One left alone stays at its default.

        Players' commands are rehearsed on it, so it must hold copies, and a blank sheet for each known foe.
        By default players get the rows that they see of each table by id, and nothing else.
        """
        for it in fields(state)[len(fields(State)) :]:
            if hasattr(table := getattr(state, it.name), "keys"):
                setattr(public, it.name, redacted(table, known.sees))

    def sequels(self, entry: Entry, known: Knowledge) -> Collection[int]:
        """The places of those events of a public entry that would give away an earlier, secret one."""
        return ()


@cache
def secrecy_of(system: str) -> Secrecy[Any]:
    module = f"projections.{system}.secrecy"
    secrecy: Secrecy[Any] = import_module(module).SECRECY if find_spec(module) else Secrecy()
    return secrecy
