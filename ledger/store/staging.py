"""Entries held back until a whole script or import has succeeded."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from ledger.errors import StoreError
from ledger.store.base import Row, Snapshot, Store, Tag
from ledger.store.sqlite import SQLiteStore

MOST_WAITING = 256


class StagedStore(Store):
    """Reads as a store, frozen at entry `fork`, followed by what was staged. It writes only to scratch space."""

    def __init__(self, base: Store | None, fork: int = 0) -> None:
        self._scratch = SQLiteStore.scratch()
        # A transaction for each line would be a third of a script's time.
        self._waiting: dict[int, Row] = {}
        self.base = base or SQLiteStore.scratch()
        self.label = base.label if base else "The new campaign"
        self.fork = self._last = fork
        self._own_base = base is None
        # Whether the base's caches may be read, whether an index was staged, and the base's row that it extends.
        self._base_caches = True
        self._indexed = False
        self._extends: Tag | None = None

    @property
    def scratch(self) -> Store:
        self._flush()
        return self._scratch

    def commit(self, target: Store) -> None:
        """Raises `Conflict` if the head has moved."""
        if self._last == self.fork:
            return
        target.append(self.scratch.rows(self.fork, self._last))
        if self._indexed:
            with suppress(StoreError):
                target.save_caches(self._snapshots(), self.scratch.tags(self._last), self._extends)

    def last(self) -> int:
        return self._last

    def append(self, rows: Iterable[Row]) -> None:
        self.scratch.append(rows)
        self._last = max(self.fork, self.scratch.last())

    def add(self, row: Row) -> None:
        if len(self._waiting) >= MOST_WAITING:
            self._flush()
        self._last = row.number
        self._waiting[row.number] = row

    def select(self, after: int, upto: int, limit: int | None = None) -> list[Row]:
        parts = self._parts(after, upto)
        return [row for store, low, high in parts for row in store.select(low, high, limit)][:limit]

    def numbered(self, numbers: Sequence[int]) -> list[Row]:
        if all(number in self._waiting for number in numbers):
            return [self._waiting[number] for number in numbers]
        old = [number for number in numbers if number <= self.fork]
        return (self.base.numbered(old) if old else []) + self.scratch.numbered(numbers)

    def amendments(self, after: int, upto: int, limit: int) -> list[Row]:
        parts = self._parts(after, upto)
        return [row for store, low, high in parts for row in store.amendments(low, high, limit)][:limit]

    def snapshot(self, upto: int) -> Snapshot | None:
        found = self.scratch.snapshot(upto)
        if (found is None or found.number < self.fork) and self._base_caches:
            return self.base.snapshot(min(upto, self.fork)) or found
        return found

    def snapshots(self, after: int, upto: int, limit: int) -> list[Snapshot]:
        old = self.base.snapshots(after, min(upto, self.fork), limit) if self._base_caches else []
        found = {it.number: it for it in [*self.scratch.snapshots(after, upto, limit), *old]}
        return [found[number] for number in sorted(found)[:limit]]

    def tagged(self, tag: str, after: int, upto: int, limit: int, newest_first: bool = False) -> list[int]:
        numbers = set(self.scratch.tagged(tag, after, upto, limit, newest_first))
        if self._base_index and after < self.fork:
            numbers.update(self.base.tagged(tag, after, min(upto, self.fork), limit, newest_first))
        return sorted(numbers, reverse=newest_first)[:limit]

    def last_tagged(self, lowest: str, highest: str, upto: int) -> int:
        old = self.base.last_tagged(lowest, highest, min(upto, self.fork)) if self._base_index else 0
        return max(old, self.scratch.last_tagged(lowest, highest, upto))

    def tags(self, upto: int) -> Iterator[Tag]:
        if not self._base_index:
            return self.scratch.tags(upto)
        shared = self._extends[1] if self._extends else self.fork
        return chain(
            self.base.tags(min(upto, shared)), (row for row in self.scratch.tags(upto) if row[1] > shared)
        )

    def save_caches(self, snapshots: Iterable[Snapshot], tags: Iterable[Tag], extends: Tag | None) -> None:
        if self._indexed and extends:
            self.scratch.save_caches(snapshots, tags, extends)
        else:
            self.scratch.save_caches(snapshots, chain(tags, [extends] if extends else []), None)
            self._indexed, self._extends = True, extends

    def clear_caches(self) -> None:
        self.scratch.clear_caches()
        self._base_caches = self._indexed = False
        self._extends = None

    def close(self) -> None:
        self._scratch.close()
        if self._own_base:
            self.base.close()

    @property
    def _base_index(self) -> bool:
        return self._base_caches and not (self._indexed and self._extends is None)

    def _flush(self) -> None:
        if self._waiting:
            self._scratch.append(self._waiting.values())
            self._waiting = {}

    def _parts(self, after: int, upto: int) -> list[tuple[Store, int, int]]:
        """The range, split between the base and what was staged."""
        parts = [(self.base, after, min(upto, self.fork)), (self.scratch, max(after, self.fork), upto)]
        return [part for part in parts if part[1] < part[2]]

    def _snapshots(self) -> Iterator[Snapshot]:
        upto = self._last
        while snapshot := self.scratch.snapshot(upto):
            yield snapshot
            upto = snapshot.number - 1
