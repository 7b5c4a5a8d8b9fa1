"""Telling whether a drawing still holds, by comparing just what it read of the state."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import msgspec

from ledger.log.history import History
from ledger.model.state import State
from projections.redaction.lazy import lazy_state
from projections.view import View


class Reads:
    """The fields, rows and whole tables of a state that were read."""

    def __init__(self) -> None:
        self.fields: list[str] = []
        self.rows: set[tuple[str, Any]] = set()
        self.whole_tables: set[str] = set()

    @contextmanager
    def watching(self, view: View) -> Iterator[View]:
        """Gives the same view, on a state that notes what is read of it."""
        state = view.history.state
        watched = view.then(
            History(view.history.log, view.number, lazy_state(type(state), partial(self._field, state)))
        )
        yield watched
        # That players have come to know a secret character is not in the state.
        self._strangers = [who for table, who in [*self.rows] if table == "roster" and not watched.knows(who)]
        # Nor is it that a secret feature has been used in public.
        read = (who for table, who in self.rows if table == "roster" and view.players and view.sees(who))
        self._veiled = list(filter(view.known.has_secret_features, read))
        self._stamp = self._stamp_of(view)

    def hold_for(self, view: View) -> bool:
        """Whether the same would be drawn from this one."""
        return self._stamp_of(view) == self._stamp and not any(map(view.knows, self._strangers))

    def _stamp_of(self, view: View) -> object:
        state = view.history.state
        values = [getattr(state, table).get(key) for table, key in self.rows]
        values += [getattr(state, field) for field in self.fields]
        values += [dict(getattr(state, table)) for table in self.whole_tables]
        values += [view.today.last_tagged(f"who:{who}", view.number) for who in self._veiled]
        return state.rules, msgspec.json.encode(values)

    def _field(self, state: State, name: str) -> object:
        value = getattr(state, name)
        if name == "rules":  # They are long, and never changed in place, so a stamp holds them as they are.
            return value
        if isinstance(value, Mapping):
            return _Table(self, name, value)
        self.fields.append(name)
        return value


class _Table(Mapping[Any, Any]):
    def __init__(self, reads: Reads, name: str, rows: Mapping[Any, Any]) -> None:
        self.reads = reads
        self.name = name
        self.rows = rows

    def __getitem__(self, key: object) -> Any:
        self.reads.rows.add((self.name, key))
        return self.rows[key]

    def get(self, key: object, default: Any = None) -> Any:
        self.reads.rows.add((self.name, key))
        return self.rows.get(key, default)

    def __iter__(self) -> Iterator[Any]:
        self.reads.whole_tables.add(self.name)
        return iter(self.rows)

    def __len__(self) -> int:
        return sum(1 for _ in self)
