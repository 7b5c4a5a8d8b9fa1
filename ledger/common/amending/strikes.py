"""Which entries stand. Nothing is edited or deleted: a later entry strikes or restores an earlier one."""

from collections.abc import Iterable, Mapping
from typing import ClassVar

from ledger.entry import Entry
from ledger.errors import Damaged
from ledger.event import Event
from ledger.names import Names
from ledger.spans import EntryLink, joined, say


class Revising(Event):
    """An event that strikes, restores or corrects earlier entries."""

    @property
    def numbers(self) -> range:
        raise NotImplementedError


class Amended(Revising):
    withheld = ()

    stands: ClassVar[bool]

    first: int
    last: int

    @property
    def numbers(self) -> range:
        return range(self.first, self.last + 1)

    def inverse(self) -> "Amended":
        return (EntriesStruck if self.stands else EntriesRestored)(first=self.first, last=self.last)

    def tell(self, names: Names) -> str:
        ends = map(EntryLink, dict.fromkeys((self.first, self.last)))
        return say("Restored " if self.stands else "Struck ", joined(" to ", ends))


class EntriesStruck(Amended):
    kind = "entries_struck"
    stands = False


class EntriesRestored(Amended):
    kind = "entries_restored"
    stands = True


def amendments_in(entry: Entry) -> list[Amended]:
    found = entry.events_of(Amended)
    if not all(1 < event.first <= event.last < entry.number for event in found):
        raise Damaged(entry.number, "strikes or restores an entry that cannot be")
    return found


def standing(amendments: Iterable[Entry]) -> dict[int, bool]:
    """For each entry that the amendments touch, whether it stands after them."""
    verdicts: dict[int, bool] = {}
    for entry in amendments:
        for event in amendments_in(entry):
            verdicts.update(dict.fromkeys(event.numbers, event.stands))
    return verdicts


def as_events(verdicts: Mapping[int, bool]) -> list[Amended]:
    """The fewest events that restore (True) or strike these entries, latest first."""
    events: list[Amended] = []
    for number, stands in sorted(verdicts.items(), reverse=True):
        adjoins = events and events[-1].stands == stands and events[-1].first == number + 1
        last = events.pop().last if adjoins else number
        events.append((EntriesRestored if stands else EntriesStruck)(first=number, last=last))
    return events
