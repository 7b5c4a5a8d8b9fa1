"""The connection to a PostgreSQL server, and its failures in plain words."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg
from eventsourcing.postgres import PostgresDatastore
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row
from psycopg.sql import Identifier
from psycopg.types.composite import CompositeInfo, register_composite

from ledger.advice import advise, suggest
from ledger.errors import Disconnected, StoreError, Unavailable
from ledger.store.address import FORM, Address
from ledger.store.base import LOCK_SECONDS, locked, overtaken

Connection = psycopg.Connection[DictRow]

RESTART_SECONDS = 10
# The address may override these. The keepalives notice a network that has gone silent.
DEFAULTS = {
    "application_name": "karmaledger",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "3",
    "keepalives_count": "3",
    "tcp_user_timeout": "20000",
}
# A writer that hangs must not hold the others up for ever, and an acknowledged entry must be on disk.
SETTINGS = f"""
    SELECT set_config('search_path', %s, false),
        set_config('lock_timeout', '{LOCK_SECONDS}s', false),
        set_config('idle_in_transaction_session_timeout', '60s', false),
        set_config('default_transaction_isolation', 'read committed', false),
        set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false)
"""


class Server(PostgresDatastore):
    """One direct connection in place of the library's pool, which hides why it cannot connect.

    The library documents no way to supply a connection, so two of its methods are overridden.
    tests/store/test_eventsourcing.py checks that the recorder goes through them.
    """

    def __init__(self, address: Address) -> None:
        super().__init__("", "", "", "", "", schema=address.schema, originator_id_type="text")
        self.address = address
        self._connection: Connection | None = None
        self._depth = 0
        self._reconnect_seconds = 0.0

    @contextmanager
    def get_connection(self) -> Iterator[Connection]:
        # A new connection inside a transaction would store its second half alone.
        if self._connection is None or (self._connection.closed and not self._depth):
            self._connection = self._reconnect()
        self._depth += 1
        try:
            yield self._connection
        except (psycopg.Error, UnicodeError) as error:
            raise self._explain(error, self._connection.closed) from error
        finally:
            self._depth -= 1

    def register_type_adapters(self) -> None:
        """The library's own leaves the schema unquoted, which fails for a name with a dash."""
        for name in self.db_type_names:
            with self.get_connection() as connection:
                if info := CompositeInfo.fetch(connection, Identifier(self.schema, name)):
                    register_composite(info, connection)
                    self.psycopg_type_adapters[name] = info
                    self.psycopg_python_types[name] = info.python_type

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        super().close()

    def _reconnect(self) -> Connection:
        """A server that has answered before is given time to restart, once."""
        deadline, self._reconnect_seconds = time.monotonic() + self._reconnect_seconds, 0.0
        while time.monotonic() < deadline:
            with suppress(Unavailable):
                return self._connect()
            time.sleep(0.1)
        return self._connect()

    def _connect(self) -> Connection:
        try:
            given = conninfo_to_dict(self.address.server)
            options = {**DEFAULTS, **given, **self.address.passwords, "client_encoding": "UTF8"}
            conninfo = psycopg.conninfo.make_conninfo("", **options)
            connection = psycopg.connect(conninfo, autocommit=True, row_factory=dict_row)
            connection.execute(SETTINGS, [Identifier(self.schema).as_string(connection)])
        except (psycopg.Error, UnicodeError) as error:
            raise self._connection_error(error) from None
        for info in self.psycopg_type_adapters.values():
            register_composite(info, connection)
        self._reconnect_seconds = RESTART_SECONDS
        return connection

    def _connection_error(self, error: Exception) -> StoreError:
        label, said = self.address.label, _driver_message(error)
        if not isinstance(error, psycopg.OperationalError):
            return StoreError(f"{label} is not a valid address: {said}.", f"Write it as {FORM}.")
        if "password" in said:
            return StoreError(
                f"{label} did not let you in: the password is wrong or missing.",
                "Check the user's name, and put the password in ~/.pgpass or PGPASSWORD.",
            )
        if any(word in said for word in ("does not exist", "pg_hba", "permi", "authentication")):
            return StoreError(f"{label} did not let you in: {said}.", "Check the user and the database.")
        return Unavailable(
            f"Cannot reach {label}: {said}.", "Check the host and the port, and that the server is running."
        )

    def _explain(self, error: Exception, lost: bool) -> StoreError:
        label, said = self.address.label, _driver_message(error)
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


def _driver_message(error: Exception) -> str:
    """The driver's first line, without the host and port that it tried."""
    first = str(error).strip().partition("\n")[0]
    return first.rpartition("failed: ")[2].removeprefix("FATAL:").strip().rstrip(".")
