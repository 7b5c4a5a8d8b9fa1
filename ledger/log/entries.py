"""The entries of one campaign, checked as they are read."""

from collections.abc import Hashable, Iterable, Iterator
from heapq import merge
from itertools import islice, starmap
from operator import attrgetter
from typing import Any

from ledger import progress
from ledger.entry import Entry, envelope, stored_hash, too_new
from ledger.errors import Damaged, StoreError
from ledger.store.base import PAGE, STREAM, Row, Store, pages, replaced
from ledger.store.mapper import EntryMapper, as_bytes, event_store
from ledger.system import System, load_system, system_names

MISSING = "is missing: it was removed or renumbered"
# The entries after the latest snapshot are read for the state and again for each read model, so some are kept.
REMEMBERED = 768
DECODED_AHEAD = 32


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
        # By read model, the rows that were last made in memory, which the next reader usually needs only to extend.
        self.recent_rows: dict[str, Any] = {}
        # What readers have made from it and may use again. Each knows how to tell whether it still holds.
        self.derived: dict[Hashable, Any] = {}
        self.system = system or system_of(as_bytes(self._row(1).raw))
        self._mapper = EntryMapper(self.system.parser_of, remembered)
        self._events = event_store(store, self._mapper)

    def forget(self) -> None:
        """Frees the entries that it keeps. They are in a cycle, for which a server's collector seldom looks."""
        self._mapper.remembering.cache_clear()
        self.derived.clear()

    def append(self, entry: Entry) -> None:
        self.check_holds(entry.number - 1, entry.prev)
        self._events.put([entry])

    def check_holds(self, number: int, digest: str) -> None:
        """Raises if the store is no longer the one from which this entry was read."""
        self.store.check_in_place()
        if number and self.hash_at(number) != digest:
            raise replaced(self.store.label)

    def check_system(self) -> None:
        """Raises if a campaign of another game has taken the place of the one that was opened."""
        if (found := system_of(as_bytes(self._row(1).raw))).name != self.system.name:
            raise StoreError(
                f"{self.store.label} was replaced by a {found.name} campaign, and was opened as {self.system.name}.",
                "Nothing was stored. Close it and open it again.",
            )

    def entry(self, number: int) -> Entry:
        return self._mapper.remembering(*self._row(number))

    def hash_at(self, number: int) -> str | None:
        return stored_hash(as_bytes(rows[0].raw)) if (rows := self.store.numbered([number])) else None

    def seal(self, number: int | None = None) -> str:
        """That of an entry, or else of the last one that is stored."""
        number = self.store.last() if number is None else number
        return f"{number}:{self.hash_at(number)}"

    def read(self, after: int, upto: int, prev: str | None = None) -> Iterator[Entry]:
        """In order, with the numbering and the chain checked. `prev` is the hash of entry `after`, if known."""
        short, number = upto - after <= self._remembered, after
        give_way = progress.waiter.get()
        try:
            for entry in (
                self._events.get(STREAM, gt=after, lte=upto) if short else self._scanned(after, upto)
            ):
                if entry.number != number + 1:
                    break
                if entry.prev != prev and prev is not None:
                    raise Damaged(
                        max(1, number), f"or {number + 1} was rewritten: the chain breaks between them"
                    )
                number, prev = entry.number, entry.hash
                if give_way:
                    give_way()
                yield entry
        except Damaged as damage:
            if damage.number <= number + 1:
                raise
        if number < upto:
            raise Damaged(number + 1, MISSING)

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
            progress.give_way()
            rows = {row[0]: row for row in self.store.numbered(batch)}
            if absent := [number for number in batch if number not in rows]:
                raise Damaged(absent[0], MISSING)
            wanted = map(rows.__getitem__, batch)
            yield from (
                starmap(self._mapper.remembering, wanted) if size <= self._remembered else self._ahead(wanted)
            )
            size = min(size * 4, PAGE)

    def amendments(self, after: int, upto: int) -> Iterator[Entry]:
        return starmap(self._mapper.remembering, self.store.rows(after, upto, amending=True))

    def _scanned(self, after: int, upto: int) -> Iterator[Entry]:
        """A long read, without the object that a recorder makes of each row."""
        for page in pages(self.store.rows(after, upto)):
            if upto - after > PAGE:
                progress.report(progress.READING, page[0].number - after, upto - after)
            yield from self._ahead(page)

    def _ahead(self, rows: Iterable[Row]) -> Iterator[Entry]:
        """Decoding in batches is a tenth faster than one at a time."""
        for page in pages(rows, DECODED_AHEAD):
            batch: list[Entry] = []
            try:
                batch.extend(starmap(self._mapper.entry_in, page))
            except StoreError:
                yield from batch  # The reader may find an earlier fault, or stop short of this one.
                raise
            yield from batch

    def _row(self, number: int) -> Row:
        for row in self.store.numbered([number]):
            return row
        raise Damaged(number, MISSING)
