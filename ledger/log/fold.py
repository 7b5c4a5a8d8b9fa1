"""From entries to state, starting at the nearest snapshot that still holds."""

import zlib
from collections.abc import Container
from contextlib import suppress
from typing import Any, NamedTuple

from ledger.common.amending.strikes import standing
from ledger.entry import Entry, too_new
from ledger.errors import Damaged, StoreError
from ledger.log.entries import Log
from ledger.log.snapshots import unpack
from ledger.model.changes import ChangeTracker
from ledger.model.state import State
from ledger.store.base import VERSION, Snapshot
from ledger.system import System

LARGEST_SNAPSHOT = 1_000_000_000
# What `apply` raises when an event does not fit the state that it meets.
APPLY_ERRORS = (LookupError, ValueError, TypeError, AttributeError, ArithmeticError)


class Position(NamedTuple):
    """The state after an entry."""

    number: int
    hash: str
    state: State


def evolve(system: System[Any], state: State, entry: Entry, tracker: ChangeTracker | None = None) -> None:
    """Apply an entry's events to the state, through `tracker` if there is one."""
    rules = state.rules
    try:
        for event in entry.events:
            if tracker:
                tracker.apply(event)
            else:
                state.absorb(event)
    except APPLY_ERRORS:
        raise Damaged(entry.number, "does not fit the entries before it") from None
    if state.rules is not rules:
        if unknown := [key for key in state.rules if not system.settings.find(key)]:
            raise too_new(entry.number, f'a setting "{unknown[0]}"')
        state.rules = system.settings.completed(state.rules)


def from_snapshot(log: Log, snapshot: Snapshot) -> Position | None:
    """None if the snapshot is from another fold or another log, or cannot be read."""
    if snapshot.fold != VERSION or snapshot.hash != log.hash_at(snapshot.number):
        return None
    try:
        inflater = zlib.decompressobj()
        stored = inflater.decompress(snapshot.state, LARGEST_SNAPSHOT)
        # The snapshot holds its entry's hash too, so one that was filed under another entry is rejected.
        seal, _, text = stored.partition(b"\n")
        if not inflater.eof or seal != snapshot.hash.encode():
            return None
        return Position(snapshot.number, snapshot.hash, unpack(log.system.state_type, text))
    except (zlib.error, ValueError, TypeError, AttributeError, RecursionError):
        return None


def to_snapshot(position: Position, text: bytes) -> Snapshot:
    return Snapshot(
        position.number, position.hash, VERSION, zlib.compress(position.hash.encode() + b"\n" + text, 3)
    )


def nearest_snapshot(log: Log, upto: int, distrust: Container[int] = ()) -> Position:
    """The latest usable snapshot at or before entry `upto`, or else the empty state."""
    with suppress(StoreError, TypeError):  # A cache never fails a read.
        for snapshot in log.store.snapshots(0, upto, newest_first=True):
            if snapshot.number not in distrust and (position := from_snapshot(log, snapshot)):
                return position
    return Position(0, "", log.system.state_type())


def starting_point(
    log: Log, start: Position, horizon: int, distrust: Container[int] = ()
) -> tuple[Position, dict[int, bool]]:
    """Step back from `start` until no entry up to `horizon` strikes or restores one inside it."""
    verdicts = standing(log.amendments(start.number, horizon))
    while verdicts and min(verdicts) <= start.number:
        earlier = nearest_snapshot(log, min(verdicts) - 1, distrust)
        verdicts = standing(log.amendments(earlier.number, start.number)) | verdicts
        start = earlier
    return start, verdicts


def fold(log: Log, start: Position, upto: int, verdicts: dict[int, bool]) -> Position:
    """Changes the state of `start`."""
    number, digest, state = start
    for entry in log.read(number, upto, digest):
        if verdicts.get(entry.number, True):
            evolve(log.system, state, entry)
        number, digest = entry.number, entry.hash
    return Position(number, digest, state)


def load(log: Log, upto: int, horizon: int) -> Position:
    """The fold of the entries up to `upto` that stand as of entry `horizon`."""
    start, verdicts = starting_point(log, nearest_snapshot(log, upto), horizon)
    return fold(log, start, upto, verdicts)
