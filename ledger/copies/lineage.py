"""Two copies of one campaign: where they part, and which of their later entries are the same."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from ledger.common.amending.amendments import STEPS
from ledger.common.amending.skips import CommandMatched
from ledger.common.amending.strikes import amendments_in
from ledger.entry import MERGED, Entry
from ledger.grammar import LONGEST_NAME
from ledger.log.history import History

HASH_DIGITS = 20
# It begins the identity of an entry that a merge writes for this copy alone.
OWN = "own:"


def identity(entry: Entry) -> str:
    """The same in every copy, however often the entry has been merged: the seal under which it was written."""
    return entry.merged_from or f"{entry.number}:{entry.hash[:HASH_DIGITS]}"


def merged_origin(entry: Entry) -> str:
    """The `origin` that the entry has once it is merged."""
    return f"{MERGED}{identity(entry)} {entry.imported_as}"[:LONGEST_NAME].strip()


def last_shared(here: History, there: History) -> int:
    """Each hash covers all before it, so the copies agree up to one entry and nowhere after."""
    numbers = range(1, min(here.number, there.number) + 1)
    return bisect_left(numbers, True, key=lambda it: here.log.hash_at(it) != there.log.hash_at(it))


def _steps_over_merges(history: History, after: int) -> Iterator[tuple[int, int, bool]]:
    """Each undo or redo of a merge: its number, the merge's first entry, and whether the merge then stands."""
    for step in history.log.amendments(after, history.number):
        if step.verb in STEPS and (events := amendments_in(step)):
            target = history.entry(events[0].last)
            if target.merged_from:
                yield step.number, target.batch or target.number, events[0].stands


class Branch:
    """One copy's entries after entry `start`.

    A merge that was undone counts as never made. Its entries are new to this copy again, and the undo is not
    passed on, where it would strike the originals.
    """

    def __init__(self, history: History, start: int) -> None:
        self.history = history
        self.start = start
        steps = list(_steps_over_merges(history, start))
        self._steps = {number for number, _, _ in steps}
        self._merges = {batch: stands for _, batch, stands in steps}
        self._replaced: set[int] = set()
        # The entries that count, by identity.
        self.numbers: dict[str, int] = {}
        # The standing lines that say another copy's entry is here already: by the entry that did it, and their numbers.
        self.matches: dict[int, list[Entry]] = defaultdict(list)
        self.matched: set[int] = set()
        for entry in filter(self.counts, self.entries()):
            if earlier := self.numbers.get(identity(entry)):
                self._replaced.add(earlier)
            self.numbers[identity(entry)] = entry.number
            for event in entry.events_of(CommandMatched):
                self.matched.add(entry.number)
                if history.stands(entry.number):
                    self.matches[event.entry].append(entry)

    def entries(self) -> Iterator[Entry]:
        """Struck ones too."""
        return self.history.entries(self.start, struck=True)

    def counts(self, entry: Entry) -> bool:
        """False for the entries of a merge that was undone, the undo or redo of a merge, and a merge's own entries.

        Nor does an entry count that a later merge has brought in again, after another answer.
        """
        if entry.merged_from.startswith(OWN) or entry.number in self._replaced:
            return False
        if entry.merged_from:
            return self._merges.get(entry.batch or entry.number, True)
        return entry.number not in self._steps

    def holds(self, entry: Entry) -> bool:
        """Whether it has an entry of the other copy's, in any form."""
        return entry.number <= self.start or identity(entry) in self.numbers

    def struck(self, entry: Entry) -> bool:
        """Whether it has an entry of the other copy's, and has struck it."""
        number = entry.number if entry.number <= self.start else self.numbers.get(identity(entry))
        return number is not None and number not in self.matched and not self.history.stands(number)

    def took_for(self, entry: Entry, own: Entry) -> bool:
        """Whether a merge has counted an entry of the other copy's as one of its own."""
        return identity(entry) in map(identity, self.matches[own.number])


def branches(here: History, there: History, shared: int) -> tuple[Branch, Branch]:
    """From where the copies part, or from before a shared merge that one of them has undone or redone since."""
    merges = [batch for copy in (here, there) for _, batch, _ in _steps_over_merges(copy, shared)]
    start = min([shared, *(batch - 1 for batch in merges)])
    return Branch(here, start), Branch(there, start)
