"""One SQLite file for each campaign.

The live file is never opened by file I/O: closing it would drop SQLite's locks for the whole process.
Where eventsourcing documents no way to do something, a comment says so and tests/store/test_eventsourcing.py holds
what is assumed.
"""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self, cast

from eventsourcing.persistence import PersistenceError, Tracking
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteCursor, SQLiteTrackingRecorder

from ledger.advice import TO_FILL, advise, suggest
from ledger.confinement import is_confined
from ledger.errors import NoRoom, StoreError, Unreadable
from ledger.release import FORMAT
from ledger.spans import Location, say
from ledger.store.base import (
    CACHE_LOCK_MS,
    STREAM,
    Row,
    Store,
    check_format,
    locked,
    missing,
    overtaken,
    pages,
    taken,
)
from ledger.store.disk import check_file_name, file_uri, new_draft, stamp, sync_to_disk
from ledger.store.sql import AMENDMENTS_INDEX, READ_MODELS_INDEX, Cursor, SqlStore
from ledger.store.sqlite_connection import Datastore, SharedFile

APPLICATION_ID = int.from_bytes(b"KRMA")
# Releases before 1.2.0 keep an index of their own, which they make again if it is missing.
_READ_MODEL_TABLES = ("cache_read_models", "cache_contents", "tracking", "cache_index")
_READ_MODELS = (
    "CREATE TABLE cache_read_models "
    "(model TEXT, key TEXT, upto INTEGER, size INTEGER, data BLOB, PRIMARY KEY (model, key, upto))"
)
_CONTENTS = (
    "CREATE TABLE cache_contents "
    "(model TEXT, key TEXT, upto INTEGER, size INTEGER, checksum BLOB, PRIMARY KEY (model, key, upto)) WITHOUT ROWID"
)
_FORGET_CACHES = (
    "PRAGMA writable_schema = ON",
    f"DELETE FROM sqlite_master WHERE tbl_name IN {('cache_snapshots', *_READ_MODEL_TABLES)}",
    "PRAGMA writable_schema = RESET",
    "VACUUM",
)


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

    def __init__(self, datastore: Datastore, label: str) -> None:
        # Built directly, not by eventsourcing's factory, so no environment variable can redirect it.
        self.datastore = datastore
        self.recorder = SQLiteApplicationRecorder(datastore)
        self.tracking = _Checkpoints(datastore)
        self.label = label
        self._no_room: NoRoom | None = None

    @classmethod
    def open(cls, path: Path) -> Self:
        if not os.path.isfile(path):  # noqa: PTH113 (it never raises)
            raise missing(str(path))
        file = SharedFile(path.resolve(), str(path))
        store = cls(file, str(path))
        try:
            application, version = store._marks()
        except NoRoom as error:
            # A file from before 1.2.0 is read through side files, for which a full disk has no room.
            if any((side := stamp(f"{file.path}{end}")) and side.size for end in ("-wal", "-journal")):
                raise
            file.frozen, store._no_room = True, error
            application, version = store._marks()
        if application != APPLICATION_ID:
            raise store._foreign()
        check_format(store.label, version)
        # A view or a trigger is a program, and one in an upload could run for ever.
        if is_confined() and store.query(
            "SELECT 1 FROM sqlite_master WHERE lower(type) IN ('view', 'trigger')"
        ):
            raise StoreError(
                say(Location(store.label), " holds views or triggers that another program added."),
                "Make a backup of it with karmaledger, and send that.",
            )
        return store

    @classmethod
    def scratch(cls) -> Self:
        """A private database that spills to disk when large and vanishes with the process."""
        store = cls(Datastore("file:"), "The temporary folder")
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
        draft = new_draft(path)
        try:
            with closing(cls(Datastore(file_uri(draft)), str(path))) as store:
                store._create_tables()
                fill(store)
            _move_into_place(draft, path)
        except OSError as error:
            cls.check_vacant(path)
            raise StoreError(
                say("Cannot create ", Location(path), f": {error.strerror}."), "Choose another name or place."
            ) from None
        finally:
            with suppress(OSError):
                draft.unlink()

    def connected(self) -> AbstractContextManager[None]:
        return self.datastore.kept()

    def check_in_place(self) -> None:
        self.datastore.check_in_place()

    @contextmanager
    def transaction(self) -> Iterator[Cursor]:
        self.check_in_place()
        with self.failures(), self.datastore.transaction(commit=True) as cursor:
            cursor.execute(f"PRAGMA busy_timeout = {CACHE_LOCK_MS}")
            yield cursor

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
        for statement in (_READ_MODELS, READ_MODELS_INDEX, _CONTENTS, *self.tracking.create_table_statements):
            cursor.execute(statement)

    def clear_caches(self) -> None:
        try:
            self._reset_caches()
        except Unreadable:
            # A table with a broken page cannot be dropped. Forget it, and VACUUM leaves its pages behind.
            with self.failures(), self.datastore.get_connection(commit=True) as connection:
                for statement in _FORGET_CACHES:
                    connection.cursor().execute(statement)
            self._reset_caches()

    def check(self) -> None:
        # The amendments index decides what is struck, so it has to agree with the table.
        if (finding := self.query("PRAGMA integrity_check(stored_events)")[0][0]) != "ok":
            raise self._explain(sqlite3.DatabaseError(finding))

    def close(self) -> None:
        self.datastore.close()

    def _reset_caches(self) -> None:
        with self.transaction() as cursor:
            cursor.execute("DROP TABLE IF EXISTS cache_snapshots")
            cursor.execute(self.snapshots_table)
            self.reset_read_models(cursor)

    def _marks(self) -> list[int]:
        """The file's application id and format."""
        with self.connected():
            return [self.query(f"PRAGMA {mark}")[0][0] for mark in ("application_id", "user_version")]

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
