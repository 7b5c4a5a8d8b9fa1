"""What an entry's events say. It rests on the entry alone, so it is the same whenever it is told."""

from collections.abc import Iterator, Sequence

from ledger.common.amending.strikes import Revising
from ledger.common.characters import CharacterJoined
from ledger.entry import Entry
from ledger.event import Event
from ledger.model.accounts import Transfer, told_together
from ledger.spans import joined


def plain_sentences(entry: Entry) -> list[str]:
    """What happened, a sentence for each thing."""
    lines: list[str] = []
    for _, told in told_by_event(entry):
        if told:
            lines += [told] if isinstance(told, str) else told
    return lines


def in_one_line(entry: Entry, event: Event) -> str:
    """All that one of its events tells."""
    told = event.tell(entry.names_then)
    return told if isinstance(told, str) else joined("; ", told)


def told_by_event(entry: Entry) -> Sequence[tuple[Event, str | list[str]]]:
    events = entry.events
    if len(events) == 1:
        return [(events[0], events[0].tell(entry.names_then))]
    return list(_told_together(entry))


def _told_together(entry: Entry) -> Iterator[tuple[Event, str | list[str]]]:
    names = entry.names_then
    shared = told_together(entry.events, names)
    minions = new_minions(entry)
    events = list(enumerate(entry.events))
    if shared:
        # A line for several characters follows the correction of each.
        events.sort(key=lambda placed: not isinstance(placed[1], Revising))
    for place, event in events:
        starts = isinstance(event, Transfer) and event.cause == "starting"
        if not starts or minions.isdisjoint(event.involves()):
            yield event, shared[place] if place in shared else event.tell(names)


def new_minions(entry: Entry) -> set[str]:
    return {event.who for event in entry.events_of(CharacterJoined) if event.minion}
