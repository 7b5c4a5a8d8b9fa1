"""The entries of one campaign, checked as they are read."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import merge
from itertools import chain, islice, starmap
from operator import attrgetter
from typing import Any

from ledger import progress
from ledger.entry import AMENDING, Entry, decode, envelope, stored_hash, too_new
from ledger.errors import Damaged, StoreError
from ledger.store.base import AMENDMENT, ENTRY, PAGE, Row, Store, replaced
from ledger.system import System, load_system, system_names

MISSING = "is missing: it was removed or renumbered"
SHORT_READ = 100
# The entries after the latest snapshot are read for the state and again for each read model, so a few are kept.
REMEMBERED = 256
DECODED_AHEAD = 32


def stored_bytes(row: Row) -> bytes:
    # An edit made with the sqlite3 program can leave text, or anything else, where the bytes were.
    raw: object = row.raw
    return raw if isinstance(raw, bytes) else str(raw).encode()


def as_row(entry: Entry) -> Row:
    return Row(entry.number, AMENDMENT if entry.amends else ENTRY, entry.raw)


def system_of(first: bytes) -> System[Any]:
    """The game system that a campaign's first entry names."""
    command = envelope(first, 1).command
    if command["verb"] != "init":
        raise Damaged(1, "does not begin a campaign")
    if command.get("system") not in system_names():
        raise too_new(1, f'a game system "{command.get("system")}"')
    return load_system(command["system"])


def interleaved(*streams: Iterable[Entry], newest_first: bool = False) -> Iterator[Entry]:
    """Streams that are each in order, as one that holds each entry once."""
    last = None
    for entry in merge(*streams, key=attrgetter("number"), reverse=newest_first):
        if entry.number != last:
            last = entry.number
            yield entry


class Log:
    def __init__(self, store: Store, system: System[Any] | None = None, remembered: int = REMEMBERED) -> None:
        """It keeps the last `remembered` entries that it read. A longer read passes them by."""
        self.store = store
        self._remembered = remembered
        self._decoded = lru_cache(remembered)(self._decode)
        self.system = system or system_of(stored_bytes(self._row(1)))

    def append(self, entry: Entry) -> None:
        self.check_holds(entry.number - 1, entry.prev)
        self.store.add(as_row(entry))

    def check_holds(self, number: int, digest: str) -> None:
        """Raises if the store is no longer the one from which this entry was read."""
        self.store.check_in_place()
        if number and self.hash_at(number) != digest:
            raise replaced(self.store.label)

    def check_system(self) -> None:
        """Raises if a campaign of another game has taken the place of the one that was opened."""
        if (found := system_of(stored_bytes(self._row(1)))).name != self.system.name:
            raise StoreError(
                f"{self.store.label} was replaced by a {found.name} campaign, and was opened as {self.system.name}.",
                "Nothing was stored. Close it and open it again.",
            )

    def entry(self, number: int) -> Entry:
        return self._decoded(*self._row(number))

    def decoded(self, rows: Iterable[Sequence[Any]], count: int) -> Iterator[Entry]:
        """`count` rows that were fetched from the store, each checked by itself.

        Decoding in batches is a tenth faster than one at a time. They start small, since a reader may stop early.
        """
        entries, size = starmap(self._decoded if count <= self._remembered else self._decode, rows), 1
        while True:
            batch: list[Entry] = []
            try:
                batch.extend(islice(entries, size))
            except StoreError:
                yield from batch  # The reader may find an earlier fault, or stop short of this one.
                raise
            if not batch:
                return
            yield from batch
            size = min(2 * size, DECODED_AHEAD)

    def hash_at(self, number: int) -> str | None:
        return next((stored_hash(stored_bytes(row)) for row in self.store.numbered([number])), None)

    def read(self, after: int, upto: int, prev: str | None = None) -> Iterator[Entry]:
        """In order, with the numbering and the chain checked. `prev` is the hash of entry `after`, if known."""
        for entry in self.decoded(chain.from_iterable(self._pages(after, upto)), upto - after):
            if entry.prev != prev and prev is not None:
                number = entry.number
                raise Damaged(max(1, number - 1), f"or {number} was rewritten: the chain breaks between them")
            prev = entry.hash
            yield entry

    def read_back(self, after: int, upto: int) -> Iterator[Entry]:
        size = 8
        while upto > after:
            start = max(after, upto - size)
            yield from reversed(list(self.read(start, upto)))
            upto, size = start, min(size * 4, PAGE)

    def numbered(self, numbers: Iterable[int]) -> Iterator[Entry]:
        """These entries, in the order given."""
        pending, size = iter(numbers), 4  # Most readers want only the first few.
        while batch := list(islice(pending, size)):
            rows = {row.number: row for row in self.store.numbered(batch)}
            for number in batch:
                if number not in rows:
                    raise Damaged(number, MISSING)
                yield self._decoded(*rows[number])
            size = min(size * 4, PAGE)

    def amendments(self, after: int, upto: int) -> Iterator[Entry]:
        while after < upto:
            page = self.store.amendments(after, upto, PAGE)
            yield from self.decoded(page, len(page))
            after = page[-1].number if len(page) == PAGE else upto

    def _pages(self, after: int, upto: int) -> Iterator[Sequence[Sequence[Any]]]:
        """The rows in order, with none missing."""
        fetch = self.store.scan if upto - after > SHORT_READ else self.store.select
        number = after
        while number < upto:
            if upto - after > PAGE:
                progress.report(progress.READING, number - after, upto - after)
            page = fetch(number, min(upto, number + PAGE), PAGE)
            if page and page[-1][0] != number + len(page):
                page = [row for wanted, row in enumerate(page, number + 1) if row[0] == wanted]
            if not page:
                raise Damaged(number + 1, MISSING)
            yield page
            number += len(page)

    def _decode(self, number: int, topic: str, raw: object) -> Entry:
        """Event names come from the system's closed registry: nothing in a file can name a module to import."""
        entry = decode(raw if isinstance(raw, bytes) else str(raw).encode(), number, self.system.parser_of)
        if topic != (AMENDMENT if entry.command["verb"] in AMENDING else ENTRY):
            raise Damaged(number, "was changed after it was written: its topic does not match")
        return entry

    def _row(self, number: int) -> Row:
        for row in self.store.numbered([number]):
            return row
        raise Damaged(number, MISSING)
