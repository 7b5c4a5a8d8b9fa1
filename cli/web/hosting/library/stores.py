"""Where hosted campaigns and the bytes of their backups lie: in a folder, or in a database.

Only the server makes up a campaign's key or a backup's name, so nothing that a user sends can steer a path.
"""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Protocol

from cli.application.files.database import Database
from ledger.confinement import confined
from ledger.copies.backup import backup
from ledger.errors import StoreError
from ledger.store import label
from ledger.store.base import STREAM, Store
from ledger.store.disk import SIDE_FILES, drafts_of, stamp

PART = 1_000_000


class Stores(Protocol):
    """A failure is a `StoreError`."""

    # How every campaign's place begins, up to its key.
    prefix: str
    # What the errors that visitors read must not name.
    secret: str

    def location(self, key: str) -> str: ...

    def stamps(self, keys: Sequence[str]) -> dict[str, str]:
        """For each that exists, something that every new entry changes. No campaign is opened."""

    def size(self, keys: Sequence[str]) -> int:
        """The bytes that they take together, without their backups."""

    def erase(self, key: str) -> None:
        """With its backups, and anything that a crash left of its making."""

    def save_backup(self, key: str, name: str, store: Store) -> str:
        """Makes a verified copy, and returns its seal."""

    def open_backup(self, key: str, name: str) -> AbstractContextManager[Path]: ...

    def erase_backup(self, key: str, name: str) -> None: ...


def out_of_sight(stores: Stores) -> AbstractContextManager[None]:
    """For whatever is done on a visitor's behalf, or shown to one later."""
    return confined(stores.secret, str(Path(gettempdir(), "karmaledger-")))


class Files:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.secret = str(folder)
        self.prefix = self.location("").removesuffix(".karma")

    def location(self, key: str) -> str:
        return str(self._folder / "campaigns" / f"{key}.karma")

    def stamps(self, keys: Sequence[str]) -> dict[str, str]:
        return {key: str(tuple(found)) for key in keys if (found := stamp(self.location(key)))}

    def size(self, keys: Sequence[str]) -> int:
        return sum(found.size for key in keys if (found := stamp(self.location(key))))

    def erase(self, key: str) -> None:
        with _explained():
            for ending in ("", *SIDE_FILES):
                Path(self.location(key) + ending).unlink(missing_ok=True)
            for draft in drafts_of(Path(self.location(key))):
                draft.unlink(missing_ok=True)
            if (backups := self._backup(key, "").parent).exists():
                shutil.rmtree(backups)

    def save_backup(self, key: str, name: str, store: Store) -> str:
        with _explained():
            (path := self._backup(key, name)).parent.mkdir(0o700, parents=True, exist_ok=True)
        return backup(store, path)

    def open_backup(self, key: str, name: str) -> AbstractContextManager[Path]:
        return nullcontext(self._backup(key, name))

    def erase_backup(self, key: str, name: str) -> None:
        with _explained():
            self._backup(key, name).unlink(missing_ok=True)

    def _backup(self, key: str, name: str) -> Path:
        return self._folder / "backups" / key / f"{name}.karma"


class Schemas:
    """A backup is a campaign's file, in rows of the register, so that every process can restore it.

    As schemas, backups would soon make more tables than `pg_dump` can lock.
    """

    def __init__(self, url: str, database: Database) -> None:
        self._url = url
        self._query = database.query
        self.secret = label(url).partition("://")[2]  # The scheme has two spellings.
        self.prefix = label(self.location(""))

    def location(self, key: str) -> str:
        return f"{self._url}#{_schema(key)}"

    def stamps(self, keys: Sequence[str]) -> dict[str, str]:
        tables = self._query(
            "SELECT schemaname FROM pg_tables WHERE tablename = 'stored_events' AND schemaname = ANY(?)",
            list(map(_schema, keys)),
        )
        heads = " UNION ALL ".join(
            f"SELECT '{schema}', max(originator_version) FROM {schema}.stored_events WHERE originator_id = '{STREAM}'"
            for (schema,) in tables
        )
        rows = self._query(heads) if heads else []
        return {schema.removeprefix(_schema("")): str(head) for schema, head in rows}

    def size(self, keys: Sequence[str]) -> int:
        [(size,)] = self._query(
            """SELECT sum(pg_total_relation_size(pg_class.oid)) FROM pg_class
            JOIN pg_namespace ON pg_namespace.oid = relnamespace WHERE relkind = 'r' AND nspname = ANY(?)""",
            list(map(_schema, keys)),
        )
        return int(size or 0)

    def erase(self, key: str) -> None:
        self._query(f"DROP SCHEMA IF EXISTS {_schema(key)} CASCADE")  # Its backups went with its row.

    def save_backup(self, key: str, name: str, store: Store) -> str:
        with _scratch() as path:
            seal = backup(store, path)
            with path.open("rb") as file:
                for number, data in enumerate(iter(partial(file.read, PART), b"")):
                    self._query("INSERT INTO backup_parts VALUES (?, ?, ?, ?)", key, name, number, data)
        return seal

    @contextmanager
    def open_backup(self, key: str, name: str) -> Iterator[Path]:
        one_part = "SELECT data FROM backup_parts WHERE campaign = ? AND name = ? AND number = ?"
        with _scratch() as path:
            with path.open("wb") as file:
                for number in count():
                    if not (rows := self._query(one_part, key, name, number)):
                        break
                    file.write(rows[0][0])
            yield path

    def erase_backup(self, key: str, name: str) -> None:
        self._query("DELETE FROM backup_parts WHERE campaign = ? AND name = ?", key, name)


def _schema(key: str) -> str:
    return f"campaign_{key}"


@contextmanager
def _scratch() -> Iterator[Path]:
    with _explained(), TemporaryDirectory(prefix="karmaledger-") as folder:
        yield Path(folder, "backup.karma")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"The server's disk cannot be used: {error.strerror}.", "Tell its owner.") from None
