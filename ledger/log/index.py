"""Finding entries by tag. The stored index may lag or be missing: whatever it lacks is read from the log."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from ledger.entry import Entry
from ledger.errors import StoreError
from ledger.log.entries import Log
from ledger.log.fold import VERSION
from ledger.store.base import PAGE, Tag

# The index says how far it reaches in rows of its own, so emptying it cannot leave that claim behind.
REACH = f"reach:{VERSION}"
END = 2**62


def reach(log: Log) -> int:
    """The last entry that the index covers."""
    try:
        for number in log.store.tagged(REACH, 0, END, 1, newest_first=True):
            if log.store.tagged(f"reach:{log.hash_at(number)}", number - 1, number, 1):
                return number
    except (StoreError, TypeError):
        pass  # A cache never fails a read.
    return 0


def rows_for(log: Log, after: int, upto: int) -> list[Tag]:
    """The rows that extend the index over these entries."""
    rows: list[Tag] = []
    for entry in log.read(after, upto):
        rows += [(tag, entry.number) for tag in entry.tags()]
        if entry.number == upto:
            rows += [(REACH, upto), (f"reach:{entry.hash}", upto)]
    return sorted(rows)


def tagged(log: Log, tag: str, after: int, upto: int, newest_first: bool = False) -> Iterator[Entry]:
    covered = max(after, min(reach(log), upto))
    indexed = _indexed(log, tag, after, covered, newest_first)
    tail = log.scan(tag, covered, upto, newest_first)
    return chain(tail, indexed) if newest_first else chain(indexed, tail)


def unused(log: Log, tags: Collection[str], upto: int) -> set[str]:
    """Those of the tags that are known to be on no entry up to one."""
    with suppress(StoreError):
        found = set(tags) - log.store.used(list(tags), upto)
        if reach(log) >= upto:
            return found
    return set()


def last_on_or_before(log: Log, day: str, upto: int) -> int:
    """The number of the last entry dated `day` or earlier, or 0."""
    covered = min(reach(log), upto)

    def search(after: int, upto: int) -> int:
        return next((entry.number for entry in log.read_back(after, upto) if entry.day <= day), 0)

    if (number := search(covered, upto)) or not covered:
        return number
    with suppress(StoreError):
        number = log.store.last_tagged("day:", f"day:{day}", covered)
        if reach(log) >= covered:
            return number
    return search(0, covered)


def _lookup(
    log: Log, tag: str, after: int, upto: int, size: int, newest_first: bool
) -> Sequence[Sequence[Any]] | None:
    """None if the index cannot be read, lists what is no entry, or was cleared since its reach was taken."""
    try:
        rows = log.store.tagged_rows(tag, after, upto, size, newest_first)
    except (StoreError, TypeError, ValueError):
        return None
    sound = all(isinstance(number, int) and topic for number, topic, _ in rows)
    return rows if sound and reach(log) >= upto else None


def _indexed(log: Log, tag: str, after: int, upto: int, newest_first: bool) -> Iterator[Entry]:
    size = 16  # Most readers want only the first few.
    while after < upto:
        rows = _lookup(log, tag, after, upto, size, newest_first)
        if rows is None:
            yield from log.scan(tag, after, upto, newest_first)
            return
        yield from log.decoded(rows)
        if len(rows) < size:
            return
        after, upto = (after, rows[-1][0] - 1) if newest_first else (rows[-1][0], upto)
        size = min(size * 4, PAGE)
