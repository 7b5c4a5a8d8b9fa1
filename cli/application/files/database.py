"""Where a host's register and the bots' records are kept.

Their SQL is plain enough for SQLite and PostgreSQL, with `?` for a parameter.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from threading import RLock
from typing import Any, Protocol

from ledger.errors import StoreError

LOCK_SECONDS = 10


class Sql(Protocol):
    def __call__(self, statement: str, /, *values: object) -> list[tuple[Any, ...]]:
        """Runs one statement, and returns any rows."""


class Database(Protocol):
    """Any thread may use it. A failure is a `StoreError`."""

    def query(self, statement: str, /, *values: object) -> list[tuple[Any, ...]]:
        """One statement, by itself."""

    def transaction(self) -> AbstractContextManager[Sql]:
        """Stored whole or not at all. Transactions take turns, also between processes."""

    def announce(self) -> None:
        """Tells the other processes of a change, when the transaction under way is stored."""

    def follow(self, changed: Callable[[], None]) -> None:
        """It is called, in another thread, after each announcement, and whenever one may have been missed."""

    def close(self) -> None: ...


class SQLiteDatabase:
    """One process serves from it, so there is nobody to tell of a change."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = RLock()
        with self._explained():
            path.touch(0o600)
            self._connection = sqlite3.connect(
                path, LOCK_SECONDS, isolation_level=None, check_same_thread=False
            )
        self.query("PRAGMA foreign_keys = ON")
        self.query("PRAGMA secure_delete = ON")  # Its rows quote campaigns, which may be deleted.

    def query(self, statement: str, /, *values: object) -> list[tuple[Any, ...]]:
        with self._lock, self._explained():
            return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[Sql]:
        with self._lock:
            self.query("BEGIN IMMEDIATE")
            try:
                yield self.query
                self.query("COMMIT")
            finally:
                with self._explained():
                    self._connection.rollback()

    def announce(self) -> None:
        pass

    def follow(self, changed: Callable[[], None]) -> None:
        pass

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise StoreError(
                f"The register {self._path} cannot be used: {getattr(error, 'strerror', error)}.",
                "Check that this user may write there, and that the disk has room.",
            ) from None
