"""The SQL that every store shares. Parameters are written `?`.

A recorder selects only ranges, so the other queries read its `stored_events` table directly.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from typing import Any, ClassVar, Protocol
from uuid import UUID

from eventsourcing.persistence import AggregateRecorder, StoredEvent, Tracking, TrackingRecorder

from ledger.errors import Conflict
from ledger.store.base import (
    AMENDMENT,
    PAGE,
    STREAM,
    VERSION,
    Advance,
    Garbled,
    Row,
    Segment,
    Snapshot,
    Store,
    T,
)

AMENDMENTS_INDEX = (
    "CREATE INDEX IF NOT EXISTS amendments ON stored_events (originator_id, topic, originator_version) "
    f"WHERE topic = '{AMENDMENT}'"
)
_ROWS = f"SELECT originator_version, topic, state FROM stored_events WHERE originator_id = '{STREAM}'"
_SNAPSHOTS = "SELECT number, hash, fold, state FROM cache_snapshots WHERE number > ? AND number <= ?"
# Every read model shares one table, so a new one needs neither a new table nor, on a server, a new right.
READ_MODELS_INDEX = "CREATE INDEX cache_runs ON cache_read_models (upto)"
_SEGMENTS = "SELECT model, key, upto, size, data FROM cache_read_models"
# A lost segment has no checksum left to fail, so `cache_contents` lists every segment a second time.
_LIST = """
    INSERT INTO cache_contents SELECT model, key, upto, size, substr(data, 1, 4) FROM cache_read_models
    WHERE upto > ? ON CONFLICT DO NOTHING
"""
_UNLIST = """
    DELETE FROM cache_contents
    WHERE (model, key, upto) IN (SELECT model, key, upto FROM cache_read_models WHERE upto > ?)
"""
_OF_KEY = """
    (SELECT * FROM {table} WHERE model = ? AND key = ? AND upto > ?
    AND upto <= COALESCE((SELECT MIN(upto) FROM {table} WHERE model = ? AND key = ? AND upto >= ?), ?)
    ORDER BY upto {order} LIMIT ?) AS found
