"""A table of the state as players see it, redacted a row at a time so that unread rows cost nothing."""

import pickle
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from ledger.model.archive import LazyTable, loaded
from projections.redaction.lazy import LazyRecord, lazy_record

T = TypeVar("T")
_ABSENT = object()
SCALARS = frozenset((type(None), bool, int, str))


@dataclass(eq=False, repr=False)
class RedactedTable(LazyTable[T]):
    """Behaves as a dict. Writes stay here, and never reach `source`."""

    source: Mapping[str, T]
    keeps: Callable[[str], bool]
    row: Callable[[str], T]
    stand_in: Callable[[], T] | None
    rows: dict[str, T] = field(default_factory=dict)
    deleted: set[str] = field(default_factory=set)

    def __contains__(self, key: object) -> bool:
        if key in self.rows:
            return True
        return isinstance(key, str) and key in self.source and key not in self.deleted and self.keeps(key)

    def __getitem__(self, key: str) -> T:
        if (row := self.get(key, _ABSENT)) is not _ABSENT:
            return cast(T, row)
        if self.stand_in is None:
            raise KeyError(key)
        return self.stand_in()

    def get(self, key: str, default: Any = None) -> Any:
        if key in self.rows:
            return self.rows[key]
        if key not in self.source or key in self.deleted or not self.keeps(key):
            return default
        row = self.rows[key] = self.row(key)
        return row

    def __reduce__(self) -> tuple[type, tuple[dict[str, T]]]:
        """One that lies within another value, as a scene's initiative does, is copied as a plain dict."""
        return dict, (dict(self),)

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
    """The rows whose keys it `keeps`, as they are or each made by `row`.

    A hero's sheet can point at someone whom players do not know, such as a grappler in the dark. Indexing by
    that id gives a `stand_in`, though the table neither lists nor contains it.
    """
    return cast("dict[str, T]", RedactedTable(source, keeps, row or source.__getitem__, stand_in))


def copied(value: T) -> T:
    """A copy that may be changed. A table's rows, and a lazy record's fields, are copied only as they are read."""
    if type(value) in SCALARS:
        return value
    if isinstance(value, LazyRecord):
        return cast(T, lazy_record(cast(Any, value.__class__), lambda name: copied(getattr(value, name))))
    if isinstance(value, RedactedTable):
        return cast(T, redacted(value, bool, lambda key: copied(value[key]), value.stand_in))
    return cast(T, pickle.loads(pickle.dumps(value)))  # It is several times faster than deepcopy.
