"""A process's connections to one PostgreSQL database, which all its campaigns share."""

import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from threading import BoundedSemaphore, Lock, local

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.rows import DictRow, dict_row
from psycopg.sql import SQL, Identifier

from ledger.errors import StoreError, Unavailable
from ledger.store.address import FORM, Address
from ledger.store.base import LOCK_SECONDS, READ_SECONDS

Connection = psycopg.Connection[DictRow]

MOST_CONNECTIONS = 8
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
    SELECT set_config('lock_timeout', '{LOCK_SECONDS}s', false),
        set_config('idle_in_transaction_session_timeout', '60s', false),
        set_config('default_transaction_isolation', 'read committed', false),
        set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false)
"""


def connect(address: Address) -> Connection:
    """One of the caller's own. It prepares no statement, since a schema may be dropped and made again."""
    try:
        given = conninfo_to_dict(address.server)
        conninfo = make_conninfo("", **{**DEFAULTS, **given, **address.passwords, "client_encoding": "UTF8"})
        connection = psycopg.connect(conninfo, autocommit=True, row_factory=dict_row, prepare_threshold=None)
        connection.execute(SETTINGS)
    except (psycopg.Error, UnicodeError) as error:
        raise _connection_error(address.label, error) from None
    return connection


class Connections:
    """Each is lent for one statement or transaction. psycopg's own pool would hide why it cannot connect."""

    def __init__(self) -> None:
        # Each with the schema that it is set to.
        self._idle: list[tuple[Connection, str]] = []
        self._room = BoundedSemaphore(MOST_CONNECTIONS)
        self._thread = local()
        self._has_answered = False
        self._patience_ends: float | None = None
        weakref.finalize(self, _close_all, self._idle)

    @contextmanager
    def lent(self, address: Address) -> Iterator[Connection]:
        """Its unqualified names are those of the address's schema."""
        # A copy reads one campaign inside another's transaction. If it waited, copies could wait for each other.
        with nullcontext() if getattr(self._thread, "has_turn", False) else self._turn(address):
            connection, schema = self._take() or (self._connect(address), "")
            try:
                if schema != address.schema:
                    _enter(connection, address)
                    schema = address.schema
                yield connection
            finally:
                if connection.broken:  # Whatever cut it has probably cut the others.
                    _close_all(self._idle)
                is_sound = connection.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
                if is_sound and len(self._idle) < MOST_CONNECTIONS:
                    self._idle.append((connection, schema))
                else:
                    connection.close()

    @contextmanager
    def _turn(self, address: Address) -> Iterator[None]:
        if not self._room.acquire(timeout=READ_SECONDS):
            raise Unavailable(f"Every connection to {address.label} is busy.", "Try again in a moment.")
        self._thread.has_turn = True
        try:
            yield
        finally:
            self._thread.has_turn = False
            self._room.release()

    def _take(self) -> tuple[Connection, str] | None:
        with suppress(IndexError):
            while True:
                connection, schema = self._idle.pop()
                if is_alive(connection):
                    return connection, schema
                connection.close()
        return None

    def _connect(self, address: Address) -> Connection:
        """A server that has answered before is given time to restart, once for each time that it goes away."""
        while True:
            try:
                connection = connect(address)
            except Unavailable:
                ends = self._patience_ends = self._patience_ends or time.monotonic() + RESTART_SECONDS
                if not self._has_answered or time.monotonic() > ends:
                    raise
                time.sleep(0.1)
            else:
                self._has_answered, self._patience_ends = True, None
                return connection


_shared = weakref.WeakValueDictionary[object, Connections]()
_sharing = Lock()


def connections_to(address: Address) -> Connections:
    """They are closed when nobody holds them any more."""
    with _sharing:
        return _shared.setdefault(address.login, Connections())


def driver_message(error: Exception) -> str:
    """The driver's first line, without the host and port that it tried."""
    first = str(error).strip().partition("\n")[0]
    return first.rpartition("failed: ")[2].removeprefix("FATAL:").strip().rstrip(".")


def _enter(connection: Connection, address: Address) -> None:
    try:
        connection.execute(SQL("SET search_path = {}").format(Identifier(address.schema)))
    except psycopg.Error as error:
        raise _connection_error(address.label, error) from None


def is_alive(connection: Connection) -> bool:
    """Without asking the server: one that has stopped has left its farewell, and then the end, to be read."""
    try:
        connection.pgconn.consume_input()
        connection.pgconn.consume_input()
    except psycopg.OperationalError:
        return False
    return True


def _close_all(idle: list[tuple[Connection, str]]) -> None:
    with suppress(IndexError):
        while True:
            idle.pop()[0].close()


def _connection_error(label: str, error: Exception) -> StoreError:
    said = driver_message(error)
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
