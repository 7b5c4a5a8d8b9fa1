"""One PostgreSQL schema for each campaign."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any, Self

import psycopg
from eventsourcing.persistence import StoredEvent, Tracking
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresTrackingRecorder
from psycopg.rows import tuple_row
from psycopg.sql import SQL, Identifier

from ledger.advice import advise, suggest
from ledger.errors import Conflict, Disconnected, StoreError
from ledger.release import FORMAT
from ledger.store.address import Address
from ledger.store.base import CACHE_LOCK_MS, STREAM, Row, Store, T, check_format, missing, pages, taken
from ledger.store.server import Server
from ledger.store.sql import AMENDMENTS_INDEX, READ_MODELS_INDEX, Cursor, SqlStore

# The table that marks a schema as a campaign. Writers of caches take turns by locking it.
MARK = "karmaledger"
_TABLES = (
    "SELECT relname FROM pg_namespace LEFT JOIN pg_class ON relnamespace = pg_namespace.oid WHERE nspname = ?"
)


def _unless_sound(table: str, columns: str, making: str) -> str:
    """A statement that makes a table again only if it lacks these columns.

    IF NOT EXISTS would ask every Judge for the right to create tables, and dropping one would drop their rights to it.
    """
    return (
        f"DO $$ BEGIN PERFORM {columns} FROM {table} LIMIT 0; EXCEPTION WHEN undefined_table OR undefined_column "
        f"THEN DROP TABLE IF EXISTS {table}; {making}; END $$"
    )


_READ_MODELS = _unless_sound(
    "cache_read_models",
    "model, key, upto, size, data",
    "CREATE TABLE cache_read_models (model text, key text, upto bigint, size bigint, data bytea, "
    f"PRIMARY KEY (model, key, upto)); {READ_MODELS_INDEX}",
)
_CONTENTS = _unless_sound(
    "cache_contents",
    "model, key, upto, size, checksum",
    "CREATE TABLE cache_contents (model text, key text, upto bigint, size bigint, checksum bytea, "
    "PRIMARY KEY (model, key, upto))",
)


def _for_psycopg(sql: str) -> str:
    return sql.replace("%", "%%").replace("?", "%s")


class _Cursor:
    """Takes the shared SQL's `?` for a parameter, and gives rows as tuples."""

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._cursor = connection.cursor(row_factory=tuple_row)

    def execute(self, sql: str, values: Sequence[Any] = (), /) -> None:
        self._cursor.execute(_for_psycopg(sql), values)

    def executemany(self, sql: str, rows: Iterable[Sequence[Any]], /) -> None:
        for page in pages(rows):
            self._cursor.executemany(_for_psycopg(sql), page)

    def fetchall(self) -> Sequence[Sequence[Any]]:
        return self._cursor.fetchall()


