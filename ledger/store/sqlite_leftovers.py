"""What a crash left beside a campaign's file: a journal, or the write-ahead log of a release before 1.2.0.

SQLite plays either into whatever file has the name, and a sync may have put another there since. Neither says which
file it belongs to, so that is told from the entries.
"""

import os
import sqlite3
import time
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path

from ledger.entry import envelope
from ledger.errors import Damaged
from ledger.store.base import READ_SECONDS
from ledger.store.disk import Stamp, file_uri, stamp
from ledger.store.mapper import as_bytes

# Reads the file as if nothing lay beside it, and takes no lock.
ALONE = "immutable=1"
_ENTRIES = "SELECT originator_version, state FROM stored_events ORDER BY originator_id, originator_version"
_LAST = (
    "SELECT originator_version, state FROM stored_events "
    "ORDER BY originator_id DESC, originator_version DESC LIMIT 1"
)
_UNSOUND = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def clear_leftovers(path: Path) -> bool:
    """Takes away what must not be played into this file. False if that cannot be done, as in a read-only folder."""
    journal, log = Path(f"{path}-journal"), Path(f"{path}-wal")
    try:
        # The second stamp tells whether another process has dealt with it meanwhile, and begun one of its own.
        seen = _written(journal)
        if seen and _crashed(path) and _is_needless(path, stamp(path), seen) and _written(journal) == seen:
            journal.unlink(missing_ok=True)
            _drop_caches(path)
        seen = _written(log)
        if seen and seen.size and _is_stray(path, stamp(path), seen) and _written(log) == seen:
            # It is kept, because it holds entries that were acknowledged.
            log.rename(f"{log}-set-aside-{time.strftime('%Y%m%d-%H%M%S')}")
            Path(f"{path}-shm").unlink(missing_ok=True)
    except FileNotFoundError:
        pass
    except OSError:
        return False
    return True


def connect(path: Path, options: str) -> sqlite3.Connection:
    """`options` are those of SQLite's URIs."""
    if options != ALONE and _log_lacks_its_index(path):
        # Without locks, SQLite can keep the index in memory.
        system = "win32" if os.name == "nt" else "unix"
        connection = connect_to(f"{file_uri(path)}?mode=ro&vfs={system}-none")
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        return connection
    return connect_to(f"{file_uri(path)}?{options}")


def connect_to(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(uri, uri=True, timeout=READ_SECONDS, isolation_level=None, check_same_thread=False)


def _written(side_file: Path) -> Stamp | None:
    """Its stamp, without the time that SQLite changes by merely opening it."""
    return found._replace(changed=0) if (found := stamp(side_file)) else None


def _log_lacks_its_index(path: Path) -> bool:
    """SQLite reads a write-ahead log through a `-shm` file, which it cannot make in a read-only folder."""
    return bool(stamp(f"{path}-wal")) and not stamp(f"{path}-shm") and not os.access(path.parent, os.W_OK)


def _crashed(path: Path) -> bool:
    """Whether the journal's writer is gone. A connection that may not write says so, and plays nothing."""
    try:
        with closing(connect(path, "mode=ro")) as connection:
            connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_READONLY_ROLLBACK:
            raise
        return True
    return False


@lru_cache(8)
def _is_needless(path: Path, *stamps: Stamp | None) -> bool:
    """Whether the journal has nothing to roll back, because its commit was finished, not begun or another file's.

    `stamps` key the cache, without which a file whose leftovers cannot be removed would be checked at every query.
    """
    return _whole(path, ALONE)


@lru_cache(8)
def _is_stray(path: Path, *stamps: Stamp | None) -> bool:
    """Whether the write-ahead log would damage a whole file or take entries from it."""
    try:
        with closing(connect(path, ALONE)) as connection:
            last = connection.execute(_LAST).fetchone()
    except sqlite3.DatabaseError:
        return False
    return not _whole(path, "mode=ro", last) and _whole(path, ALONE)


def _whole(path: Path, options: str, holding: tuple[int, bytes] | None = None) -> bool:
    """Whether its pages are sound, and its entries an unbroken chain with this row in it."""
    try:
        with closing(connect(path, options)) as connection:
            if connection.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
                return False
            digest = None
            for expected, row in enumerate(connection.execute(_ENTRIES), 1):
                entry = envelope(as_bytes(row[1]), expected)
                if digest not in (None, entry.prev):
                    return False
                digest, holding = entry.hash, None if row == holding else holding
            return holding is None
    except (Damaged, UnicodeDecodeError):
        return False
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _UNSOUND:
            raise
        return False


def _drop_caches(path: Path) -> None:
    """Half a commit of caches can pass for whole, since nothing chains them."""
    with suppress(sqlite3.Error), closing(connect(path, "mode=rw")) as connection:
        connection.executescript("DELETE FROM tracking; DELETE FROM cache_snapshots")
