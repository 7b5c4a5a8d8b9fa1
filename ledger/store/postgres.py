"""One PostgreSQL schema for each campaign."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any, Self, TypeVar

import psycopg
from eventsourcing.postgres import PostgresAggregateRecorder
from psycopg.rows import tuple_row
from psycopg.sql import SQL, Identifier

from ledger.advice import advise, suggest
from ledger.errors import Conflict, Disconnected, StoreError
from ledger.release import FORMAT
from ledger.store.address import Address
from ledger.store.base import CACHE_LOCK_MS, Row, Store, Tag, check_format, missing, pages, taken
from ledger.store.server import Server
from ledger.store.sql import AMENDMENTS_INDEX, Cursor, SqlStore, as_stored_events

T = TypeVar("T")

# The table that marks a schema as a campaign. Writers of caches take turns by locking it.
MARK = "karmaledger"
_TABLES = (
    "SELECT relname FROM pg_namespace LEFT JOIN pg_class ON relnamespace = pg_namespace.oid WHERE nspname = ?"
)


def _if_missing(table: str, columns: str) -> str:
    # IF NOT EXISTS would ask every Judge for the right to create tables.
    return (
        f"DO $$ BEGIN IF to_regclass('{table}') IS NULL THEN CREATE TABLE {table} ({columns}); END IF; END $$"
    )


class _Cursor:
    """Takes the shared SQL's `?` for a parameter, and gives rows as tuples."""

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._cursor = connection.cursor(row_factory=tuple_row)

    def execute(self, sql: str, values: Sequence[Any] = (), /) -> None:
        self._cursor.execute(sql.replace("%", "%%").replace("?", "%s"), values)

    def executemany(self, sql: str, rows: Iterable[Sequence[Any]], /) -> None:
        for row in rows:
            self.execute(sql, row)

    def fetchall(self) -> Sequence[Sequence[Any]]:
        return self._cursor.fetchall()


class PostgresStore(SqlStore):
    """The aggregate recorder, because order is the entry number: notification ids would have gaps."""

    recorder: PostgresAggregateRecorder
    cache_tables = (
        _if_missing("cache_snapshots", "number bigint PRIMARY KEY, hash text, fold text, state bytea"),
        _if_missing("cache_index", 'tag text COLLATE "C", number bigint, PRIMARY KEY (tag, number)'),
    )
    # Dropping the tables would drop the other Judges' rights to them too.
    cache_clearing = (*cache_tables, "TRUNCATE cache_snapshots, cache_index")

    def __init__(self, address: Address) -> None:
        self.datastore = Server(address)
        self.recorder = PostgresAggregateRecorder(self.datastore)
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
                    with store.cursor() as cursor:
                        cursor.execute("ANALYZE stored_events, cache_snapshots, cache_index")
                    filled = True
            except Conflict:
                raise taken(store.label) from None
            except Disconnected as error:
                outcome = advise("The campaign may have been created, so look first", suggest("status"))
                raise StoreError(
                    error.cause, *error.advice, outcome if filled else "The campaign was not created."
                ) from None

    @contextmanager
    def cursor(self, commit: bool = False) -> Iterator[Cursor]:
        with self.datastore.get_connection() as connection:
            cursor = _Cursor(connection)
            if not commit:
                yield cursor
                return
            with connection.transaction():
                cursor.execute(
                    f"SET LOCAL lock_timeout = {CACHE_LOCK_MS}; LOCK TABLE {MARK} IN EXCLUSIVE MODE"
                )
                yield cursor

    def query(self, sql: str, *values: object) -> Sequence[Sequence[Any]]:
        return _retried_once(lambda: SqlStore.query(self, sql, *values))

    def select(self, after: int, upto: int, limit: int | None = None) -> list[Row]:
        return _retried_once(lambda: SqlStore.select(self, after, upto, limit))

    def append(self, rows: Iterable[Row]) -> None:
        # `Server` has one connection, so every page is inside this transaction.
        with self.datastore.transaction(commit=True):
            for page in pages(rows):
                self.recorder.insert_events(as_stored_events(page))

    def add_tags(self, cursor: Cursor, tags: Iterable[Tag]) -> None:
        sql = "INSERT INTO cache_index SELECT * FROM unnest(?::text[], ?::bigint[]) ON CONFLICT DO NOTHING"
        for page in pages(tags):
            cursor.execute(sql, [[tag for tag, _ in page], [number for _, number in page]])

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
        if not self.datastore.psycopg_python_types:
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
            for statement in (AMENDMENTS_INDEX, *self.cache_tables):
                cursor.execute(statement)
        self.datastore.register_type_adapters()


def _retried_once(read: Callable[[], T]) -> T:
    """A read may safely be repeated if the server restarted under it."""
    with suppress(Disconnected):
        return read()
    return read()
