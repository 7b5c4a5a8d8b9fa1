"""Telling whether a drawing still holds, by comparing just what it read of the state."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

import msgspec

from ledger.log.history import History
from ledger.model.state import State
from projections.redaction.lazy import lazy_state
from projections.view import View


class Reads:
    """Within the block, draw from `view`, whose state notes each field and row that is read."""

    def __init__(self, view: View) -> None:
        self._source = view.history.state
        self.view = view.then(
            History(view.history.log, view.number, lazy_state(type(self._source), self._field))
        )
        self.fields: list[str] = []
        self.rows: set[tuple[str, Any]] = set()
        self.whole_tables: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # That players have come to know a secret character is not in the state.
        self._strangers = [
            who for table, who in [*self.rows] if table == "roster" and not self.view.knows(who)
        ]
        self._stamp = self._stamp_of(self._source)

    def hold_for(self, view: View) -> bool:
        """Whether the same would be drawn from this one."""
        return self._stamp_of(view.history.state) == self._stamp and not any(map(view.knows, self._strangers))

    def _stamp_of(self, state: State) -> object:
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
