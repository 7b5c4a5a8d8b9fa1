"""The register on PostgreSQL, where any number of processes share it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any

from psycopg.rows import tuple_row

from cli.application.files.database import Sql
from ledger.errors import Malformed
from ledger.store.address import Address, without_passwords
from ledger.store.announcements import ServerWatch
from ledger.store.server import Server

SCHEMA = "karmaledger-register"
# While nothing can be heard, the register is read this often instead.
DEAF_SECONDS = 0.25


def register_at(url: str) -> str:
    if "#" in without_passwords(url)[0] or not url.lower().startswith(("postgresql://", "postgres://")):
        raise Malformed(
            "--database names a PostgreSQL database, and no campaign in it.",
            "Write it as postgresql://user@host:port/database, with no # part.",
        )
    return f"{url}#{SCHEMA}"


class PostgresDatabase:
    def __init__(self, url: str) -> None:
        self.location = register_at(url)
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
