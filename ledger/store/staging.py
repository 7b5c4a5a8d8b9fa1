"""Entries held back until a whole script or import has succeeded."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from heapq import merge
from itertools import chain, groupby
from operator import attrgetter
from typing import Any
from uuid import UUID

from eventsourcing.persistence import StoredEvent

from ledger.errors import StoreError
from ledger.store.base import PAGE, Advance, Row, Segment, Snapshot, Store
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
        self._base_caches = True
        # The base's checkpoint when read models were first staged, and the entry up to which its own still hold.
        self._since: int | None = None
        self._kept = fork

    @property
    def scratch(self) -> Store:
        self._flush()
        return self._scratch

    def commit(self, target: Store) -> None:
        """Raises `Conflict` if the head has moved."""
        if self._last == self.fork:
            return
        target.append(self.scratch.rows(self.fork, self._last))
        if self._since is not None:
            advance = Advance(self._since, self._kept, self.scratch.checkpoint(), self._segments())
            with suppress(StoreError):
                target.save_caches(self._scratch.snapshots(0, self._last), advance)

    def last(self) -> int:
        return self._last

    def append(self, rows: Iterable[Row]) -> None:
        self.scratch.append(rows)
        self._last = max(self.fork, self.scratch.last())

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        if len(self._waiting) >= MOST_WAITING:
            self._flush()
        for event in stored_events:
            self._last = event.originator_version
            self._waiting[self._last] = Row(self._last, event.topic, event.state)

    def select_events(self, originator_id: UUID | str, **bounds: Any) -> list[StoredEvent]:
        return [StoredEvent(originator_id, *row) for row in self.rows(bounds["gt"], bounds["lte"])]

    def rows(self, after: int, upto: int, amending: bool = False) -> Iterator[Row]:
        if after + 1 in self._waiting and not amending:
            return iter([self._waiting[number] for number in range(after + 1, min(upto, self._last) + 1)])
        old = self.base.rows(after, min(upto, self.fork), amending)
        return chain(old, self.scratch.rows(max(after, self.fork), upto, amending))

    def numbered(self, numbers: Sequence[int]) -> list[Row]:
        if all(map(self._waiting.__contains__, numbers)):
            return [self._waiting[number] for number in numbers]
        old = [number for number in numbers if number <= self.fork]
        return (self.base.numbered(old) if old else []) + self.scratch.numbered(numbers)

    def snapshots(self, after: int, upto: int, newest_first: bool = False) -> Iterator[Snapshot]:
        old = self.base.snapshots(after, min(upto, self.fork), newest_first) if self._base_caches else ()
        staged, number = self._scratch.snapshots, attrgetter("number")
        if newest_first:
            # The base's may be unreadable, so they are not asked for while a later one is staged.
            edge = self.fork - 1
            return chain(staged(max(after, edge), upto, True), old, staged(after, min(upto, edge), True))
        return (next(same) for _, same in groupby(merge(old, staged(after, upto), key=number), number))

    def checkpoint(self) -> int:
        if self._since is None:
            return self.base.checkpoint() if self._base_caches else 0
        return self._scratch.checkpoint() if not self._since or self.base.checkpoint() == self._since else 0

    def segments(
        self, model: str, key: str, after: int, upto: int, limit: int, newest_first: bool = False
    ) -> list[Segment]:
        found = self._scratch.segments(model, key, after, upto, limit, newest_first)
        if after < self._kept:
            # One more, because the latest may be of a run that was replaced here.
            old = self.base.segments(model, key, after, min(upto, self._kept), limit + 1, newest_first)
            found += (segment for segment in old if segment.upto <= self._kept)
        return sorted(found, key=attrgetter("upto"), reverse=newest_first)[:limit]

    def all_segments(self, after: int, upto: int) -> list[Segment]:
        old = self.base.all_segments(after, min(upto, self._kept)) if after < self._kept else []
        return old + self._scratch.all_segments(after, upto)

    def save_caches(self, snapshots: Iterable[Snapshot], advance: Advance | None) -> None:
        if advance is None:
            self._scratch.save_caches(snapshots, None)
            return
        first = self._since is None or not advance.since
        self._scratch.save_caches(snapshots, advance._replace(since=0) if first else advance)
        self._since = advance.since if first else self._since
        self._kept = min(self._kept, advance.kept)

    def clear_caches(self) -> None:
        self._scratch.clear_caches()
        self._base_caches, self._since, self._kept = False, None, 0

    def close(self) -> None:
        self._scratch.close()
        if self._own_base:
            self.base.close()

    def _flush(self) -> None:
        if self._waiting:
            self._scratch.append(self._waiting.values())
            self._waiting = {}

    def _segments(self) -> Iterator[Segment]:
        for after in range(self._kept, self._last, PAGE):
            yield from self._scratch.all_segments(after, after + PAGE)
