"""The entries of one campaign, checked as they are read."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import merge
from itertools import chain, islice, starmap
from operator import attrgetter
from typing import Any, NamedTuple

from ledger import progress
from ledger.entry import AMENDING, Entry, decode, envelope, stored_hash, too_new
from ledger.errors import Damaged, StoreError
from ledger.store.base import AMENDMENT, ENTRY, PAGE, Row, Store, replaced
from ledger.system import System, load_system, system_names

MISSING = "is missing: it was removed or renumbered"
SHORT_READ = 100
SHORT_SCAN = 256
DECODED_AHEAD = 32
Sieve = Callable[[int, bytes], bool]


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


class _Scanned(NamedTuple):
    """A run of entries by tag, and the hash of the last. It never changes, so threads may share it."""

    after: int
    upto: int
    hash: str
    by_tag: dict[str, list[Entry]]

    def with_tag(self, tag: str, after: int, upto: int) -> list[Entry]:
        return [entry for entry in self.by_tag.get(tag, ()) if after < entry.number <= upto]

    def extended(self, entries: Iterable[Entry]) -> "_Scanned":
        upto, digest = self.upto, self.hash
        added: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            upto, digest = entry.number, entry.hash
            for tag in entry.tags():
                added[tag].append(entry)
        longer = {tag: self.by_tag.get(tag, []) + later for tag, later in added.items()}
        return _Scanned(self.after, upto, digest, self.by_tag | longer)


class Log:
    def __init__(self, store: Store, system: System[Any] | None = None, remembered: int = 0) -> None:
        """For one job that rereads entries, such as an export, it can keep the last `remembered` that it read."""
        self.store = store
        self._most_scanned = max(SHORT_SCAN, remembered)
        self._scanned = _Scanned(0, 0, "", {})
        self._decoded = lru_cache(remembered)(self._decode) if remembered else self._decode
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

    def decoded(self, rows: Iterable[Sequence[Any]]) -> Iterator[Entry]:
        """Rows that were fetched from the store, each checked by itself.

        Decoding in batches is a tenth faster than one at a time. They start small, since a reader may stop early.
        """
        entries, size = starmap(self._decoded, rows), 1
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
        for entry in self.decoded(chain.from_iterable(self._pages(after, upto))):
            if entry.prev != prev and prev is not None:
                number = entry.number
                raise Damaged(max(1, number - 1), f"or {number} was rewritten: the chain breaks between them")
            prev = entry.hash
            yield entry

    def sifted(self, after: int, upto: int, wanted: Sieve, newest_first: bool = False) -> Iterator[Entry]:
        """The entries that `wanted` picks by their number and bytes. The others are not decoded or checked."""
        starts = range(after, upto, PAGE)
        for start in reversed(starts) if newest_first else starts:
            rows = chain.from_iterable(self._pages(start, min(upto, start + PAGE)))
            picked = [row for row in rows if not isinstance(row[2], bytes) or wanted(row[0], row[2])]
            yield from self.decoded(reversed(picked) if newest_first else picked)

    def read_back(self, after: int, upto: int) -> Iterator[Entry]:
        size = 8
        while upto > after:
            start = max(after, upto - size)
            yield from reversed(list(self.read(start, upto)))
            upto, size = start, min(size * 4, PAGE)

    def scan(self, tag: str, after: int, upto: int, newest_first: bool = False) -> Iterator[Entry]:
        """The entries that have a tag, found without the index."""
        if 0 < upto - after <= self._most_scanned:
            found = self._scanned_over(after, upto).with_tag(tag, after, upto)
            return reversed(found) if newest_first else iter(found)
        entries = (self.read_back if newest_first else self.read)(after, upto)
        return (entry for entry in entries if tag in entry.tags())

    def _scanned_over(self, after: int, upto: int) -> "_Scanned":
        """One report asks many times about the entries that the index lacks, so they are kept while they hold."""
        kept = self._scanned
        adjoins = kept.after <= after <= kept.upto and upto - kept.after <= self._most_scanned
        if not (adjoins and self.hash_at(kept.upto) == kept.hash):
            kept = _Scanned(after, after, "", {})
        if upto > kept.upto:
            kept = self._scanned = kept.extended(self.read(kept.upto, upto, kept.hash or None))
        return kept

    def numbered(self, numbers: Sequence[int]) -> Iterator[Entry]:
        rows = {row.number: row for row in self.store.numbered(numbers)}
        for number in numbers:
            if number not in rows:
                raise Damaged(number, MISSING)
            yield self._decoded(*rows[number])

    def amendments(self, after: int, upto: int) -> Iterator[Entry]:
        while after < upto:
            page = self.store.amendments(after, upto, PAGE)
            yield from self.decoded(page)
            after = page[-1].number if len(page) == PAGE else upto

    def _pages(self, after: int, upto: int) -> Iterator[Sequence[Sequence[Any]]]:
        """The rows in order, with none missing."""
        fetch = self.store.scan if upto - after > SHORT_READ else self.store.select
        number = after
        while number < upto:
            if upto - after > PAGE:
                progress.report("Reading entries", number - after, upto - after)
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
