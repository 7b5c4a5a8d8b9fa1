"""One SQLite file for each campaign.

The live file is never opened by file I/O: closing it would drop SQLite's locks for the whole process.
"""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, Self
from uuid import UUID

from eventsourcing.persistence import PersistenceError, StoredEvent
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteDatastore

from ledger.errors import Conflict, StoreError, Unavailable
from ledger.release import FORMAT, RELEASE
from ledger.store.base import PAGE, Store
from ledger.store.sql import AMENDMENTS_INDEX, Cursor, SqlStore

APPLICATION_ID = int.from_bytes(b"KRMA")
LOCK_SECONDS = 5


class SQLiteStore(SqlStore, SQLiteApplicationRecorder):
    cache_tables = (
        "CREATE TABLE IF NOT EXISTS cache_snapshots (number INTEGER PRIMARY KEY, hash TEXT, fold TEXT, state BLOB)",
        "CREATE TABLE IF NOT EXISTS cache_index (tag TEXT, number INTEGER, PRIMARY KEY (tag, number)) WITHOUT ROWID",
    )

    def __init__(self, uri: str, label: str, held: bool = False) -> None:
        # Built directly, not by eventsourcing's factory, so no environment variable can redirect it.
        datastore = SQLiteDatastore(
            uri, lock_timeout=LOCK_SECONDS, pool_size=int(held), originator_id_type="text"
        )
        SQLiteApplicationRecorder.__init__(self, datastore)
        self.label = label

    @classmethod
    def open(cls, path: Path) -> Self:
        if not os.path.isfile(path):  # noqa: PTH113 (it never raises)
            raise StoreError(
                f"There is no campaign at {path}.\nCheck the path, or start one with `karmaledger init`."
            )
        real = path.resolve()
        writable = os.access(real, os.W_OK) and os.access(real.parent, os.W_OK)
        # SQLite cannot read a WAL database where it cannot make the side files, unless told that nothing changes.
        frozen = not writable and not Path(f"{real}-wal").exists()
        uri = real.as_uri() + ("?immutable=1" if frozen else "?mode=rw")
        store = cls(uri, str(path))
        store.datastore.pool.is_journal_mode_wal = not writable
        # On a connection of its own, because the library's would turn a foreign database to WAL.
        with store._failures(), closing(sqlite3.connect(uri, uri=True, timeout=30)) as probe:
            application = probe.execute("PRAGMA application_id").fetchone()[0]
            version = probe.execute("PRAGMA user_version").fetchone()[0]
        if application != APPLICATION_ID:
            raise store._foreign()
        if version > FORMAT:
            raise StoreError(
                f"{path} has format {version}, which is newer than karmaledger {RELEASE} can read.\n"
                "Upgrade karmaledger to open it."
            )
        return store

    @classmethod
    def scratch(cls) -> Self:
        """A private database that spills to disk when large and vanishes with the process."""
        store = cls("file:", "The temporary folder", held=True)
        store._create_tables()
        return store

    @staticmethod
    def check_vacant(path: Path) -> None:
        for taken in (path, Path(f"{path}-wal")):
            if os.path.lexists(taken):
                raise StoreError(f"{taken} already exists, and is never overwritten. Choose another name.")
        if not os.path.isdir(path.parent):  # noqa: PTH112 (it never raises)
            raise StoreError(f"There is no folder {path.parent}. Create it, or choose another place.")

    @classmethod
    def create(cls, path: Path, fill: Callable[[Store], object]) -> None:
        cls.check_vacant(path)
        draft = path.resolve().with_name(f".karmaledger-{os.urandom(6).hex()}.tmp")
        try:
            with closing(cls(draft.as_uri() + "?mode=rwc", str(path), held=True)) as store:
                store._create_tables()
                fill(store)
                store._checkpoint()
            _publish(draft, path)
        except OSError as error:
            cls.check_vacant(path)
            raise StoreError(
                f"Cannot create {path}: {error.strerror}. Choose another name or place."
            ) from None
        finally:
            for suffix in ("", "-wal", "-shm"):
                with suppress(OSError):
                    Path(f"{draft}{suffix}").unlink()

    @contextmanager
    def connected(self) -> Iterator[None]:
        # Between commands no connection stays open, so the file alone is the whole campaign and can be copied.
        pool = self.datastore.pool
        before, pool.pool_size = pool.pool_size, 1
        try:
            yield
        finally:
            pool.pool_size = before
            if not before and pool.num_in_pool:
                pool.put_connection(pool.get_connection())

    @contextmanager
    def cursor(self, commit: bool = False) -> Iterator[Cursor]:
        with self._failures(), self.datastore.transaction(commit=commit) as cursor:
            yield cursor

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        self.append(stored_events)

    def append(self, rows: Iterable[StoredEvent]) -> None:
        pending = iter(rows)
        with self._failures(), self.datastore.transaction(commit=True) as cursor:
            while page := list(islice(pending, PAGE)):
                self._insert_events(cursor, page)

    def select_events(self, originator_id: UUID | str, **span: Any) -> Sequence[StoredEvent]:
        with self._failures():
            return SQLiteApplicationRecorder.select_events(self, originator_id, **span)

    def check(self) -> list[str]:
        # The amendments index decides what is struck, so it has to agree with the table.
        return [row[0] for row in self.query("PRAGMA integrity_check(stored_events)")[:3] if row[0] != "ok"]

    def close(self) -> None:
        self.datastore.close()

    def _create_tables(self) -> None:
        marks = (f"PRAGMA application_id = {APPLICATION_ID}", f"PRAGMA user_version = {FORMAT}")
        with self.cursor(commit=True) as cursor:
            for statement in (*self.create_table_statements, AMENDMENTS_INDEX, *self.cache_tables, *marks):
                cursor.execute(statement)

    def _checkpoint(self) -> None:
        # Closing would do it too, but would not say if the disk was full.
        with self._failures(), self.datastore.get_connection(commit=True) as connection:
            connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _foreign(self) -> StoreError:
        return StoreError(
            f"{self.label} is not a karmaledger campaign.\nName the right file with -f, or start one with `init`."
        )

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, PersistenceError, UnicodeDecodeError) as error:
            raise self._explain(error.__cause__ or error) from error

    def _explain(self, error: BaseException) -> StoreError:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_CONSTRAINT:
                return Conflict(
                    "Someone else wrote to the campaign meanwhile. Nothing was stored: try again."
                )
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED | sqlite3.SQLITE_PROTOCOL:
                return Unavailable(
                    f"{self.label} is locked by another program. Let it finish, then try again."
                )
            case sqlite3.SQLITE_NOTADB:
                return self._foreign()
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                advice = "Nothing was stored. If the disk is full, free some space and try again."
                return StoreError(f"{self.label} could not be read or written: {error}.\n{advice}")
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                advice = "Check the permissions of the file and its folder, or work on a copy elsewhere."
                return StoreError(f"{self.label} is read-only or cannot be opened.\n{advice}")
        advice = "Run `karmaledger verify` to see what is intact, or go back to a backup."
        return StoreError(f"{self.label} is damaged or cut short ({error}).\n{advice}")


def _publish(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except FileExistsError:
        raise
    except OSError:
        # Memory sticks have no hard links: claim the name, then replace the claim.
        path.touch(exist_ok=False)
        draft.replace(path)
    # The new name survives a power cut only once its folder is synced, which Windows does not allow.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
