"""One SQLite file for each campaign.

The live file is never opened by file I/O: closing it would drop SQLite's locks for the whole process.
Where eventsourcing documents no way to do something, a comment says so and tests/store/test_eventsourcing.py holds
what is assumed.
"""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self, cast

from eventsourcing.persistence import PersistenceError, Tracking
from eventsourcing.sqlite import (
    SQLiteApplicationRecorder,
    SQLiteConnection,
    SQLiteConnectionPool,
    SQLiteCursor,
    SQLiteDatastore,
    SQLiteTrackingRecorder,
)

from ledger.advice import TO_FILL, advise, suggest
from ledger.errors import NoRoom, StoreError, Unreadable
from ledger.release import FORMAT
from ledger.spans import Location, say
from ledger.store.base import (
    CACHE_LOCK_MS,
    LOCK_SECONDS,
    STREAM,
    Row,
    Store,
    check_format,
    locked,
    missing,
    overtaken,
    pages,
    replaced,
    taken,
)
from ledger.store.disk import check_file_name, file_uri, sync_to_disk
from ledger.store.sql import AMENDMENTS_INDEX, READ_MODELS_INDEX, Cursor, SqlStore

APPLICATION_ID = int.from_bytes(b"KRMA")
# Releases before 1.2.0 keep an index of their own, which they make again if it is missing.
_READ_MODEL_TABLES = ("cache_read_models", "tracking", "cache_index")
_READ_MODELS = (
    "CREATE TABLE cache_read_models "
    "(model TEXT, key TEXT, upto INTEGER, size INTEGER, data BLOB, PRIMARY KEY (model, key, upto))"
)
_FORGET_CACHES = f"""
    PRAGMA writable_schema = ON;
    DELETE FROM sqlite_master WHERE tbl_name IN {("cache_snapshots", *_READ_MODEL_TABLES)};
    PRAGMA writable_schema = RESET;
    VACUUM;
"""
# On macOS a plain sync stops at the drive's cache. Readers need these too: the last to close checkpoints.
_FULL_SYNC = ("PRAGMA fullfsync = ON", "PRAGMA checkpoint_fullfsync = ON")


class _Pool(SQLiteConnectionPool):
    """Keeps a connection only while it is asked to, so that between commands the file alone is the whole campaign."""

    def __init__(self, uri: str, held: bool) -> None:
        super().__init__(db_name=uri, lock_timeout=LOCK_SECONDS, pool_size=int(held))

    @contextmanager
    def keeping_one(self) -> Iterator[None]:
        before, self.pool_size = self.pool_size, 1
        try:
            yield
        finally:
            self.pool_size = before
            if not before and self.num_in_pool:
                self.put_connection(self.get_connection())  # One that returns to a full pool is closed.

    def _create_connection(self) -> SQLiteConnection:
        # The library has no hook for setting up a connection, so the method that makes one is extended.
        connection = super()._create_connection()
        try:
            # Apple's build of SQLite does not sync a write-ahead log at each commit unless it is told to.
            for pragma in (*_FULL_SYNC, "PRAGMA synchronous = FULL"):
                connection.cursor().execute(pragma)
        except sqlite3.Error:
            connection.close()
            raise
        return connection


class _Checkpoints(SQLiteTrackingRecorder):
    """As in the library's own materialized views, the position is recorded in the transaction of the rows."""

    def insert_within(self, cursor: SQLiteCursor, tracking: Tracking) -> None:
        self._insert_tracking(cursor, tracking)


