"""The SQL that every store shares. Parameters are written `?`.

A recorder selects only ranges, so the other queries read its `stored_events` table directly.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, ClassVar, Protocol

from eventsourcing.persistence import AggregateRecorder, StoredEvent

from ledger.errors import Conflict, Unreadable
from ledger.store.base import AMENDMENT, PAGE, PRIME, STREAM, Row, Snapshot, Store, Tag

AMENDMENTS_INDEX = (
    "CREATE INDEX IF NOT EXISTS amendments ON stored_events (originator_id, topic, originator_version) "
    f"WHERE topic = '{AMENDMENT}'"
)
_ROWS = f"SELECT originator_version, topic, state FROM stored_events WHERE originator_id = '{STREAM}'"
_SNAPSHOTS = "SELECT number, hash, fold, state FROM cache_snapshots WHERE number <= ?"
_INDEXED_ROWS = (
    "SELECT number, topic, state FROM cache_index "
    f"LEFT JOIN stored_events ON originator_id = '{STREAM}' AND originator_version = number"
)
_TAG_WEIGHTS = (
    f"SELECT tag, SUM(number * number % {PRIME} * number % {PRIME} + {PRIME}) FROM cache_index "
    f"WHERE tag > ? AND number > ? AND number <= ? GROUP BY tag ORDER BY tag LIMIT {PAGE}"
)
# Hops from tag to tag, where a plain range would read a row for every entry.
_LAST_TAGGED = """
    WITH RECURSIVE hops (tag) AS (
        SELECT (SELECT MIN(tag) FROM cache_index WHERE tag >= ?)
        UNION
        SELECT (SELECT MIN(tag) FROM cache_index WHERE tag > hops.tag) FROM hops WHERE hops.tag < ?
    )
    SELECT MAX((SELECT MAX(number) FROM cache_index WHERE tag = hops.tag AND number <= ?)) FROM hops WHERE tag <= ?
