"""A new campaign from an old one: the same entries, or the same play decided again under other rules."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from ledger.advice import advise, retry
from ledger.campaign import Campaign
from ledger.common.founding import CampaignBegan
from ledger.copies.backup import VerificationFailed, create_verified
from ledger.entry import Entry
from ledger.errors import Damaged, Refusal, StoreError, Unreadable
from ledger.integrity.damage import intact_part
from ledger.log.history import History
from ledger.store import Location
from ledger.store.base import Row
from ledger.store.mapper import as_row

T = TypeVar("T")


def fork(parent: History, location: Location, entries: Iterable[Entry] | None = None) -> str:
    """Copy `parent` under a new id, and return the copy's seal. `entries` take the place of its own."""
    with parent.log.store.connected():
        own = parent.log.read(0, parent.number, "")
        return create_verified(_chained(own if entries is None else entries, parent), location)


def with_intact_history(source: Location, point: str | None, copy: Callable[[History], T]) -> T:
    """Call `copy` with the campaign at a point. Whatever is damaged after that point does not stand in the way."""
    try:
        with Campaign.open(source) as campaign:
            whole = History(campaign.log, campaign.store.last())
            return copy(whole if point is None else whole.at(point))
    except (Damaged, Unreadable, VerificationFailed) as damage:
        fault = damage.cause
    with intact_part(source) as part:
        intact = part.history()
        try:
            parent = None if point is None else intact.at(point)
        except Refusal:
            parent = None
        if parent is None:
            advice = advise(f"Entries 1 to {intact.number} are intact", retry(as_of=intact.number))
            raise StoreError(fault, "No copy was made.", advice)
        return copy(parent)


def _chained(entries: Iterable[Entry], parent: History) -> Iterator[Row]:
    """The entries under a new campaign id, with their hashes made again."""
    campaign, prev = os.urandom(16).hex(), ""
    for entry in entries:
        if entry.number == 1:
            entry = _naming_parent(entry, parent.seal)
        entry = entry._replace(
            campaign=campaign, prev=prev, salt=entry.salt and os.urandom(12).hex()
        ).sealed()
        prev = entry.hash
        yield as_row(entry)


def _naming_parent(first: Entry, seal: str) -> Entry:
    events = tuple(
        event.model_copy(update={"parent": seal}) if isinstance(event, CampaignBegan) else event
        for event in first.events
    )
    return first._replace(command=first.command | {"parent": seal}, events=events)
