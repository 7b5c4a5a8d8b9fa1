"""The game time of any entry. It is not stored, so it is worked out from the entries in which time passed."""

from bisect import bisect_right
from itertools import accumulate

from ledger.common.clock import TimePassed
from ledger.log.history import History

# Entries are looked up a block at a time, so that reading the log costs few queries and one entry no fold.
BLOCK = 512


class Timeline:
    def __init__(self, history: History) -> None:
        self.history = history
        # The clock at the edges of the blocks that have been read, by entry number.
        self._edges = {0: 0}
        self._first = self._last = 0
        self._numbers: list[int] = []
        self._clocks = [0]

    def clock_after(self, number: int) -> int:
        if number >= self.history.number:
            return self.history.state.clock
        if not self._first < number <= self._last:
            self._read((number - 1) // BLOCK * BLOCK)
        return self._clocks[bisect_right(self._numbers, number)]

    def _read(self, first: int) -> None:
        history = self.history
        last = min(first + BLOCK, history.number)
        passed = {
            entry.number: sum(it.seconds for it in entry.events if isinstance(it, TimePassed))
            for entry in history.entries(first, last, tag=f"kind:{TimePassed.kind}")
        }
        if last == history.number:
            self._edges[last] = history.state.clock
        if first in self._edges:
            start = self._edges[first]
        elif last in self._edges:
            start = self._edges[last] - sum(passed.values())
        else:
            start = history.state_after(first).clock
        self._first, self._last = first, last
        self._numbers, self._clocks = list(passed), list(accumulate(passed.values(), initial=start))
        self._edges |= {first: start, last: self._clocks[-1]}
