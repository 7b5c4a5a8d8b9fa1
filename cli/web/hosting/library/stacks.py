"""All the campaigns of a hosted server, whoever's they are: making, erasing, limits and the daily backup."""

import logging
from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import NamedTuple

from starlette.exceptions import HTTPException

from cli.application.files.backups import keepers
from cli.application.files.database import Sql
from cli.web.home.library import Make, PlayJournal
from cli.web.home.listing import Summary
from cli.web.hosting.library.backups import Vault
from cli.web.hosting.library.stores import Stores
from cli.web.hosting.library.summaries import summaries
from cli.web.hosting.register import DAY, Register, move_players, new_id
from cli.web.hosting.seats import OWNER, Person, Seat
from cli.web.server.links import JUDGE
from ledger.errors import LedgerError, Refusal, StoreError

MB = 1_000_000
RETRY_SECONDS = 3600
# A campaign that is not finished in this time was left by a process that died.
MAKING_SECONDS = DAY
# The condition on campaigns that were replaced, and have had no players of their own since.
DESERTED = "heir IS NOT NULL AND key NOT IN (SELECT campaign FROM seats)"
_log = logging.getLogger(__name__)
_MAKE_ROOM = "Download one that you no longer play, and delete it. Those that are put away count too."


class Limits(NamedTuple):
    """For each Judge. The owner has none. Neither play nor a backup is ever refused."""

    campaigns: int = 20
    space: int = 500 * MB


class Stacks:
    def __init__(self, register: Register, stores: Stores, play_journal: PlayJournal) -> None:
        self.register = register
        self.stores = stores
        self.play_journal = play_journal
        self.limits = Limits()
        self.vault = Vault(register, stores)
        # Told the key of a campaign that is about to be erased.
        self.forget: Callable[[str], None] = lambda key: None
        self._erasing = Lock()
        keepers.append(self.vault)

    def close(self) -> None:
        with suppress(ValueError):
            keepers.remove(self.vault)

    def used(self, judge: str, sql: Sql | None = None) -> tuple[int, int]:
        """A Judge's campaigns, and their bytes."""
        keys = [
            key for (key,) in (sql or self.register.query)("SELECT key FROM campaigns WHERE judge = ?", judge)
        ]
        return len(keys), self.stores.size(keys)

    def check_room(self, judge: Person, size: int, sql: Sql | None = None) -> None:
        """For one more campaign."""
        if judge.is_owner:
            return
        campaigns, space = self.used(judge.id, sql)
        if campaigns >= self.limits.campaigns:
            raise HTTPException(429, f"A Judge can have {self.limits.campaigns} campaigns here. {_MAKE_ROOM}")
        if space + size > self.limits.space:
            raise self._full(space)

    def check_import(self, key: str, size: int) -> None:
        """An evening or a week's slips still come in when there is no room for another campaign."""
        judges = "SELECT judge FROM campaigns JOIN people ON id = judge WHERE key = ? AND role != ?"
        for (judge,) in self.register.query(judges, key, OWNER):
            if (space := self.used(judge)[1]) + size > 2 * self.limits.space:
                raise self._full(space)

    def add(self, judge: Person, make: Make, remark: str = "", away: bool = False) -> str:
        """Returns the new campaign's key."""
        self.check_room(judge, 0)
        key = new_id()
        self.register.query("INSERT INTO unlisted VALUES (?, ?)", key, self.register.now() + MAKING_SECONDS)
        try:
            make(self.stores.location(key))
            size = self.stores.size([key])
            # Counted again, since another process may have added one meanwhile.
            with self.register.database.transaction() as sql:
                self.check_room(judge, size, sql)
                if not sql("DELETE FROM unlisted WHERE key = ? AND due > 0 RETURNING 1", key):
                    raise Refusal("Making that campaign took too long.", "Try again.")
                row = (key, judge.id, int(away), self.register.now())
                sql("INSERT INTO campaigns (key, judge, away, made) VALUES (?, ?, ?, ?)", *row)
                sql("INSERT INTO shelved (campaign, remark) VALUES (?, ?)", key, remark)
        except Exception:
            with suppress(StoreError):
                # A commit whose answer was lost may have been stored.
                if not self.register.query("SELECT 1 FROM campaigns WHERE key = ?", key):
                    self._erase(key)
            raise
        return key

    def delete(self, key: str) -> bool:
        """Returns whether its players have gone back to a copy that it replaced."""
        with self.register.changing() as sql:
            earlier = sql(f"SELECT key FROM campaigns WHERE heir = ? AND {DESERTED} ORDER BY made DESC", key)
            if earlier:
                move_players(sql, key, earlier[0][0])
            sql("DELETE FROM campaigns WHERE key = ?", key)
            sql("DELETE FROM records WHERE owner = ?", key)
            sql("INSERT INTO unlisted VALUES (?, 0) ON CONFLICT DO NOTHING", key)
        self.forget(key)
        self._erase(key)
        return bool(earlier)

    def sweep(self) -> None:
        """Erases what a crash left half made or half deleted. It goes by the register, never by what lies about."""
        # Once it is marked, a maker that is only slow can no longer list it.
        marked = "UPDATE unlisted SET due = 0 WHERE due <= ? RETURNING key"
        with self.register.database.transaction() as sql:
            left = sql(marked, self.register.now())
        for (key,) in left:
            try:
                self._erase(key)
            except StoreError as error:
                _log.error("What is left of campaign %s was not erased. %s", key, error.cause)

    def _erase(self, key: str) -> None:
        with self._erasing:
            self.stores.erase(key)
        self.register.query("DELETE FROM unlisted WHERE key = ?", key)

    def back_up_due(self, stopping: Callable[[], bool] = lambda: False) -> None:
        """Backs up each campaign that has changed, unless its last backup is less than a day old."""
        now = self.register.now()
        rested = self.register.query(
            """SELECT key FROM campaigns LEFT JOIN shelved ON campaign = key WHERE abs(? - coalesce(tried, 0)) >=
            CASE WHEN failure = '' THEN ? ELSE ? END""",
            *(now, DAY, RETRY_SECONDS),
        )
        latest = {kept.place: kept for kept in reversed(self.vault.listed("true"))}
        found = summaries(self.register, self.stores, [Seat(key, JUDGE) for (key,) in rested])
        for (key, _), summary in found.items():
            if stopping():
                return
            kept = latest.get(key)
            if not (
                kept
                and isinstance(summary, Summary)
                and summary.seal.startswith(f"{kept.entries}:{kept.digest}")
            ):
                with suppress(LedgerError):  # It is logged, and its Judge is told.
                    self.vault.keep(self.stores.prefix + key)

    def _full(self, space: int) -> HTTPException:
        taken = f"A Judge's campaigns can take {self.limits.space // MB} MB here, and these take {space // MB} MB."
        return HTTPException(413, f"There is no room for that. {taken} Play goes on. {_MAKE_ROOM}")
