"""A read model as of one entry: the stored rows as far as they hold, and the rest made in memory."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar

from ledger.common.amending.strikes import standing
from ledger.errors import StoreError
from ledger.log.entries import Log
from ledger.log.read_models.model import Projector, ReadModel, Replay, Rows, V
from ledger.log.read_models.segments import checkpoint, decoded, inflated, last_value, stamps
from ledger.store.base import PAGE, Garbled, Segment

T = TypeVar("T")
# `at` fetches the segments of this many entries at once.
WINDOW = 8192
MOST_WINDOWS = 32


def stored_upto(log: Log, model: ReadModel[Any], reach: int, number: int) -> int:
    """How far the rows that were stored with the checkpoint at `reach` are those of the log as of an entry."""
    if not (model.folded and reach):
        return min(reach, number)
    # The rows from a struck entry on are stored again, so a run's horizon tells whether a later strike changed it.
    untouched = min(standing(log.amendments(reach, number)), default=number + 1) - 1
    for last, stamp in stamps(log.store, model.name, 0, untouched, newest_first=True):
        if stamp.horizon <= number:
            return last
    return 0


class _Recent(NamedTuple):
    """Rows that were made in memory, up to an entry with this hash. It never changes, so threads may share it."""

    # The read model, and the one character to whom it was held.
    of: tuple[ReadModel[Any], str | None]
    after: int
    upto: int
    hash: str
    rows: dict[str, Rows[Any]]


class _Window:
    """The segments of one key that bear on `WINDOW` entries. Each is decoded when it is first needed."""

    def __init__(self, segments: list[Segment], value_type: Any) -> None:
        by_end = {segment.upto: segment for segment in segments}
        self._ends = sorted(by_end)
        self._rows = cache(lambda end: decoded(by_end[end], value_type))

    def row_at(self, number: int) -> tuple[int, Any]:
        # The first segment that reaches the entry may begin after it.
        place = bisect_left(self._ends, number)
        for end in reversed(self._ends[max(0, place - 1) : place + 1]):
            numbers, values = self._rows(end)
            if row := bisect_right(numbers, number):
                return numbers[row - 1], values[row - 1]
        return 0, None


class _Moved(Exception):
    """What is stored turned out to be other than was assumed, so the question must be asked again."""


class Reading(Generic[V]):
    """Ranges leave out `after` and include `upto`. No read of the store stays open between two rows."""

    _windows: dict[tuple[str, int], _Window]

    def __init__(self, log: Log, model: ReadModel[V], number: int, only: str | None = None) -> None:
        self.log = log
        self.model = model
        self.number = number
        self.only = only
        self._locate(checkpoint(log, model.name))

    def rows(
        self,
        key: str,
        after: int = 0,
        upto: int | None = None,
        newest_first: bool = False,
        worth_decoding: Callable[[bytes], bool] | None = None,
    ) -> Iterator[tuple[int, V]]:
        """`worth_decoding` may pass over whole segments by their bytes, in which text is plain UTF-8."""
        upto = self.number if upto is None else min(upto, self.number)
        limit = 2  # Most readers want only the first few.
        while after < upto:
            found, after, upto = self._retried(
                self._next, key, after, upto, limit, newest_first, worth_decoding
            )
            yield from reversed(found) if newest_first else found
            limit = min(limit * 4, 64)

    def last(self, key: str) -> V | None:
        """The value of the key's last row."""
        stored = self._stored
        found = next((value for _, value in self.rows(key, newest_first=True)), None)
        # Rows that were made anew meanwhile end their runs elsewhere, perhaps in the range already passed.
        return found if stored == self._stored else self.last(key)

    def at(self, key: str, number: int) -> tuple[int, V | None]:
        """The key's last row up to an entry, or 0 and None. It is quick for many entries that lie near each other."""
        return self._retried(self._row_at, key, number)

    def count(self, key: str, upto: int) -> int:
        return self._retried(self._count, key, min(upto, self.number))

    def _next(
        self,
        key: str,
        after: int,
        upto: int,
        limit: int,
        newest_first: bool,
        worth_decoding: Callable[[bytes], bool] | None,
    ) -> tuple[list[tuple[int, V]], int, int]:
        """The rows at one end of a range, in the order of the log, and the range that is left."""
        stored = self._stored
        if (upto > stored) if newest_first else (after >= stored):
            edge = max(after, stored)
            return _between(self._recent().get(key, ([], [])), edge, upto), after, edge
        end = min(upto, stored)
        segments = sorted(self._fetch(key, after, end, limit, newest_first))
        found: list[tuple[int, V]] = []
        for segment in segments:
            body = inflated(segment)
            if worth_decoding is None or worth_decoding(body):
                found += _between(decoded(segment, self.model.value_type, body), after, end)
        if len(segments) < limit:
            return (found, after, after) if newest_first else (found, end, upto)
        if newest_first:
            return found, after, min(end, decoded(segments[0], self.model.value_type)[0][0] - 1)
        return found, min(end, segments[-1].upto), upto

    def _row_at(self, key: str, number: int) -> tuple[int, V | None]:
        if number > self._stored:
            numbers, values = self._recent().get(key, ([], []))
            if place := bisect_right(numbers, number):
                return numbers[place - 1], values[place - 1]
            number = self._stored
        start = number - number % WINDOW
        if not (window := self._windows.get((key, start))):
            before = self._fetch(key, 0, start, 2, newest_first=True)
            within = self._fetch(key, start, min(start + WINDOW, self._stored), WINDOW + 1)
            if len(self._windows) >= MOST_WINDOWS:
                self._windows = {}
            window = self._windows[key, start] = _Window(before + within, self.model.value_type)
        return window.row_at(number)

    def _count(self, key: str, upto: int) -> int:
        total, after, end = 0, 0, min(upto, self._stored)
        while after < end and (segments := self._fetch(key, after, end, PAGE)):
            *whole, last = segments
            total += sum(segment.size for segment in whole)
            total += bisect_right(decoded(last, self.model.value_type)[0], end)
            after = last.upto
        return total + sum(1 for _ in self.rows(key, end, upto))

    def _fetch(
        self, key: str, after: int, upto: int, limit: int, newest_first: bool = False
    ) -> list[Segment]:
        if after >= upto:
            return []
        store = self.log.store
        try:
            segments = store.segments(self.model.name, key, after, upto, limit, newest_first)
            moved = store.checkpoint() != self._reach
        except Garbled:
            raise
        except StoreError:
            self._locate(0)  # A cache never fails a read.
            raise _Moved from None
        if moved:
            self._locate(checkpoint(self.log, self.model.name))
            raise _Moved
        return segments

    def _retried(self, read: Callable[..., T], *arguments: object) -> T:
        while True:
            try:
                return read(*arguments)
            except _Moved:
                pass
            except Garbled:
                self._locate(0)
                with suppress(StoreError):
                    self.log.store.clear_caches()  # The next load makes them again.

    def _locate(self, reach: int) -> None:
        try:
            self._reach, self._stored = reach, stored_upto(self.log, self.model, reach, self.number)
        except StoreError:
            self._reach = self._stored = 0  # If the fault is the log's, reading it will show that.
        self._rows: dict[str, Rows[V]] | None = None
        self._windows = {}

    def _recent(self) -> dict[str, Rows[V]]:
        """The rows after the stored ones. There may be more, from before or after."""
        if self._rows is None:
            recent = self.log.recent_rows
            kept = recent.get(self.model.name)
            if not (kept and self._serves(kept)):
                kept = _Recent((self.model, self.only), self._stored, self._stored, "", {})
            if kept.upto < self.number:
                kept = recent[self.model.name] = self._extended(kept)
            self._rows = kept.rows
        return self._rows

    def _serves(self, kept: _Recent) -> bool:
        if kept.of != (self.model, self.only) or kept.after != self._stored:
            return False
        if kept.hash != self.log.hash_at(kept.upto):
            return False
        if not self.model.folded:
            return True
        return kept.upto <= self.number and not any(self.log.amendments(kept.upto, self.number))

    def _extended(self, kept: _Recent) -> _Recent:
        def latest(key: str) -> V | None:
            if key in kept.rows:
                value: V = kept.rows[key][1][-1]
                return value
            return last_value(self.model, self._fetch(key, 0, kept.after, 2, newest_first=True), kept.after)

        replay = Replay(self.log, kept.upto, self.number)
        projector = Projector(self.model, replay, latest, self.only)
        added: dict[str, list[Rows[V]]] = {}
        for entries in replay.batches():
            for key, rows in projector.take(entries).items():
                added.setdefault(key, [kept.rows[key]] if key in kept.rows else []).append(rows)
        longer = {key: _joined(parts) for key, parts in added.items()}
        return kept._replace(upto=self.number, hash=entries[-1].hash, rows=kept.rows | longer)


def _joined(parts: list[Rows[V]]) -> Rows[V]:
    numbers, values = zip(*parts, strict=True)
    return list(chain(*numbers)), list(chain(*values))


def _between(rows: Rows[V], after: int, upto: int) -> list[tuple[int, V]]:
    numbers, values = rows
    span = slice(bisect_right(numbers, after), bisect_right(numbers, upto))
    return list(zip(numbers[span], values[span], strict=True))
