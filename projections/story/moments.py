"""Ways to pick the moments of a recap, which the games share."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ledger.entry import Entry, events_in
from ledger.event import Event
from ledger.spans import say
from ledger.telling import in_one_line
from projections.lens import Moment

STORY, FIGHTS, STUNTS, CLOSE_CALLS, DICE = "What happened", "Fights", "Stunts", "Close calls", "The dice"
MASTERED, NEAR_DEATHS = "Stunts mastered", "Near deaths"


class Ending(NamedTuple):
    """A roll in words, as it finally came out."""

    text: str
    failed: bool


def moment_of(heading: str, entry: Entry, event: Event) -> Moment:
    """An event in its own words."""
    return Moment(heading, entry.number, in_one_line(entry, event), event.involves())


def told_under(heading: str, entries: Iterable[Entry], *kinds: type[Event]) -> Iterator[Moment]:
    """Events of these kinds, in their own words."""
    for entry, event in events_in(entries, Event):
        if isinstance(event, kinds) and (moment := moment_of(heading, entry, event)).text:
            yield moment


def best_and_worst(
    entries: Iterable[Entry],
    fortune: Callable[[Event], float | None],
    ending: Callable[[Entry, Event], Ending],
) -> Iterator[Moment]:
    """The best dice that did not fail, and the worst of the others. The earlier roll wins a tie.

    `fortune` is higher for better dice, and None for what is not a roll. `ending` looks up how a roll ended.
    """
    scored = ((fortune(event), entry, event) for entry, event in events_in(entries, Event))
    rolls = [(score, entry, event) for score, entry, event in scored if score is not None]
    for roll in sorted(rolls, key=lambda it: -it[0]):
        _, entry, event = roll
        if not (ended := ending(entry, event)).failed:
            yield Moment(DICE, entry.number, say("Best roll: ", ended.text), event.involves()[:1])
            rolls.remove(roll)
            break
    if rolls:
        _, entry, event = min(rolls, key=lambda it: it[0])
        yield Moment(DICE, entry.number, say("Worst roll: ", ending(entry, event).text), event.involves()[:1])
