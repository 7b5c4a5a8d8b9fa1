"""Comparing the stored read models with the log, for `verify`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ledger.entry import Entry
from ledger.errors import StoreError, Unavailable
from ledger.log.entries import Log
from ledger.log.fold import APPLY_ERRORS
from ledger.log.read_models.filling import MODELS, projector_after
from ledger.log.read_models.model import Projector, ReadModel, Replay
from ledger.log.read_models.segments import (
    STAMPS,
    TAGS_NAME,
    Stamp,
    checkpoint,
    decoded,
    digest,
    encoded,
    inflated,
    stamps,
)
from ledger.store.base import Segment

# Costly models are made again for this many of the latest entries.
# Before those, their rows are held to the digest that was stamped with the log's hash when they were made.
REMADE = 1024


class Comparison:
    """Of the runs in a range, which begins and ends with one. `reach` is the checkpoint."""

    def __init__(self, log: Log, after: int, upto: int, reach: int) -> None:
        self.log = log
        self.after = after
        self.upto = upto
        self.reach = reach
        self._differing: set[str] = set()
        self._projectors: dict[str, Projector[Any]] = {}

    def watching(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Passes on the entries that follow `after`, and compares each run as it goes by."""
        ends = self._ends()
        end, run = next(ends, 0), []
        for entry in entries:
            if end:
                run.append(entry)
            if entry.number == end:
                self._compare(run)
                end, run = next(ends, 0), []
            yield entry

    def differing(self) -> list[str]:
        """The names of the models that differ, once the entries have gone by."""
        # A writer may have made runs again meanwhile, for a later log than the one that was read.
        return sorted(self._differing) if self._differing and checkpoint(self.log) == self.reach else []

    def _ends(self) -> Iterator[int]:
        try:
            yield from (last for last, _ in stamps(self.log.store, TAGS_NAME, self.after, self.upto, False))
        except Unavailable:
            raise
        except StoreError:
            self._differing.add(TAGS_NAME)

    def _compare(self, run: list[Entry]) -> None:
        after, end = run[0].number - 1, run[-1].number
        stored: defaultdict[str, dict[str, Segment]] = defaultdict(dict)
        with _unless_damaged():
            for segment in self.log.store.all_segments(after, end):
                stored[segment.model][segment.key] = segment
                if segment.upto != end:
                    self._differing.add(str(segment.model))
        for model in MODELS:
            agrees = False
            with _unless_damaged():
                agrees = model.name in self._differing or self._agrees(model, run, stored[model.name])
            if not agrees:
                self._differing.add(model.name)

    def _agrees(self, model: ReadModel[Any], run: list[Entry], stored: dict[str, Segment]) -> bool:
        last = run[-1]
        (stamp,) = decoded(stored.pop(STAMPS), Stamp)[1]
        if (stamp.hash, stamp.digest) != (last.hash, digest(stored.values())):
            return False
        if model.costly and last.number <= self.reach - REMADE:
            return True
        if model.name not in self._projectors:
            self._projectors[model.name] = projector_after(
                Replay(self.log, run[0].number - 1, self.reach), model
            )
        made = self._projectors[model.name].take(run)
        return made.keys() == stored.keys() and all(
            encoded(rows) == inflated(stored[key]) for key, rows in made.items()
        )


@contextmanager
def _unless_damaged() -> Iterator[None]:
    """Ends the block if rows cannot be read or made. If that is the log's fault, `verify` names the entry."""
    try:
        yield
    except Unavailable:
        raise
    except (StoreError, *APPLY_ERRORS):
        pass