"""


class Cursor(Protocol):
    def execute(self, sql: str, values: Sequence[Any] = ..., /) -> object: ...
    def executemany(self, sql: str, rows: Iterable[Sequence[Any]], /) -> object: ...
    def fetchall(self) -> Sequence[Sequence[Any]]: ...


def as_stored_events(rows: Iterable[Row]) -> list[StoredEvent]:
    return [StoredEvent(STREAM, *row) for row in rows]


def _with_tag(newest_first: bool) -> str:
    direction = "DESC" if newest_first else "ASC"
    return f"WHERE tag = ? AND number > ? AND number <= ? ORDER BY number {direction} LIMIT ?"


class SqlStore(Store):
    recorder: AggregateRecorder
    # Statements that create cache_snapshots and cache_index where they are missing.
    cache_tables: ClassVar[tuple[str, ...]]
    cache_clearing: ClassVar[tuple[str, ...]]

    @abstractmethod
    def cursor(self, commit: bool = False) -> AbstractContextManager[Cursor]:
        """One transaction. Only caches are written through it, so it should not wait long for a lock."""

    def query(self, sql: str, *values: object) -> Sequence[Sequence[Any]]:
        with self.cursor() as cursor:
            cursor.execute(sql, values)
            return cursor.fetchall()

    def last(self) -> int:
        sql = f"SELECT MAX(originator_version) FROM stored_events WHERE originator_id = '{STREAM}'"
        number = self.query(sql)[0][0]
        return number if isinstance(number, int) else 0

    def select(self, after: int, upto: int, limit: int | None = None) -> list[Row]:
        events = self.recorder.select_events(STREAM, gt=after, lte=upto, limit=limit)
        return [Row(it.originator_version, it.topic, it.state) for it in events]

    def scan(self, after: int, upto: int, limit: int) -> Sequence[Sequence[Any]]:
        # The recorder makes an object of each row, which costs twice as much as fetching it.
        where = "originator_version > ? AND originator_version <= ?"
        return self.query(f"{_ROWS} AND {where} ORDER BY originator_version LIMIT ?", after, upto, limit)

    def numbered(self, numbers: Sequence[int]) -> list[Row]:
        return self._rows(f"originator_version IN ({','.join(str(int(number)) for number in numbers)})")

    def amendments(self, after: int, upto: int, limit: int) -> list[Row]:
        where = f"topic = '{AMENDMENT}' AND originator_version > ? AND originator_version <= ?"
        return self._rows(f"{where} ORDER BY originator_version LIMIT ?", after, upto, limit)

    def snapshot(self, upto: int) -> Snapshot | None:
        sql = f"{_SNAPSHOTS} ORDER BY number DESC LIMIT 1"
        return next((Snapshot(*row) for row in self.query(sql, upto)), None)

    def snapshots(self, after: int, upto: int, limit: int) -> list[Snapshot]:
        sql = f"{_SNAPSHOTS} AND number > ? ORDER BY number LIMIT ?"
        return [Snapshot(*row) for row in self.query(sql, upto, after, limit)]

    def tagged(self, tag: str, after: int, upto: int, limit: int, newest_first: bool = False) -> list[int]:
        sql = f"SELECT number FROM cache_index {_with_tag(newest_first)}"
        return [row[0] for row in self.query(sql, tag, after, upto, limit)]

    def tagged_rows(
        self, tag: str, after: int, upto: int, limit: int, newest_first: bool
    ) -> Sequence[Sequence[Any]]:
        return self.query(f"{_INDEXED_ROWS} {_with_tag(newest_first)}", tag, after, upto, limit)

    def used(self, tags: Sequence[str], upto: int) -> set[str]:
        sql = (
            f"SELECT DISTINCT tag FROM cache_index WHERE tag IN ({','.join('?' * len(tags))}) AND number <= ?"
        )
        return {row[0] for row in self.query(sql, *tags, upto)}

    def last_tagged(self, lowest: str, highest: str, upto: int) -> int:
        return self.query(_LAST_TAGGED, lowest, highest, upto, highest)[0][0] or 0

    def tags(self, upto: int) -> Iterator[Tag]:
        sql = "SELECT tag, number FROM cache_index WHERE (tag, number) > (?, ?) AND number <= ?"
        after: Sequence[Any] = ("", 0)
        while page := self.query(f"{sql} ORDER BY tag, number LIMIT 5000", *after, upto):
            yield from map(tuple, page)
            after = page[-1]

    def tag_weights(self, after: int, upto: int) -> Iterator[tuple[str, int]]:
        last = ""
        while page := self.query(_TAG_WEIGHTS, last, after, upto):
            yield from ((tag, int(total)) for tag, total in page)
            if page[-1][0] <= last:
                raise Unreadable("The index is out of order.")
            last = page[-1][0]

    def save_caches(self, snapshots: Iterable[Snapshot], tags: Iterable[Tag], extends: Tag | None) -> None:
        with self.cursor(commit=True) as cursor:
            for statement in self.cache_tables:
                cursor.execute(statement)
            cursor.executemany(
                "INSERT INTO cache_snapshots VALUES (?, ?, ?, ?) ON CONFLICT (number) "
                "DO UPDATE SET hash = excluded.hash, fold = excluded.fold, state = excluded.state",
                snapshots,
            )
            if extends is None:
                cursor.execute("DELETE FROM cache_index")
            else:
                cursor.execute("SELECT 1 FROM cache_index WHERE tag = ? AND number = ?", extends)
                if not cursor.fetchall():
                    raise Conflict("The caches were cleared meanwhile.")
            self.add_tags(cursor, tags)

    def add_tags(self, cursor: Cursor, tags: Iterable[Tag]) -> None:
        cursor.executemany("INSERT INTO cache_index VALUES (?, ?) ON CONFLICT DO NOTHING", tags)

    def clear_caches(self) -> None:
        with self.cursor(commit=True) as cursor:
            for statement in self.cache_clearing:
                cursor.execute(statement)

    def _rows(self, where: str, *values: object) -> list[Row]:
        return [Row(*row) for row in self.query(f"{_ROWS} AND {where}", *values)]
