"""The read models that find entries: by tag, by what they revise, by day, and by the game clock."""

from collections.abc import Iterator
from typing import NamedTuple

from ledger.common.amending.strikes import Amended, Revising
from ledger.common.clock import TimePassed
from ledger.log.read_models.model import ReadModel, Run
from ledger.log.read_models.segments import TAGS_NAME

# Revisions are filed by block of this many entries, so that striking a whole import adds few rows.
BLOCK = 1024
# The key of a model that needs only one.
ALL = "all"


class Revision(NamedTuple):
    """The entries from `first` to `last` were struck, restored or, if `stands` is None, corrected."""

    first: int
    last: int
    stands: bool | None


def _tags(run: Run[None]) -> list[tuple[str, int, None]]:
    return [(tag, entry.number, None) for entry in run.entries for tag in entry.tags()]


def _revisions(run: Run[Revision]) -> Iterator[tuple[str, int, Revision]]:
    for entry in run.entries:
        for event in entry.events:
            if isinstance(event, Revising):
                first, last = event.numbers[0], event.numbers[-1]
                revision = Revision(first, last, event.stands if isinstance(event, Amended) else None)
                for block in range(first // BLOCK, min(last, entry.number) // BLOCK + 1):
                    yield str(block), entry.number, revision


def _days(run: Run[str]) -> Iterator[tuple[str, int, str]]:
    day = run.latest(ALL)
    for entry in run.entries:
        if entry.day != day:
            day = entry.day
            yield ALL, entry.number, day


def _clock(run: Run[int]) -> Iterator[tuple[str, int, int]]:
    clock = run.latest(ALL) or 0
    for entry in run.standing():
        for event in entry.events:
            if isinstance(event, TimePassed):
                clock += event.seconds
                yield ALL, entry.number, clock


# The entries that have each of `Entry.tags`.
TAGS: ReadModel[None] = ReadModel(TAGS_NAME, None, _tags)
REVISIONS: ReadModel[Revision] = ReadModel("revisions", Revision, _revisions)
# The day of play, at each entry where it changes.
DAYS: ReadModel[str] = ReadModel("days", str, _days, folded=True)
# The game clock in seconds, wherever it moves.
CLOCK: ReadModel[int] = ReadModel("clock", int, _clock, folded=True)
