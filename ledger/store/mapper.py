"""Between entries and the rows that hold them."""

from functools import lru_cache
from typing import Any

from eventsourcing.persistence import EventStore, JSONTranscoder, Mapper, StoredEvent

from ledger.entry import AMENDING, Entry, EventParsers, decode
from ledger.errors import Damaged
from ledger.store.base import AMENDMENT, ENTRY, STREAM, Row, Store


def as_bytes(stored: object) -> bytes:
    # An edit made with the sqlite3 program can leave text, or anything else, where the bytes were.
    return stored if isinstance(stored, bytes) else str(stored).encode()


def as_row(entry: Entry) -> Row:
    return Row(entry.number, AMENDMENT if entry.amends else ENTRY, entry.raw)


class EntryMapper(Mapper[str]):
    """The library's own imports whatever module a stored topic names. Here kinds come from a closed registry."""

    def __init__(self, parser_of: EventParsers, remembered: int) -> None:
        super().__init__(JSONTranscoder())
        self.parser_of = parser_of
        # As `entry_in`, but it keeps the last few entries.
        self.remembering = lru_cache(remembered)(self.entry_in)

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        return StoredEvent(STREAM, *as_row(domain_event))

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        return self.remembering(stored_event.originator_version, stored_event.topic, stored_event.state)

    def entry_in(self, number: int, topic: str, raw: object) -> Entry:
        entry = decode(raw if type(raw) is bytes else as_bytes(raw), number, self.parser_of)
        if topic != (AMENDMENT if entry.command["verb"] in AMENDING else ENTRY):
            raise Damaged(number, "was changed after it was written: its topic does not match")
        return entry


def event_store(store: Store, mapper: EntryMapper) -> Any:
    """The library's event store. It is typed for events that name their aggregate, which an entry has no need to."""
    return EventStore(mapper, store)
