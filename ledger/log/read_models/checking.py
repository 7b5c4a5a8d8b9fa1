"""Comparing the stored read models with the log, for `verify`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from ledger.entry import Entry
from ledger.errors import StoreError, Unavailable
from ledger.log.entries import Log
from ledger.log.fold import APPLY_ERRORS
from ledger.log.read_models.filling import MODELS, projector_after
from ledger.log.read_models.model import Projector, Replay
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

# Costly models are made again for this many of the latest entries, which is the whole of many a campaign.
# Before those, their rows are held to the digest that was stamped with the log's hash when they were made.
REMADE = 2048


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
        after, last = run[0].number - 1, run[-1]
        stored, stamped = self._digests(after, last)
        replay = Replay(self.log, after, self.reach)
        for model in MODELS:
            name, stamp = model.name, stamped.get(model.name)
            if not stamp or (stamp.hash, stamp.digest) != (last.hash, stored[name]):
                self._differing.add(name)
            elif name not in self._differing and not (model.costly and last.number <= self.reach - REMADE):
                if name not in self._projectors:
                    self._projectors[name] = projector_after(replay, model)
                if self._remade(self._projectors[name], run) != stamp.digest:
                    self._differing.add(name)

    def _digests(self, after: int, last: Entry) -> tuple[Counter[str], dict[str, Stamp]]:
        """By model, the digest of what is stored for a run, and its stamp."""
        stored: Counter[str] = Counter()
        stamped: dict[str, Stamp] = {}
        try:
            segments = self.log.store.all_segments(after, last.number)
        except Unavailable:
            raise
        except StoreError:
            return stored, stamped
        for segment in segments:
            try:
                if segment.key == STAMPS:
                    stamped[segment.model] = decoded(segment, Stamp)[1][0]
                else:
                    stored[segment.model] += digest(inflated(segment), segment.size)
            except (StoreError, TypeError):
                self._differing.add(str(segment.model))
        return stored, stamped

    def _remade(self, projector: Projector[Any], run: list[Entry]) -> int | None:
        """None if the rows cannot be made. If that is the log's fault, `verify` names the entry."""
        try:
            made = projector.take(run).items()
            return sum(digest(encoded(key, run[-1].number, rows), len(rows[0])) for key, rows in made)
        except Unavailable:
            raise
        except (StoreError, *APPLY_ERRORS):
            return None
