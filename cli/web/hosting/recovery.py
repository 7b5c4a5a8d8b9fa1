"""A copy of the register among a folder's backups, so that those alone can bring a server back."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from threading import Lock
from typing import Any

from cli.application.files.backups import DAMAGE
from cli.application.files.database import Database, Sql, SQLiteDatabase
from cli.web.hosting.library.backups import STAMP
from cli.web.hosting.library.stores import Files
from cli.web.hosting.register import Register
from cli.web.hosting.schema import migrate
from ledger.campaign import Campaign
from ledger.copies.backup import backup
from ledger.errors import StoreError
from ledger.names import counted

# Invitations stay out, since one that was used or withdrawn after the copy would work again.
TABLES = ("people", "devices", "campaigns", "shelved", "seats")
Rows = dict[str, list[tuple[Any, ...]]]
_log = logging.getLogger(__name__)


class RegisterCopy:
    def __init__(self, register: Register, folder: Path) -> None:
        self._register = register
        self._files = Files(folder)
        self._path = folder / "backups" / "register.sqlite"
        self._saved: Rows | None = None
        self._saving = Lock()
        # A right that is taken away leaves the copy before the request is answered.
        register.listeners.append(self.save)

    def save(self) -> None:
        """Writes only if something has changed. A failure is logged, and the next call tries again."""
        try:
            with self._saving:
                rows = _read(self._register.database)
                # A register that nobody has joined must not replace the copy that is to fill it.
                if rows["people"] and (rows != self._saved or not self._path.exists()):
                    self._replace(rows)
                    self._saved = rows
        except (StoreError, OSError) as error:
            _log.error("The register was not backed up. %s", error)

    def recover(self) -> None:
        """Fills a register that nobody has joined from the copy, and each missing campaign from its backups."""
        if self._register.people() or not self._path.exists():
            return
        with _opened(self._path) as copy:
            rows = _read(copy)
        found = {key: self._recover_campaign(key) for key, *_ in rows["campaigns"]}
        lost = [key for key in found if not Path(self._files.location(key)).exists()]
        with self._register.database.transaction() as sql:
            _write(sql, rows | {"backups": [row for listed in found.values() for row in listed]})
            for key in lost:
                sql("DELETE FROM campaigns WHERE key = ?", key)
                _log.error("Campaign %s has no sound backup, so it was not recovered.", key)
        _log.warning(
            "Recovered %s and %s from the backups. Remove again anyone who was removed after they were copied.",
            *(counted(len(found) - len(lost), "campaign"), counted(len(rows["people"]), "person", "people")),
        )

    def _recover_campaign(self, key: str) -> list[tuple[Any, ...]]:
        """From its latest sound backup. Returns the register's rows for all that can be read."""
        place, listed = Path(self._files.location(key)), []
        folder = self._path.parent / key
        for path in folder.glob("*Z-*.karma"):
            with _passed_over_if_damaged(path), Campaign.open(path) as kept:
                made = datetime.strptime(path.stem.partition("-")[0], STAMP).replace(tzinfo=UTC)
                last = kept.history()
                title, digest = str(last.state.name), last.seal.partition(":")[2][:12]
                listed.append((key, path.stem, title, int(made.timestamp()), last.number, digest))
        for _, name, *_ in sorted(listed, key=lambda row: row[3:5], reverse=True):
            if place.exists():
                break
            path = folder / f"{name}.karma"
            with _passed_over_if_damaged(path), Campaign.open(path) as kept:
                backup(kept.store, place)
        return listed

    def _replace(self, rows: Rows) -> None:
        """By a rename, so that whoever copies the folder never meets half a register."""
        self._path.parent.mkdir(0o700, exist_ok=True)
        (draft := self._path.with_suffix(".tmp")).unlink(missing_ok=True)
        with _opened(draft) as copy, copy.transaction() as sql:
            _write(sql, rows)
        draft.replace(self._path)


@contextmanager
def _passed_over_if_damaged(path: Path) -> Iterator[None]:
    """Any other failure, such as a full disk, stops the recovery, which the next start takes up again."""
    try:
        yield
    except (*DAMAGE, ValueError):
        _log.error("The backup %s is damaged, so it was passed over.", path)


@contextmanager
def _opened(path: Path) -> Iterator[Database]:
    with closing(SQLiteDatabase(path)) as database:
        migrate(database)
        yield database


def _read(database: Database) -> Rows:
    with database.transaction() as sql:
        return {table: sql(f"SELECT * FROM {table}") for table in TABLES}


def _write(sql: Sql, rows: Rows) -> None:
    sql("PRAGMA defer_foreign_keys = ON")  # A campaign may come before its heir.
    for table, found in rows.items():
        for row in found:
            sql(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", *row)
