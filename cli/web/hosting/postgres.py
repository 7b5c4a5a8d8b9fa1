"""The register on PostgreSQL, where any number of processes share it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import Any

import psycopg
from psycopg.rows import tuple_row

from cli.web.hosting.database import Sql
from ledger.errors import Malformed, StoreError
from ledger.store.address import Address, without_passwords
from ledger.store.announcements import ServerWatch
from ledger.store.connections import Connection, connect, is_alive
from ledger.store.server import Server

SCHEMA = "karmaledger-register"
# While nothing can be heard, the register is read this often instead.
DEAF_SECONDS = 0.25
# A leader finds out in 19 seconds that its network is silent. The server frees its lock later, in 45.
_LEADERS_SETTINGS = (
    "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
)


def _register_at(url: str) -> str:
    if "#" in without_passwords(url)[0] or not url.lower().startswith(("postgresql://", "postgres://")):
        raise Malformed(
            "--database names a PostgreSQL database, and no campaign in it.",
            "Write it as postgresql://user@host:port/database, with no # part.",
        )
    return f"{url}#{SCHEMA}"


class PostgresDatabase:
    def __init__(self, url: str) -> None:
        self.location = _register_at(url)
        self._server = Server(Address.of(self.location))
        self._heard, self._closed = Event(), Event()
        with self.transaction() as sql:
            # IF NOT EXISTS would ask for the right to create one.
            if not sql("SELECT 1 FROM pg_namespace WHERE nspname = ?", SCHEMA):
                sql(f'CREATE SCHEMA "{SCHEMA}"')

    def query(self, statement: str, /, *values: object) -> list[tuple[Any, ...]]:
        with self._server.get_connection() as connection:
            cursor = connection.cursor(row_factory=tuple_row)
            cursor.execute(statement.replace("%", "%%").replace("?", "%s"), values)
            return cursor.fetchall() if cursor.description else []

    @contextmanager
    def transaction(self) -> Iterator[Sql]:
        with self._server.transaction(commit=True):
            self.query("SELECT pg_advisory_xact_lock(hashtext(?))", SCHEMA)
            yield self.query

    def announce(self) -> None:
        self._server.announce()

    def follow(self, changed: Callable[[], None]) -> None:
        watch = ServerWatch(self.location, self._heard.set)

        def listen() -> None:
            while not self._closed.is_set():
                if self._heard.wait(DEAF_SECONDS) or watch.may_have_changed():
                    self._heard.clear()
                    changed()

        watch.may_have_changed()
        Thread(target=listen, name="register", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._server.close()


class PostgresLead:
    """An advisory lock, on a connection of its own. The server frees it when that ends, however it ends."""

    def __init__(self, url: str) -> None:
        self._address = Address.of(_register_at(url))
        self._connection: Connection | None = None
        self._is_held = False

    def is_ours(self) -> bool:
        """The leader asks the server nothing. After a lost connection it says no at least once."""
        if self._connection and not is_alive(self._connection):
            self.resign()
        elif not self._is_held:
            with suppress(StoreError, psycopg.Error):
                if not self._connection:
                    self._connection = connect(self._address)
                    self._connection.execute(_LEADERS_SETTINGS)
                taken = self._connection.execute(
                    "SELECT 1 WHERE pg_try_advisory_lock(hashtext(%s), 1)", [SCHEMA]
                )
                self._is_held = bool(taken.fetchall())
        return self._is_held

    def resign(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._is_held = None, False
