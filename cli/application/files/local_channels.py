"""What Discord's bots remember on this computer. `open` and `karmaledger discord` share it, and take turns."""

import hashlib
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from cli.application.files.access import links_file
from cli.application.files.database import SQLiteDatabase
from cli.application.files.folders import state_file
from cli.application.files.records import Records, StoredRecords
from ledger.errors import Unavailable

_TABLE = """CREATE TABLE IF NOT EXISTS records (
    owner text NOT NULL, kind text NOT NULL, name text NOT NULL, value blob NOT NULL,
    kept bigint NOT NULL, PRIMARY KEY (owner, kind, name))"""


class LocalChannels:
    """`version` differs after this process has announced a change."""

    def __init__(self) -> None:
        self.version = 0
        self._database = SQLiteDatabase(_in_folder("records.sqlite"))
        self._database.query(_TABLE)
        self._database.query("CREATE INDEX IF NOT EXISTS records_by_age ON records (owner, kind, kept)")

    def records(self, key: str) -> Records:
        return StoredRecords(self._database, key, self.changed)

    def holding(self, kind: str, name: str = "") -> list[str]:
        rows = self._database.query("SELECT owner FROM records WHERE kind = ? AND name = ?", kind, name)
        return [key for (key,) in rows]

    def changed(self) -> None:
        self.version += 1


def key_of(campaign_id: str) -> str:
    """Every copy of a campaign has the same, and so the same channel."""
    return links_file(campaign_id).stem[:12]


def sole_use_of(name: str) -> BaseFileLock | None:
    """A held lock on a campaign's key or a bot's token, or None if another process has it.

    Two bots would post each entry twice, and two processes with one token would both answer each command.
    """
    path = _in_folder(f"{hashlib.sha256(name.encode()).hexdigest()[:12]}.lock")
    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        return None
    except OSError as error:
        raise cannot_keep(path, error) from None
    return lock


def cannot_keep(path: Path, error: OSError) -> Unavailable:
    return Unavailable(
        f"The bot's records cannot be kept in {path.parent} ({error.strerror}).",
        "Check that you may write in that folder, and that the disk has room.",
    )


def _in_folder(name: str) -> Path:
    path = state_file("discord") / name
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_keep(path, error) from None
    return path