class PostgresStore(SqlStore):
    """The aggregate recorder, because order is the entry number: notification ids would have gaps."""

    recorder: PostgresAggregateRecorder
    tracking: PostgresTrackingRecorder
    snapshots_table = _unless_sound(
        "cache_snapshots",
        "number, hash, fold, state",
        "CREATE TABLE cache_snapshots (number bigint PRIMARY KEY, hash text, fold text, state bytea)",
    )

    def __init__(self, address: Address) -> None:
        self.datastore = Server(address)
        self.recorder = PostgresAggregateRecorder(self.datastore)
        self.tracking = PostgresTrackingRecorder(self.datastore, tracking_table_name="tracking")
        self.label = address.label

    @classmethod
    def open(cls, address: Address) -> Self:
        store = cls(address)
        try:
            store._check_mark()
        except BaseException:
            store.close()
            raise
        return store

    @classmethod
    def check_vacant(cls, address: Address) -> None:
        with closing(cls(address)) as store:
            if any(store._tables()):
                raise taken(store.label)

    @classmethod
    def create(cls, address: Address, fill: Callable[[Store], object]) -> None:
        with closing(cls(address)) as store:
            filled = False
            try:
                with store.datastore.transaction(commit=True):
                    store._create_tables()
                    fill(store)
                    # Without statistics, the first reads of a large campaign would be planned as for an empty one.
                    with store.datastore.cursor() as cursor:
                        cursor.execute(
                            "ANALYZE stored_events, cache_snapshots, cache_read_models, cache_contents"
                        )
                    filled = True
            except Conflict:
                raise taken(store.label) from None
            except Disconnected as error:
                outcome = advise("The campaign may have been created, so look first", suggest("status"))
                raise StoreError(
                    error.cause, *error.advice, outcome if filled else "The campaign was not created."
                ) from None

    @contextmanager
    def transaction(self) -> Iterator[Cursor]:
        with self.datastore.get_connection() as connection, connection.transaction():
            cursor = _Cursor(connection)
            cursor.execute(f"SET LOCAL lock_timeout = {CACHE_LOCK_MS}; LOCK TABLE {MARK} IN EXCLUSIVE MODE")
            yield cursor

    def query(self, sql: str, *values: object) -> Sequence[Sequence[Any]]:
        def fetch() -> Sequence[Sequence[Any]]:
            with self.datastore.get_connection() as connection:
                return connection.cursor(row_factory=tuple_row).execute(_for_psycopg(sql), values).fetchall()

        return self.reading(fetch)

    def reading(self, read: Callable[[], T]) -> T:
        # A read may safely be repeated if the server restarted under it.
        with suppress(Disconnected):
            return read()
        return read()

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        with self._announced():
            super().insert_events(stored_events, **kwargs)

    def append(self, rows: Iterable[Row]) -> None:
        with self._announced():
            for page in pages(rows):
                self.recorder.insert_events([StoredEvent(STREAM, *row) for row in page])

    @contextmanager
    def _announced(self) -> Iterator[None]:
        """`Server` keeps the connection, so all that is written meanwhile is inside this transaction."""
        with self.datastore.transaction(commit=True):
            yield
            self.datastore.announce()

    def track(self, cursor: Cursor, tracking: Tracking) -> None:
        self.tracking.insert_tracking(tracking)  # On the same connection, and so in the cursor's transaction.

    def reset_read_models(self, cursor: Cursor) -> None:
        making = "; ".join(statement.as_string() for statement in self.tracking.sql_create_statements)
        cursor.execute(_READ_MODELS)
        cursor.execute(_CONTENTS)
        cursor.execute(_unless_sound("tracking", "application_name, notification_id", making))
        cursor.execute("TRUNCATE cache_read_models, cache_contents, tracking")

    def clear_caches(self) -> None:
        with self.transaction() as cursor:
            cursor.execute(self.snapshots_table)
            cursor.execute("TRUNCATE cache_snapshots")
            self.reset_read_models(cursor)

    def close(self) -> None:
        self.datastore.close()

    def _tables(self) -> list[str | None]:
        """Empty if there is no schema, and one None if the schema holds nothing."""
        return [row[0] for row in self.query(_TABLES, self.datastore.schema)]

    def _check_mark(self) -> None:
        tables = self._tables()
        if not any(tables):
            raise missing(self.label)
        if MARK not in tables:
            raise StoreError(f"{self.label} is not a karmaledger campaign.", "Check the name after the #.")
        # Named in full, so that a user with no right to the schema is told so.
        mark = Identifier(self.datastore.schema, MARK).as_string()
        check_format(self.label, self.query(f"SELECT MAX(format) FROM {mark}")[0][0] or FORMAT)
        row_type = Identifier(self.datastore.schema, self.recorder.stored_event_type_name).as_string()
        if not self.query("SELECT to_regtype(?)", row_type)[0][0]:
            raise StoreError(
                f"{self.label} lacks its type {self.recorder.stored_event_type_name}.", "Go back to a backup."
            )

    def _create_tables(self) -> None:
        tables = self._tables()
        if any(tables):
            raise taken(self.label)
        with self.datastore.cursor() as cursor:
            if not tables:
                cursor.execute(SQL("CREATE SCHEMA {}").format(Identifier(self.datastore.schema)))
            cursor.execute(f"CREATE TABLE {MARK} AS SELECT {FORMAT} AS format")
            # Not the recorder's `create_table`, which cannot be part of a larger transaction.
            for composed in self.recorder.sql_create_statements:
                cursor.execute(composed)
            cursor.execute(AMENDMENTS_INDEX)
        self.clear_caches()
