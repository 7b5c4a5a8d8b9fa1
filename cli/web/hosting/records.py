"""Switches, uploads and Discord's records, in the register, so that no process has any of its own."""

import time
from collections.abc import Mapping

from cli.application.files.channels import BINDING, CODE
from cli.web.hosting.register import DAY, Register
from cli.web.judge.uploads import FILES, NOTES

# The owner of the records that are no campaign's and no person's.
HOST = ""
_ONE = "owner = ? AND kind = ? AND name = ?"
_INSERT = "INSERT INTO records VALUES (?, ?, ?, ?, ?) ON CONFLICT (owner, kind, name) DO"


class RegisterRecords:
    """`owner` is a campaign's key, a person's id or `HOST`."""

    def __init__(self, register: Register, owner: str) -> None:
        self._register = register
        self._query = register.query
        self._owner = owner

    def get(self, kind: str, name: str = "") -> bytes | None:
        if not name.isprintable():  # It may come from an address, and PostgreSQL takes no NUL.
            return None
        rows = self._query(f"SELECT value FROM records WHERE {_ONE}", self._owner, kind, name)
        return bytes(rows[0][0]) if rows else None

    def put(self, kind: str, values: Mapping[str, bytes], most: int | None = None) -> None:
        with self._register.database.transaction() as sql:
            for name, value in values.items():
                sql(
                    f"{_INSERT} UPDATE SET value = excluded.value, kept = excluded.kept",
                    *(self._owner, kind, name, value, time.time_ns()),
                )
            if most:
                sql(
                    """DELETE FROM records WHERE owner = ? AND kind = ? AND kept <= (
                    SELECT kept FROM records WHERE owner = ? AND kind = ? ORDER BY kept DESC LIMIT 1 OFFSET ?)""",
                    *(self._owner, kind, self._owner, kind, most),
                )

    def swap(self, kind: str, name: str, old: bytes | None, new: bytes | None) -> bool:
        one = (self._owner, kind, name)
        if old is None:
            done = self._query(f"{_INSERT} NOTHING RETURNING 1", *one, new, time.time_ns())
        elif new is None:
            done = self._query(f"DELETE FROM records WHERE {_ONE} AND value = ? RETURNING 1", *one, old)
        else:
            done = self._query(
                f"UPDATE records SET value = ? WHERE {_ONE} AND value = ? RETURNING 1", new, *one, old
            )
        return bool(done)

    def drop(self, kind: str) -> None:
        self._query("DELETE FROM records WHERE owner = ? AND kind = ?", self._owner, kind)

    def announce(self) -> None:
        with self._register.changing():
            pass


def campaigns_holding(register: Register, kind: str, name: str) -> list[str]:
    """The keys of those that are not put away."""
    rows = register.query(
        "SELECT key FROM records JOIN campaigns ON key = owner WHERE kind = ? AND name = ? AND away = 0",
        *(kind, name),
    )
    return [key for (key,) in rows]


def prune(register: Register) -> None:
    """Uploads and codes last a day. A campaign that is put away gives up its channel, which another may claim."""
    yesterday = int((register.clock() - DAY) * 1e9)
    register.query("DELETE FROM records WHERE kind IN (?, ?, ?) AND kept < ?", FILES, NOTES, CODE, yesterday)
    register.query(
        "DELETE FROM records WHERE kind = ? AND owner IN (SELECT key FROM campaigns WHERE away <> 0)", BINDING
    )
    register.query(
        "DELETE FROM records WHERE owner NOT IN (SELECT key FROM campaigns UNION SELECT id FROM people) AND owner <> ?",
        HOST,
    )
