"""Ways to pick the moments of a recap, which the games share."""

from collections.abc import Callable, Iterable, Iterator

from ledger.entry import Entry
from ledger.event import Event
from projections.lens import Moment

STORY, STUNTS, CLOSE_CALLS, DICE = "What happened", "Stunts", "Close calls", "The dice"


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
    tell: Callable[[Entry, Event], str] = in_words,
) -> Iterator[Moment]:
    """`fortune` is higher for better dice, and None for what is not a roll. The earlier roll wins a tie.

    A game whose rolls stay open gives a `tell` that looks up how they ended.
    """
    rolls = [
        (score, entry, event)
        for entry in entries
        for event in entry.events
        if (score := fortune(event)) is not None
    ]
    if not rolls:
        return
    best, worst = max(rolls, key=lambda it: it[0]), min(rolls, key=lambda it: it[0])
    extremes = {"Best": best} if best is worst else {"Best": best, "Worst": worst}
    for label, (_, entry, event) in extremes.items():
        yield Moment(DICE, entry.number, f"{label} roll: {tell(entry, event)}")
