"""Ways to pick the moments of a recap, which the games share."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ledger.entry import Entry
from ledger.event import Event
from projections.lens import Moment

STORY, STUNTS, CLOSE_CALLS, DICE = "What happened", "Stunts", "Close calls", "The dice"


class Ending(NamedTuple):
    """A roll in words, as it finally came out."""

    text: str
    failed: bool


def in_words(entry: Entry, event: Event) -> str:
    """All that an event tells, on one line."""
    told = event.tell(entry.names_then)
    return told if isinstance(told, str) else "; ".join(told)


def told_under(heading: str, entries: Iterable[Entry], *kinds: type[Event]) -> Iterator[Moment]:
    """Events of these kinds, in their own words."""
    for entry in entries:
        for event in entry.events:
            if isinstance(event, kinds) and (text := in_words(entry, event)):
                yield Moment(heading, entry.number, text)


def best_and_worst(
    entries: Iterable[Entry],
    fortune: Callable[[Event], float | None],
    ending: Callable[[Entry, Event], Ending],
) -> Iterator[Moment]:
    """The best dice that did not fail, and the worst of the others. The earlier roll wins a tie.

    `fortune` is higher for better dice, and None for what is not a roll. `ending` looks up how a roll ended.
    """
    rolls = [
        (score, entry, event)
        for entry in entries
        for event in entry.events
        if (score := fortune(event)) is not None
    ]
    for roll in sorted(rolls, key=lambda it: -it[0]):
        _, entry, event = roll
        if not (ended := ending(entry, event)).failed:
            yield Moment(DICE, entry.number, f"Best roll: {ended.text}")
            rolls.remove(roll)
            break
    if rolls:
        _, entry, event = min(rolls, key=lambda it: it[0])
        yield Moment(DICE, entry.number, f"Worst roll: {ending(entry, event).text}")
