"""A new campaign from an old one: the same entries, or the same play decided again under other rules."""

import os
from collections.abc import Iterable, Iterator

from eventsourcing.persistence import StoredEvent

from ledger.backup import publish
from ledger.common.founding import CampaignBegan
from ledger.entry import Entry
from ledger.errors import Damaged, StoreError
from ledger.history import History
from ledger.log import Log
from ledger.store import Location


def history_upto(log: Log, point: str | None) -> History:
    """The campaign at a point. Whatever is damaged after that point does not stand in the way."""
    try:
        whole = History(log, log.store.last())
        return whole if point is None else whole.at(point)
    except StoreError as fault:
        if point is None:
            raise
        intact = _readable(log)
        if point.strip().removeprefix("#").isdecimal() and int(point.strip().removeprefix("#")[:18]) > intact:
            raise _beyond(str(fault).splitlines()[0], intact) from None
        return History(log, intact).at(point)


def fork(parent: History, location: Location, entries: Iterable[Entry] | None = None) -> str:
    """Copy `parent` under a new id, and return the copy's seal. `entries` take the place of its own."""
    try:
        with parent.log.store.connected():
            own = parent.log.read(0, parent.number, "")
            return publish(_chained(own if entries is None else entries, parent), location)
    except Damaged as damage:
        raise _beyond(f"Entry {damage.number} {damage.fault}.", _readable(parent.log)) from None


def _chained(entries: Iterable[Entry], parent: History) -> Iterator[StoredEvent]:
    campaign, prev = os.urandom(16).hex(), ""
    for entry in entries:
        if entry.number == 1:
            entry = _naming_parent(entry, parent.seal)
        entry = entry._replace(
            campaign=campaign, prev=prev, salt=entry.salt and os.urandom(12).hex()
        ).sealed()
        prev = entry.hash
        yield parent.log.mapper.to_stored_event(entry)


def _naming_parent(first: Entry, seal: str) -> Entry:
    events = tuple(
        event.model_copy(update={"parent": seal}) if isinstance(event, CampaignBegan) else event
        for event in first.events
    )
    return first._replace(command=first.command | {"parent": seal}, events=events)


def _readable(log: Log) -> int:
    """The last entry before the chain breaks or the store fails."""
    number, prev = 0, ""
    with log.store.connected():
        try:
            # One at a time, because a page that reaches into the damage fails whole.
            while (entry := log.entry(number + 1)).prev == prev:
                number, prev = entry.number, entry.hash
        except StoreError:
            return number
    # Either side of a break may be the one that was rewritten.
    return max(0, number - 1)


def _beyond(fault: str, intact: int) -> StoreError:
    advice = f"Entries 1 to {intact} are intact: give --as-of {intact}." if intact else "Go back to a backup."
    return StoreError(f"{fault}\nNo copy was made. {advice}")
