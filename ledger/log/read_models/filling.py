"""Bringing the stored read models up to an entry."""

from collections.abc import Iterator
from typing import Any

from ledger.errors import Damaged
from ledger.log.entries import Log
from ledger.log.fold import APPLY_ERRORS
from ledger.log.read_models import books, displaced, finding, sessions, sheets, totals, words
from ledger.log.read_models.model import Projector, ReadModel, Replay
from ledger.log.read_models.reading import stored_upto
from ledger.log.read_models.segments import STAMPS, Stamp, digest, last_value, packed
from ledger.store.base import Advance, Garbled, Segment

MODELS: tuple[ReadModel[Any], ...] = (
    finding.TAGS,
    finding.REVISIONS,
    finding.DAYS,
    finding.CLOCK,
    sessions.SESSIONS,
    displaced.DISPLACED,
    books.POSTINGS,
    sheets.SHEETS,
    totals.TOTALS,
    words.WORDS,
)


def advance_to(log: Log, since: int, upto: int) -> Advance:
    """What moves the checkpoint on. The rows from the earliest entry that was struck or restored are made again."""
    try:
        if since and _stamped(log, since) >= {model.name for model in MODELS}:
            kept = stored_upto(log, sheets.SHEETS, since, upto)
            return Advance(since, kept, upto, list(_segments(log, kept, upto)))
    except Garbled:
        pass
    return Advance(0, 0, upto, list(_segments(log, 0, upto)))


def projector_after(replay: Replay, model: ReadModel[Any]) -> Projector[Any]:
    """One that goes on from what is stored."""

    def latest(key: str) -> Any:
        segments = replay.log.store.segments(model.name, key, 0, after, 2, newest_first=True) if after else []
        return last_value(model, segments, after)

    after = replay.after
    return Projector(model, replay, latest)


def _stamped(log: Log, upto: int) -> set[str]:
    """The models that have the run which ends at an entry."""
    return {segment.model for segment in log.store.all_segments(upto - 1, upto) if segment.key == STAMPS}


def _segments(log: Log, after: int, upto: int) -> Iterator[Segment]:
    replay = Replay(log, after, upto)
    projectors = [projector_after(replay, model) for model in MODELS]
    for entries in replay.batches():
        last = entries[-1]
        for projector in projectors:
            name, end = projector.model.name, last.number
            try:
                made = [packed(name, key, end, rows) for key, rows in projector.take(entries).items()]
            except APPLY_ERRORS:
                raise Damaged(end, "or one shortly before it does not fit the others") from None
            yield from made
            yield packed(name, STAMPS, end, ([end], [Stamp(last.hash, upto, digest(made))]))
