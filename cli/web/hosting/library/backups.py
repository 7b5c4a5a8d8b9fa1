"""The backups of hosted campaigns. The register lists them, so every process knows of the same ones."""

import logging
from contextlib import AbstractContextManager, suppress
from contextvars import copy_context
from datetime import UTC, datetime
from pathlib import Path
from threading import Semaphore

from cli.application.files.backup_notes import Note
from cli.application.files.backups import DAMAGE, Backup, holds, surplus
from cli.web.hosting.library.stores import Stores, out_of_sight
from cli.web.hosting.register import Register, new_id
from cli.web.server.queues import MANAGING
from ledger.campaign import Campaign
from ledger.errors import LedgerError, StoreError

MOST_KEPT = 12
# How a backup's name begins.
STAMP = "%Y%m%dT%H%M%SZ"
_log = logging.getLogger(__name__)


class Vault:
    """A backup's `place` is its campaign's key, and its `path` is only that key and its own name."""

    def __init__(self, register: Register, stores: Stores) -> None:
        self._register = register
        self._stores = stores
        self._working = Semaphore(2)
        self.prefix = stores.prefix
        self._failures: dict[str, Note] = {}
        self._reread_failures()
        register.listeners.append(self._reread_failures)

    def keep(self, place: str) -> Path:
        key = self._key(place)
        with self._working, out_of_sight(self._stores):
            try:
                new = copy_context().run(MANAGING.politely, self._copy, key)
            except LedgerError as error:
                _log.error("Campaign %s was not backed up. %s", key, error.cause)
                with suppress(StoreError):
                    self._note(key, error.cause, isinstance(error, DAMAGE))
                raise
            self._note(key, "", False)
        return new.path

    def kept(self, place: str) -> list[Backup]:
        return self.listed("campaign = ?", self._key(place))

    def note(self, place: str) -> Note:
        """Streams ask in the event loop, so it answers from memory."""
        return self._failures.get(self._key(place), Note())

    def _reread_failures(self) -> None:
        with suppress(StoreError):
            rows = self._register.query("SELECT campaign, failure, damaged FROM shelved WHERE failure <> ''")
            self._failures = {key: Note("", failure, bool(damaged)) for key, failure, damaged in rows}

    def listed(self, condition: str, *values: object) -> list[Backup]:
        """The latest comes first."""
        rows = self._register.query(
            f"""SELECT backups.made, entries, digest, campaign, name, title
            FROM backups JOIN campaigns ON key = campaign
            WHERE {condition} ORDER BY backups.made DESC, entries DESC""",
            *values,
        )
        return [
            Backup(datetime.fromtimestamp(made, UTC), entries, digest, Path(key, name), title, key)
            for made, entries, digest, key, name, title in rows
        ]

    def opened(self, kept: Backup) -> AbstractContextManager[Path]:
        return self._stores.open_backup(kept.place, kept.path.name)

    def _copy(self, key: str) -> Backup:
        # Listed before the new one is, so two processes cannot each take the other's for the spare.
        earlier, now = self.listed("campaign = ?", key), self._register.now()
        made = datetime.fromtimestamp(now, UTC)
        name = f"{made:{STAMP}}-{new_id()}"
        with Campaign.open(self._stores.location(key)) as campaign:
            title = str(campaign.history().state.name)
            try:
                entries, _, digest = self._stores.save_backup(key, name, campaign.store).partition(":")
                new = Backup(made, int(entries), digest[:12], Path(key, name), title, key)
                row = (key, name, title, now, new.entries, new.digest)
                self._register.query("INSERT INTO backups VALUES (?, ?, ?, ?, ?, ?)", *row)
            except LedgerError:
                with suppress(StoreError):
                    self._erase(key, name)
                raise
            # One that the log does not hold, as after the server was set back, may be all that has its entries.
            held = [old for old in earlier if old.entries <= new.entries and holds(campaign.log, old)]
        spare = surplus([*held, new])
        for old in (*spare, *[old for old in held if old not in spare][MOST_KEPT - 1 :]):
            with suppress(StoreError):
                self._erase(key, old.path.name)
        return new

    def _erase(self, key: str, name: str) -> None:
        self._register.query("DELETE FROM backups WHERE campaign = ? AND name = ?", key, name)
        self._stores.erase_backup(key, name)

    def _note(self, key: str, failure: str, damaged: bool) -> None:
        note, register = Note("", str(failure), damaged), self._register
        is_news = note != self._failures.get(key, Note())
        self._failures[key] = note  # Also if the register has no room for it.
        with register.changing() if is_news else register.database.transaction() as sql:
            sql(
                """INSERT INTO shelved (campaign, failure, damaged, tried) VALUES (?, ?, ?, ?) ON CONFLICT (campaign)
            DO UPDATE SET failure = excluded.failure, damaged = excluded.damaged, tried = excluded.tried""",
                *(key, str(failure), int(damaged), self._register.now()),
            )

    def _key(self, place: str) -> str:
        return place.removeprefix(self.prefix).removesuffix(".karma")
