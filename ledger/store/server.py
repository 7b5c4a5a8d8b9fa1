"""One schema on a PostgreSQL server, and its failures in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from threading import local

import psycopg
from eventsourcing.postgres import PostgresDatastore
from psycopg import errors

from ledger.advice import advise, suggest
from ledger.errors import Disconnected, StoreError
from ledger.store.address import Address
from ledger.store.base import locked, overtaken
from ledger.store.connections import Connection, Connections, connections_to, driver_message

# Where each change is announced, with the name of its schema.
CHANNEL = "karmaledger"


class Server(PostgresDatastore):
    """The process's shared connections, in place of a pool for each campaign. Any thread may use it.

    The library documents no way to supply a connection, so two of its methods are overridden.
    tests/store/test_eventsourcing.py checks that the recorder goes through them.
    """

    def __init__(self, address: Address) -> None:
        super().__init__("", "", "", "", "", schema=address.schema, originator_id_type="text")
        self.address = address
        self._connections: Connections | None = None
        self._thread = local()

    @contextmanager
    def get_connection(self) -> Iterator[Connection]:
        """Inside a transaction it is the same one again, since another would store the second half alone."""
        self._connections = self._connections or connections_to(self.address)
        held: Connection | None = getattr(self._thread, "held", None)
        with nullcontext(held) if held else self._connections.lent(self.address) as connection:
            self._thread.held = connection
            try:
                yield connection
            except (psycopg.Error, UnicodeError) as error:
                raise self._explain(error, connection.closed) from error
            finally:
                self._thread.held = held

    def register_type_adapters(self) -> None:
        """Rows go as plain tuples, which the recorder casts, so a connection need know no campaign's type."""
        self.psycopg_python_types = dict.fromkeys(self.db_type_names, lambda *fields: fields)

    def announce(self) -> None:
        """Tells whoever watches this schema that it has changed, once any transaction under way commits."""
        with self.cursor() as cursor:
            cursor.execute("SELECT pg_notify(%s, %s)", (CHANNEL, self.schema))

    def close(self) -> None:
        self._connections = None
        super().close()

    def _explain(self, error: Exception, lost: bool) -> StoreError:
        label, said = self.address.label, driver_message(error)
        if lost:
            return Disconnected(f"The connection to {label} was lost.", "Try again when the server is back.")
        match error:
            case errors.UniqueViolation() | errors.DuplicateSchema() | errors.DuplicateTable():
                return overtaken()
            case errors.LockNotAvailable() | errors.DeadlockDetected() | errors.SerializationFailure():
                return locked(label)
            case errors.InsufficientPrivilege() | errors.ReadOnlySqlTransaction():
                return StoreError(
                    f"{label} does not allow that: {said}.", "Ask the database's owner for the right."
                )
            case errors.DiskFull():
                return StoreError(f"The disk of {label} is full.", "Free some space there, then try again.")
        return StoreError(
            f"{label} failed: {said}.",
            advise("Look at the server's log, then check the campaign", suggest("verify")),
        )
