"""A table of the state as players see it, redacted a row at a time so that unread rows cost nothing."""

import pickle
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar, cast

from ledger.model.archive import LazyTable, loaded

T = TypeVar("T")


def copied(value: T) -> T:
    """A deep copy, so that rehearsing a command cannot change the true state."""
    copy: T = pickle.loads(pickle.dumps(value))
    return copy


class RedactedTable(LazyTable[T]):
    """Behaves as a dict. Writes stay here, and never reach `source`."""

    def __init__(
        self,
        source: Mapping[str, T],
        keeps: Callable[[str], bool],
        row: Callable[[str], T],
        stand_in: Callable[[], T] | None,
    ) -> None:
        self.source = source
        self.keeps = keeps
        self.row = row
        self.stand_in = stand_in
        self.rows: dict[str, T] = {}
        self.deleted: set[str] = set()

    def __contains__(self, key: object) -> bool:
        if key in self.rows:
            return True
        return isinstance(key, str) and key in self.source and key not in self.deleted and self.keeps(key)

    def __getitem__(self, key: str) -> T:
        if key not in self:
            if self.stand_in is None:
                raise KeyError(key)
            return self.stand_in()
        if key not in self.rows:
            self.rows[key] = self.row(key)
        return self.rows[key]

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def __setitem__(self, key: str, value: T) -> None:
        self.rows[key] = value

    def __delitem__(self, key: str) -> None:
        self.rows.pop(key, None)
        self.deleted.add(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys(self.source))

    def __len__(self) -> int:
        return len(self._keys(self.source))

    def loaded(self) -> Mapping[str, T]:
        return {key: self[key] for key in self._keys(loaded(self.source))}

    def _keys(self, source: Mapping[str, T]) -> list[str]:
        return [key for key in dict.fromkeys([*source, *self.rows]) if key in self]


def redacted(
    source: Mapping[str, T],
    keeps: Callable[[str], bool],
    row: Callable[[str], T] | None = None,
    stand_in: Callable[[], T] | None = None,
) -> dict[str, T]:
    """The rows whose keys it `keeps`, each made by `row` or else copied.

    A hero's sheet can point at someone whom players do not know, such as a grappler in the dark. Indexing by
    that id gives a `stand_in`, though the table neither lists nor contains it.
    """
    return cast(
        "dict[str, T]", RedactedTable(source, keeps, row or (lambda key: copied(source[key])), stand_in)
    )
