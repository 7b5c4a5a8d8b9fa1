"""Finding the later entries that strike, restore or correct an entry."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from ledger.common.amending.strikes import BLOCK, Amended, Revising, revision_tag
from ledger.entry import Entry
from ledger.log import index
from ledger.log.entries import Log

BLOCKS_AT_ONCE = 64


class Revision(NamedTuple):
    """An event, and the number of the entry that holds it."""

    by: int
    event: Revising


class Revisions:
    """Those among the entries up to `upto`. It reads one block of the index, and what the index lacks."""

    def __init__(self, log: Log, upto: int) -> None:
        self.log = log
        self.upto = upto
        self._indexed: dict[int, list[Revision]] = {}
        self._recent: dict[int, list[Revision]] = defaultdict(list)
        self._recent_after = upto
        # The blocks in which nothing was revised, as most are.
        self._unrevised: set[int] = set()

    def of(self, number: int) -> list[Revision]:
        """In the order of the log, whether or not they stand themselves."""
        block = number // BLOCK
        if block in self._unrevised or number >= self.upto:
            return []
        self._read_recent(max(number, self._covered))
        found = self._recent[block]
        if number < self._covered:
            if block not in self._indexed:
                self._note_empty_blocks(block)
            if block not in self._indexed:
                entries = index.tagged(self.log, revision_tag(block), block * BLOCK, self._covered)
                self._indexed[block] = list(_revisions_in(entries))
            if not (found := self._indexed[block] + found):
                self._unrevised.add(block)
        return sorted((it for it in found if number in it.event.numbers), key=lambda it: it.by)

    def struck_by(self, number: int) -> int | None:
        """The entry that last struck it, unless it has been restored since."""
        verdicts = [(by, event.stands) for by, event in self.of(number) if isinstance(event, Amended)]
        return verdicts[-1][0] if verdicts and not verdicts[-1][1] else None

    @cached_property
    def _covered(self) -> int:
        return min(index.reach(self.log), self.upto)

    def _note_empty_blocks(self, block: int) -> None:
        """Most blocks hold nothing that was revised. Asking for several at once spares a long report many queries."""
        first = block - block % BLOCKS_AT_ONCE
        blocks = {revision_tag(it): it for it in range(first, first + BLOCKS_AT_ONCE)}
        for tag in index.unused(self.log, blocks, self._covered):
            self._indexed[blocks[tag]] = []

    def _read_recent(self, after: int) -> None:
        if after < self._recent_after:
            # Twice as far back each time, so that reading backwards takes few queries.
            after = max(self._covered, min(after, 2 * self._recent_after - self.upto))
            for revision in list(_revisions_in(self.log.read(after, self._recent_after))):
                for block in revision.event.blocks():
                    self._recent[block].append(revision)
            self._recent_after = after


def _revisions_in(entries: Iterable[Entry]) -> Iterator[Revision]:
    for entry in entries:
        yield from (Revision(entry.number, it) for it in entry.events if isinstance(it, Revising))
