"""What a front end must remember about a campaign, where every process finds it."""

import time
from collections.abc import Callable, Mapping
from threading import Lock
from typing import Protocol

from cli.application.files.database import Database

_ONE = "owner = ? AND kind = ? AND name = ?"
_INSERT = "INSERT INTO records VALUES (?, ?, ?, ?, ?) ON CONFLICT (owner, kind, name) DO"


class Keeper(Protocol):
    """Bytes, by kind and name. Failures are `StoreError`s."""

    def get(self, kind: str, name: str = "") -> bytes | None: ...

    def put(self, kind: str, values: Mapping[str, bytes], most: int | None = None) -> None:
        """Only the latest `most` of the kind are kept."""


class Records(Keeper, Protocol):
    """One campaign's, or one person's. They are never part of a log."""

    def swap(self, kind: str, name: str, old: bytes | None, new: bytes | None) -> bool:
        """False if the record is no longer `old`. None stands for no record."""

    def drop(self, kind: str) -> None: ...

    def announce(self) -> None:
        """Has every process read again whatever it remembers of the register."""


class StoredRecords:
    """The rows of one owner, in a database's table of records."""

    def __init__(self, database: Database, owner: str, announce: Callable[[], None]) -> None:
        self._database = database
        self._query = database.query
        self._owner = owner
        self._announce = announce

    def get(self, kind: str, name: str = "") -> bytes | None:
        if not name.isprintable():  # It may come from an address, and PostgreSQL takes no NUL.
            return None
        rows = self._query(f"SELECT value FROM records WHERE {_ONE}", self._owner, kind, name)
        return bytes(rows[0][0]) if rows else None

    def put(self, kind: str, values: Mapping[str, bytes], most: int | None = None) -> None:
        with self._database.transaction() as sql:
            for name, value in values.items():
                sql(
                    f"{_INSERT} UPDATE SET value = excluded.value, kept = excluded.kept",
                    *(self._owner, kind, name, value, time.time_ns()),
                )
            if most:
                sql(
                    """DELETE FROM records WHERE owner = ? AND kind = ? AND kept <= (
                    SELECT kept FROM records WHERE owner = ? AND kind = ? ORDER BY kept DESC LIMIT 1 OFFSET ?)""",
                    *(self._owner, kind, self._owner, kind, most),
                )

    def swap(self, kind: str, name: str, old: bytes | None, new: bytes | None) -> bool:
        one = (self._owner, kind, name)
        if old is None:
            done = self._query(f"{_INSERT} NOTHING RETURNING 1", *one, new, time.time_ns())
        elif new is None:
            done = self._query(f"DELETE FROM records WHERE {_ONE} AND value = ? RETURNING 1", *one, old)
        else:
            done = self._query(
                f"UPDATE records SET value = ? WHERE {_ONE} AND value = ? RETURNING 1", new, *one, old
            )
        return bool(done)

    def drop(self, kind: str) -> None:
        self._query("DELETE FROM records WHERE owner = ? AND kind = ?", self._owner, kind)

    def announce(self) -> None:
        self._announce()


class InMemory:
    """The keeper of a process that works alone."""

    def __init__(self) -> None:
        self._kinds: dict[str, dict[str, bytes]] = {}
        self._lock = Lock()

    def get(self, kind: str, name: str = "") -> bytes | None:
        return self._kinds.get(kind, {}).get(name)

    def put(self, kind: str, values: Mapping[str, bytes], most: int | None = None) -> None:
        with self._lock:
            older = [pair for pair in self._kinds.get(kind, {}).items() if pair[0] not in values]
            self._kinds[kind] = dict([*older, *values.items()][-(most or 0) :])
