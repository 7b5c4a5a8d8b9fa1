"""Connections to SQLite, in place of eventsourcing's pool, which turns every file to a write-ahead log.

With a rollback journal the file alone is the whole campaign outside a commit. A reader then holds up a commit, so
every read is fetched whole before its connection is given back, and a connection that is kept holds no lock.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path
from threading import RLock

from eventsourcing.sqlite import SQLiteConnection, SQLiteDatastore

from ledger.store.base import LOCK_SECONDS, READ_SECONDS, replaced
from ledger.store.disk import file_uri, stamp
from ledger.store.sqlite_leftovers import ALONE, clear_leftovers, connect, connect_to

# On macOS a plain sync stops at the drive's cache. Deleting the journal is the commit, which only EXTRA syncs.
_DURABLE = "PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON; PRAGMA synchronous = EXTRA"


class Datastore(SQLiteDatastore):
    """A database that no other program uses, with one connection until it is closed."""

    def __init__(self, uri: str) -> None:
        self._raw: sqlite3.Connection | None = None
        self._connection: SQLiteConnection | None = None
        self._in_use = RLock()
        super().__init__(uri, originator_id_type="text")
        self.uri = uri

    @contextmanager
    def get_connection(self, *, commit: bool) -> Iterator[SQLiteConnection]:
        with self._in_use:
            yield self._open()

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Keeps one connection for a run of queries."""
        yield

    def check_in_place(self) -> None:
        """Raises if another file has taken the name since the connection was first kept."""

    def close(self) -> None:
        if self._raw:
            self._raw.close()
        self._raw = self._connection = None

    def _open(self) -> SQLiteConnection:
        if self._connection is None:
            self._raw = self._connect()
            self._raw.row_factory = sqlite3.Row  # As the library's recorders expect.
            self._connection = SQLiteConnection(self._raw, max_age=None)
        return self._connection

    def _connect(self) -> sqlite3.Connection:
        raw = connect_to(self.uri)
        # It is thrown away after a crash, so it needs no journal on the disk.
        raw.executescript(f"{_DURABLE}; PRAGMA journal_mode = MEMORY")
        return raw


class SharedFile(Datastore):
    """A campaign's file. It is open only while in use, because Windows lets nothing replace an open file."""

    def __init__(self, path: Path, label: str) -> None:
        super().__init__(file_uri(path))
        self.path, self.label = path, label
        # Whether it is read as it lies, which needs no file beside it and allows no write.
        self.frozen = False
        self._journal, self._log = f"{path}-journal", f"{path}-wal"
        self._keepers = 0
        self._identity: tuple[int, int] | None = None

    @contextmanager
    def kept(self) -> Iterator[None]:
        with self._in_use:
            if not self._keepers:
                self._identity = self._identify()
            self._keepers += 1
        try:
            yield
        finally:
            with self._in_use:
                self._keepers -= 1
                if not self._keepers:
                    self.close()

    def check_in_place(self) -> None:
        with self._in_use:
            self._check_identity()
            if self._raw:
                # A file that was copied over keeps its identity, and SQLite would trust the pages it has cached.
                self._raw.execute("PRAGMA shrink_memory")

    @contextmanager
    def get_connection(self, *, commit: bool) -> Iterator[SQLiteConnection]:
        with self._in_use, nullcontext() if commit else _turn_to_read(self.path):
            if _exists(self._journal) or _exists(self._log):
                # The file that lost the name would take what lies beside the new one for its own.
                self._check_identity()
                self.close()
            try:
                connection = self._open()
                with self._writing() if commit else nullcontext():
                    yield connection
            finally:
                # An open write-ahead log would keep a writer from converting the file.
                if not self._keepers or _exists(self._log):
                    self.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        raw = self._raw
        assert raw
        self._check_identity()
        raw.execute(f"PRAGMA busy_timeout = {int(LOCK_SECONDS * 1000)}")
        try:
            converted = _convert(raw)
            yield
            self._check_identity()  # It may have been replaced during a wait for the lock.
            if not converted:
                with suppress(sqlite3.Error):  # The entry is stored all the same.
                    raw.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            raw.rollback()  # A commit that gave up waiting would otherwise go on shutting readers out.
            raw.execute(f"PRAGMA busy_timeout = {READ_SECONDS * 1000}")

    def _connect(self) -> sqlite3.Connection:
        self._check_identity()
        alone = not clear_leftovers(self.path) or self.frozen or self._needs_a_log_it_cannot_have()
        raw = connect(self.path, ALONE if alone else "mode=rw")
        try:
            raw.executescript(_DURABLE)
        except sqlite3.Error:
            raw.close()
            raise
        return raw

    def _needs_a_log_it_cannot_have(self) -> bool:
        """Whether it is a read-only file of a release before 1.2.0, with no write-ahead log beside it."""
        if (os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)) or _exists(self._log):
            return False
        try:
            # Without locks, SQLite opens any file but one that is marked for a write-ahead log.
            with closing(connect(self.path, "mode=ro&nolock=1")) as probe:
                probe.execute("PRAGMA schema_version")
        except sqlite3.Error as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_CANTOPEN
        return False

    def _check_identity(self) -> None:
        if self._keepers and self._identify() != self._identity:
            raise replaced(self.label)

    def _identify(self) -> tuple[int, int] | None:
        return (found.device, found.inode) if (found := stamp(self.path)) else None


def _exists(name: str) -> bool:
    return os.access(name, os.F_OK)


@cache
def _turn_to_read(path: Path) -> RLock:
    """A process has one lock on a file. Threads whose reads overlapped would never let go of it for a writer."""
    return RLock()


def _convert(raw: sqlite3.Connection) -> bool:
    """Ends a file's use of a write-ahead log. False while another program, such as an older release, has that open."""
    try:
        raw.execute("PRAGMA journal_mode = DELETE").fetchall()
    except sqlite3.Error as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
