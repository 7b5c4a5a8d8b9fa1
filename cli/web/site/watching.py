"""Telling whether a drawing still holds, by comparing just what it read of the state."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from ledger.model.state import State
from projections.redaction.lazy import lazy_state


class Reads:
    """Draw from `state`, which notes each field and row that is read. Then `stamp` later states to compare them."""

    def __init__(self, source: State) -> None:
        self.state = lazy_state(type(source), self._field)
        self._source = source
        self.fields: list[str] = []
        self.rows: set[tuple[str, object]] = set()
        self.whole_tables: set[str] = set()

    def stamp(self, state: State) -> object:
        """It is equal for two states that hold the same in all that was read."""
        values = [getattr(state, table).get(key) for table, key in self.rows]
        values += [getattr(state, field) for field in self.fields]
        values += [dict(getattr(state, table)) for table in self.whole_tables]
        return state.rules, msgspec.json.encode(values)

    def _field(self, name: str) -> object:
        value = getattr(self._source, name)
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