class SQLiteStore(SqlStore):
    recorder: SQLiteApplicationRecorder
    tracking: _Checkpoints
    snapshots_table = (
        "CREATE TABLE IF NOT EXISTS cache_snapshots "
        "(number INTEGER PRIMARY KEY, hash TEXT, fold TEXT, state BLOB)"
    )

    def __init__(self, uri: str, label: str, held: bool = False) -> None:
        """If `held`, one connection stays open until `close`."""
        # Built directly, not by eventsourcing's factory, so no environment variable can redirect it.
        self.datastore = SQLiteDatastore(uri, originator_id_type="text")
        self.datastore.pool = self._pool = _Pool(uri, held)
        self.recorder = SQLiteApplicationRecorder(self.datastore)
        self.tracking = _Checkpoints(self.datastore)
        self.label = label
        self._uri = uri
        self._no_room: NoRoom | None = None
        self._path: Path | None = None
        # Which file had the path when the connection that is being kept was made.
        self._file: tuple[int, int] | None = None

    @classmethod
    def open(cls, path: Path) -> Self:
        if not os.path.isfile(path):  # noqa: PTH113 (it never raises)
            raise missing(str(path))
        real = path.resolve()
        writable = os.access(real, os.W_OK) and os.access(real.parent, os.W_OK)
        store = cls(file_uri(real) + "?mode=rw", str(path))
        # SQLite cannot read a WAL database where it cannot make the side files, unless told that nothing changes.
        if not writable and _wal_is_empty(real):
            store = cls(file_uri(real) + "?immutable=1", str(path))
        try:
            application, version = store._marks()
        except NoRoom as error:
            if not _wal_is_empty(real):
                raise
            store, writable = cls(file_uri(real) + "?immutable=1", str(path)), False
            store._no_room = error
            application, version = store._marks()
        # The library has no read-only option. This flag stops it from trying to change the journal mode.
        store.datastore.pool.is_journal_mode_wal = not writable
        if application != APPLICATION_ID:
            raise store._foreign()
        check_format(store.label, version)
        store._path = real
        return store

    @classmethod
    def scratch(cls) -> Self:
        """A private database that spills to disk when large and vanishes with the process."""
        store = cls("file:", "The temporary folder", held=True)
        store._create_tables()
        return store

    @staticmethod
    def check_vacant(path: Path) -> None:
        check_file_name(path)
        for file in (path, Path(f"{path}-wal")):
            if os.path.lexists(file):
                raise taken(str(file))
        if not os.path.isdir(path.parent):  # noqa: PTH112 (it never raises)
            raise StoreError(f"There is no folder {path.parent}.", "Create it, or choose another place.")

    @classmethod
    def create(cls, path: Path, fill: Callable[[Store], object]) -> None:
        cls.check_vacant(path)
        draft = path.resolve().with_name(f".karmaledger-{os.urandom(6).hex()}.tmp")
        try:
            with closing(cls(file_uri(draft) + "?mode=rwc", str(path), held=True)) as store:
                store._create_tables()
                fill(store)
                store._empty_wal()
            _move_into_place(draft, path)
        except OSError as error:
            cls.check_vacant(path)
            raise StoreError(
                say("Cannot create ", Location(path), f": {error.strerror}."), "Choose another name or place."
            ) from None
        finally:
            for suffix in ("", "-wal", "-shm"):
                with suppress(OSError):
                    Path(f"{draft}{suffix}").unlink()

    @contextmanager
    def connected(self) -> Iterator[None]:
        outer = self._file
        self._file = outer or (_identity(self._path) if self._path else None)
        try:
            with self._pool.keeping_one():
                yield
        finally:
            self._file = outer

    def check_in_place(self) -> None:
        # A write would go to the file that lost the name, by way of a write-ahead log that the new file would adopt.
        if self._path and self._file and _identity(self._path) != self._file:
            raise replaced(self.label)
        # A file that was copied over keeps its identity, and SQLite would go on reading the pages it has cached.
        self.query("PRAGMA shrink_memory")

    @contextmanager
    def transaction(self) -> Iterator[Cursor]:
        self.check_in_place()
        with self.failures(), self.datastore.transaction(commit=True) as cursor:
            cursor.execute(f"PRAGMA busy_timeout = {CACHE_LOCK_MS}")
            try:
                yield cursor
            finally:
                cursor.execute(f"PRAGMA busy_timeout = {int(LOCK_SECONDS * 1000)}")

    def query(self, sql: str, *values: object) -> Sequence[Sequence[Any]]:
        # One statement is a transaction of its own, so it is spared a BEGIN and a ROLLBACK.
        with self.failures(), self.datastore.get_connection(commit=False) as held, held.cursor() as cursor:
            cursor.row_factory = None  # Plain tuples are quicker to make and to read.
            return cursor.execute(sql, values).fetchall()

    def append(self, rows: Iterable[Row]) -> None:
        # `insert_events` commits each call and needs all its rows in memory, so its statement is run directly.
        with self.failures(), self.datastore.transaction(commit=True) as cursor:
            for page in pages(rows):
                cursor.executemany(self.recorder.insert_events_statement, [(STREAM, *row) for row in page])

    def track(self, cursor: Cursor, tracking: Tracking) -> None:
        self.tracking.insert_within(cast("SQLiteCursor", cursor), tracking)

    def reset_read_models(self, cursor: Cursor) -> None:
        for table in _READ_MODEL_TABLES:
            cursor.execute(f"DROP TABLE IF EXISTS {table}")
        for statement in (_READ_MODELS, READ_MODELS_INDEX, *self.tracking.create_table_statements):
            cursor.execute(statement)

    def clear_caches(self) -> None:
        try:
            self._reset_caches()
        except Unreadable:
            # A table with a broken page cannot be dropped. Forget it, and VACUUM leaves its pages behind.
            with self._own_connection(LOCK_SECONDS) as raw:
                raw.executescript(_FORGET_CACHES)
            self._reset_caches()

    def check(self) -> None:
        # The amendments index decides what is struck, so it has to agree with the table.
        if (finding := self.query("PRAGMA integrity_check(stored_events)")[0][0]) != "ok":
            raise self._explain(sqlite3.DatabaseError(finding))

    def close(self) -> None:
        self.datastore.close()

    @contextmanager
    def _own_connection(self, timeout: float) -> Iterator[sqlite3.Connection]:
        with self.failures(), closing(sqlite3.connect(self._uri, uri=True, timeout=timeout)) as connection:
            for pragma in _FULL_SYNC:
                connection.execute(pragma)
            yield connection

    def _reset_caches(self) -> None:
        with self.transaction() as cursor:
            cursor.execute("DROP TABLE IF EXISTS cache_snapshots")
            cursor.execute(self.snapshots_table)
            self.reset_read_models(cursor)

    def _marks(self) -> list[int]:
        """The file's application id and format."""
        # On a connection of its own, because the library's would turn a foreign database to WAL.
        with self._own_connection(30) as probe:
            return [
                probe.execute(f"PRAGMA {mark}").fetchone()[0] for mark in ("application_id", "user_version")
            ]

    def _create_tables(self) -> None:
        marks = (f"PRAGMA application_id = {APPLICATION_ID}", f"PRAGMA user_version = {FORMAT}")
        # Not the recorder's `create_table`, which would commit before the file is marked as a campaign.
        with self.transaction() as cursor:
            for statement in (
                *self.recorder.create_table_statements,
                AMENDMENTS_INDEX,
                self.snapshots_table,
                *marks,
            ):
                cursor.execute(statement)
            self.reset_read_models(cursor)

    def _empty_wal(self) -> None:
        # Closing would do it too, but would not say if the disk was full.
        with self.failures(), self.datastore.get_connection(commit=True) as connection:
            connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _foreign(self, kind: type[StoreError] = StoreError) -> StoreError:
        return kind(
            say(Location(self.label), " is not a karmaledger campaign."),
            advise("Name the right file, or start one", suggest("init", name=TO_FILL)),
        )

    @contextmanager
    def failures(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, PersistenceError, UnicodeDecodeError) as error:
            raise self._explain(error.__cause__ or error) from error

    def _explain(self, error: BaseException) -> StoreError:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_CONSTRAINT:
                return overtaken()
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED | sqlite3.SQLITE_PROTOCOL:
                return locked(self.label)
            case sqlite3.SQLITE_NOTADB:
                return self._foreign(Unreadable)  # It may be a campaign whose header was lost.
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                advice = "Nothing was stored. If the disk is full, free some space and try again."
                return NoRoom(say(Location(self.label), f" could not be read or written: {error}."), advice)
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                advice = "Check the permissions of the file and its folder, or work on a copy elsewhere."
                return self._no_room or StoreError(
                    say(Location(self.label), " is read-only or cannot be opened."), advice
                )
            case sqlite3.SQLITE_ERROR:
                return StoreError(
                    say(Location(self.label), f" was altered by another program ({error})."),
                    "Go back to a backup.",
                )
        return Unreadable(
            say(Location(self.label), f" is damaged or cut short ({error})."),
            advise("Go back to a backup, or see what is intact", suggest("verify")),
        )


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_dev, found.st_ino


def _wal_is_empty(path: Path) -> bool:
    """Whether no entry is waiting in a write-ahead log."""
    try:
        return not Path(f"{path}-wal").stat().st_size
    except FileNotFoundError:
        return True


def _move_into_place(draft: Path, path: Path) -> None:
    """Gives the finished file its name, and fails if the name is taken."""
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
            sync_to_disk(folder)
        finally:
            os.close(folder)