"""
# `Row._make`, without a call in Python for each row.
_as_row: Callable[[Sequence[Any]], Row] = partial(tuple.__new__, Row)


@cache
def _segments_and_listings(order: str) -> str:
    """One statement, so that no writer comes between the two tables. A listing has no data."""
    stored, listed = (
        _OF_KEY.format(table=table, order=order) for table in ("cache_read_models", "cache_contents")
    )
    return (
        f"SELECT upto, size, substr(data, 1, 4), data FROM {stored} "
        f"UNION ALL SELECT upto, size, checksum, NULL FROM {listed}"
    )


class Cursor(Protocol):
    def execute(self, sql: str, values: Sequence[Any] = ..., /) -> object: ...
    def executemany(self, sql: str, rows: Iterable[Sequence[Any]], /) -> object: ...
    def fetchall(self) -> Sequence[Sequence[Any]]: ...


class SqlStore(Store):
    recorder: AggregateRecorder
    tracking: TrackingRecorder
    # Makes the table of snapshots if it is missing.
    snapshots_table: ClassVar[str]

    @abstractmethod
    def transaction(self) -> AbstractContextManager[Cursor]:
        """Only caches are written through it, so it should not wait long for a lock."""

    @abstractmethod
    def reset_read_models(self, cursor: Cursor) -> None:
        """Leave their tables and the checkpoint's empty and in the right shape, whatever they were."""

    @abstractmethod
    def track(self, cursor: Cursor, tracking: Tracking) -> None:
        """Move the checkpoint forward, inside the cursor's transaction."""

    @abstractmethod
    def query(self, sql: str, *values: object) -> Sequence[Sequence[Any]]: ...

    def failures(self) -> AbstractContextManager[None]:
        """Turns the driver's errors into ours, unless the connection does."""
        return nullcontext()

    def reading(self, read: Callable[[], T]) -> T:
        """Runs a recorder's read."""
        with self.failures():
            return read()

    def last(self) -> int:
        sql = f"SELECT MAX(originator_version) FROM stored_events WHERE originator_id = '{STREAM}'"
        number = self.query(sql)[0][0]
        return number if isinstance(number, int) else 0

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        with self.failures():
            self.recorder.insert_events(stored_events)

    def select_events(self, originator_id: UUID | str, **bounds: Any) -> Sequence[StoredEvent]:
        return self.reading(lambda: self.recorder.select_events(originator_id, **bounds))

    def rows(self, after: int, upto: int, amending: bool = False) -> Iterator[Row]:
        topic = f"topic = '{AMENDMENT}' AND " if amending else ""
        where = f"{topic}originator_version > ? AND originator_version <= ? ORDER BY originator_version"
        while after < upto:
            yield from (page := self._rows(f"{where} LIMIT {PAGE}", after, upto))
            after = page[-1].number if len(page) == PAGE else upto

    def numbered(self, numbers: Sequence[int]) -> list[Row]:
        return self._rows(f"originator_version IN ({','.join(map(str, map(int, numbers)))})")

    def snapshots(self, after: int, upto: int, newest_first: bool = False) -> Iterator[Snapshot]:
        sql = f"{_SNAPSHOTS} ORDER BY number {'DESC' if newest_first else 'ASC'} LIMIT 1"
        while after < upto and (found := self.query(sql, after, upto)):
            yield (snapshot := Snapshot(*found[0]))
            after, upto = (after, snapshot.number - 1) if newest_first else (snapshot.number, upto)

    def checkpoint(self) -> int:
        number = self.reading(lambda: self.tracking.max_tracking_id(VERSION))
        return number if isinstance(number, int) else 0

    def segments(
        self, model: str, key: str, after: int, upto: int, limit: int, newest_first: bool = False
    ) -> list[Segment]:
        sql = _segments_and_listings("DESC" if newest_first else "ASC")
        rows = self.query(sql, *(model, key, after, model, key, upto, upto, limit) * 2)
        stored = {(end, size, checksum): data for end, size, checksum, data in rows if data is not None}
        listed = {(end, size, checksum) for end, size, checksum, data in rows if data is None}
        if stored.keys() != listed or not all(type(end) is int is type(size) for end, size, _ in listed):
            raise Garbled
        found = (Segment(model, key, end, size, data) for (end, size, _), data in stored.items())
        return sorted(found, reverse=newest_first)

    def all_segments(self, after: int, upto: int) -> list[Segment]:
        return list(map(Segment._make, self.query(f"{_SEGMENTS} WHERE upto > ? AND upto <= ?", after, upto)))

    def save_caches(self, snapshots: Iterable[Snapshot], advance: Advance | None) -> None:
        with self.transaction() as cursor:
            cursor.execute(self.snapshots_table)
            cursor.executemany(
                "INSERT INTO cache_snapshots VALUES (?, ?, ?, ?) ON CONFLICT (number) "
                "DO UPDATE SET hash = excluded.hash, fold = excluded.fold, state = excluded.state",
                snapshots,
            )
            if advance is None:
                return
            if advance.since:
                cursor.execute(_UNLIST, [advance.kept])
                cursor.execute("DELETE FROM cache_read_models WHERE upto > ?", [advance.kept])
                cursor.execute("SELECT notification_id FROM tracking WHERE application_name = ?", [VERSION])
                if [row[0] for row in cursor.fetchall()] != [advance.since]:
                    raise Conflict("The read models were changed meanwhile.")
            else:
                self.reset_read_models(cursor)
            cursor.executemany("INSERT INTO cache_read_models VALUES (?, ?, ?, ?, ?)", advance.segments)
            cursor.execute(_LIST, [advance.kept if advance.since else 0])
            self.track(cursor, Tracking(VERSION, advance.upto))

    def _rows(self, where: str, *values: object) -> list[Row]:
        return list(map(_as_row, self.query(f"{_ROWS} AND {where}", *values)))
