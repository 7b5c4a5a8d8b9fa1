"""A roll, or a choice made after the dice, that was taken back and made again."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from ledger.common.amending.strikes import amendments_in
from ledger.entry import Entry
from ledger.log.working_state import WorkingState
from ledger.model.accounts import Transfer
from ledger.names import counted, listed
from ledger.spans import EntryLink, joined, say
from ledger.telling import plain_sentences
from projections.lens import Detector, Finding
from projections.view import View

# More than this many entries on, the same roll is taken to be a new occasion.
NEAR = 20

Occasion = tuple[str, Hashable]


@dataclass(slots=True)
class TakenBack:
    """A struck entry, which is remembered up to entry number `until` in case it is made again."""

    entry: Entry
    until: int
    struck_by: list[int] = field(default_factory=list)


class Rerolls(Detector):
    def __init__(self, view: View, working: WorkingState) -> None:
        super().__init__(view, working)
        self._waiting: dict[int, TakenBack] = {}

    def occasions(self, entry: Entry) -> set[Occasion]:
        """Who rolled, and for what. A system adds its choices that follow the dice."""
        return {(die.who, die.purpose) for die in entry.dice}

    def struck(self, entry: Entry) -> None:
        self._forget_before(entry.number)
        if not entry.batch and self.occasions(entry):
            self._waiting[entry.number] = TakenBack(entry, entry.number + NEAR)

    def amendment(self, entry: Entry) -> None:
        for event in amendments_in(entry):
            number = event.first
            if event.stands or number != event.last or self.view.history.stands(number):
                continue
            taken = self._waiting.get(number) or TakenBack(self.view.entry(number), 0)
            if taken.entry.session == entry.session and self.occasions(taken.entry):
                taken.until, taken.struck_by = entry.number + NEAR, [entry.number]
                self._waiting[number] = taken
        for taken in self._waiting.values():
            taken.until += 1  # An undo does not count towards NEAR.

    def standing(self, entry: Entry) -> Iterator[Finding]:
        if not self._waiting:
            return
        self._forget_before(entry.number)
        occasions = self.occasions(entry)
        if not occasions:
            return
        earlier = [it for _, it in sorted(self._waiting.items()) if it.entry.session == entry.session]
        again = [taken for taken in earlier if occasions & self.occasions(taken.entry)]
        # The same real dice, typed again for the right hero or the right trait.
        moved = [taken for taken in earlier if entry.dice and _faces(taken.entry) == _faces(entry)]
        if mended := next((taken for taken in again if _result(taken.entry) == _result(entry)), None):
            again = again[: again.index(mended) + 1]
        for taken in again or moved:
            del self._waiting[taken.entry.number]
        if again and not (mended and len(again) == 1):
            yield self._finding(again, entry, occasions)

    def _finding(self, again: list[TakenBack], entry: Entry, occasions: set[Occasion]) -> Finding:
        who = sorted({who for taken in again for who, _ in occasions & self.occasions(taken.entry) if who})
        numbers = {entry.number, *(n for taken in again for n in (taken.entry.number, *taken.struck_by))}
        whose = f"{listed(map(self.view.name, who))}: a" if who else "A"
        times = f" {counted(len(again), 'time')}" if len(again) > 1 else ""
        first = again[0].entry
        lines = (
            f"{whose} {'roll' if first.dice else 'choice'} was taken back{times} and made again.",
            say("First, ", EntryLink(first.number), ": ", _outcome(first)),
            say("Kept, ", EntryLink(entry.number), ": ", _outcome(entry)),
        )
        text = joined("\n", lines)
        return Finding("reroll", tuple(sorted(numbers)), who or list(entry.names), text)

    def _forget_before(self, number: int) -> None:
        self._waiting = {at: taken for at, taken in self._waiting.items() if taken.until >= number}


def _faces(entry: Entry) -> list[tuple[int, int]]:
    return [(die.sides, die.face) for die in entry.dice]


def _result(entry: Entry) -> tuple[object, ...]:
    """The dice, payments and successes. If two entries agree in these, the second only mended a typing slip."""
    paid = [(transfer.source, transfer.amount) for transfer in entry.events_of(Transfer)]
    rolls: Iterable[dict[str, object]] = filter(None, (event.as_roll() for event in entry.events))
    return _faces(entry), paid, [roll.get("success") for roll in rolls]


def _outcome(entry: Entry) -> str:
    return joined("; ", plain_sentences(entry)[:4])
