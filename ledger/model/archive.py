"""Keeping the retired out of the cost of a command: their rows stay compressed until someone asks for one."""

import json
import zlib
from abc import abstractmethod
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from dataclasses import fields
from functools import cache, lru_cache
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec

from ledger.advice import advise, suggest
from ledger.errors import StoreError

T = TypeVar("T")

ROWS_PER_PAGE = 128
LARGEST_PAGE = 1_000_000_000
ARCHIVABLE = "archivable"
# A field of the state whose keys are ids, or begin with an id and a colon. It is a plain dict until a
# snapshot is saved with retired characters in it, and an `ArchivedTable` from then on.
Archivable = Annotated[MutableMapping[str, T], ARCHIVABLE]


def archivable_fields(state_type: type) -> tuple[str, ...]:
    return _archivable_fields(state_type)


@cache  # Apart, since mypy takes no dataclass for hashable.
def _archivable_fields(state_type: type) -> tuple[str, ...]:
    return tuple(
        field.name for field in fields(state_type) if ARCHIVABLE in getattr(field.type, "__metadata__", ())
    )


class Archive(NamedTuple):
    """The compressed part of one table. `keys` lists every key in order, and a key's place gives its page."""

    keys: str
    pages: dict[int, str]
    # How many rows the pages held when they were written.
    rows: int

    @property
    def size(self) -> int:
        return len(self.keys) + sum(map(len, self.pages.values()))


class LazyTable(MutableMapping[str, T]):
    """A table that would have to read the archive to list every row."""

    @abstractmethod
    def loaded(self) -> Mapping[str, T]:
        """The rows that can be had without reading the archive, in the table's order."""


class ArchivedTable(LazyTable[T]):
    """Behaves as a dict, in order too. Asking for an archived row loads its page."""

    def __init__(self, state_type: type, field: str, rows: dict[str, T], archive: Archive) -> None:
        self.state_type = state_type
        self.field = field
        self.rows = rows
        self.archive = archive
        self.unread = dict(archive.pages)

    def __getitem__(self, key: str) -> T:
        if key not in self.rows and key in (places := _places(self.archive.keys)):
            self.load(places[key] // ROWS_PER_PAGE)
        return self.rows[key]

    def get(self, key: str, default: Any = None) -> Any:
        return self.rows[key] if key in self.rows else super().get(key, default)

    def __setitem__(self, key: str, value: T) -> None:
        self.rows[key] = value

    def __delitem__(self, key: str) -> None:
        if key in _places(self.archive.keys):
            # Every later key moves up a place, so no page would hold.
            self.rows, self.archive = dict(self.items()), NO_ARCHIVE
        del self.rows[key]

    def __contains__(self, key: object) -> bool:
        return key in self.rows or key in _places(self.archive.keys)

    def __iter__(self) -> Iterator[str]:
        return iter([*_places(self.archive.keys), *self._added()])

    def __reversed__(self) -> Iterator[str]:
        return reversed(list(self))

    def __len__(self) -> int:
        return len(_places(self.archive.keys)) + len(self._added())

    def load(self, page: int) -> None:
        """A row that was set since the page was written keeps its new value."""
        if text := self.unread.get(page):
            part: object = _decoded(text, msgspec.json.Decoder(self.state_type).decode)
            for key, value in getattr(part, self.field).items():
                self.rows.setdefault(key, value)
            self.unread.pop(page, None)

    def loaded(self) -> Mapping[str, T]:
        places, rows = _places(self.archive.keys), dict(self.rows)
        return {key: rows[key] for key in sorted(rows, key=lambda key: places.get(key, len(places)))}

    def _added(self) -> list[str]:
        places = _places(self.archive.keys)
        return [key for key in list(self.rows) if key not in places]


def loaded(table: Mapping[str, T]) -> Mapping[str, T]:
    """The rows that can be had without reading the archive, in the table's order."""
    return table.loaded() if isinstance(table, LazyTable) else table


def archived(
    state_type: type, field: str, table: MutableMapping[str, T], leaves: Callable[[str, T], bool]
) -> MutableMapping[str, T]:
    """The same table, with the rows that `leaves` picks compressed. Pages that gain no row are reused."""
    keys = list(table)
    places = {key: place for place, key in enumerate(keys)}
    changed = {places[key] // ROWS_PER_PAGE for key, row in loaded(table).items() if leaves(key, row)}
    pages: dict[int, str] = {}
    if isinstance(table, ArchivedTable):
        for page in changed:
            table.load(page)
        pages = dict(table.unread)
    elif not changed:
        return table
    kept: dict[str, T] = {}
    leaving: dict[int, dict[str, T]] = {page: {} for page in changed}
    for key, row in loaded(table).items():
        page = places[key] // ROWS_PER_PAGE
        if page in changed and leaves(key, row):
            leaving[page][key] = row
        else:
            kept[key] = row
    for page, rows in leaving.items():
        pages[page] = _encoded(msgspec.json.encode({field: rows}))
    archive = Archive(_encoded(json.dumps(keys).encode()), dict(sorted(pages.items())), len(keys) - len(kept))
    return ArchivedTable(state_type, field, kept, archive)


def _encoded(text: bytes) -> str:
    return b64encode(zlib.compress(text)).decode()


def _decoded(text: str, parse: Callable[[bytes], T]) -> T:
    try:
        return parse(zlib.decompressobj().decompress(b64decode(text), LARGEST_PAGE))
    except (zlib.error, ValueError, TypeError, RecursionError):
        raise StoreError(
            "A snapshot was altered, so the retired characters in it cannot be read. No entry is lost.",
            advise("Make the caches again", suggest("verify", rebuild=True)),
        ) from None


@lru_cache(maxsize=16)  # Copies of a state share their keys.
def _places(keys: str) -> Mapping[str, int]:
    return _decoded(keys, lambda text: {key: place for place, key in enumerate(json.loads(text))})


NO_ARCHIVE = Archive(_encoded(b"[]"), {}, 0)
