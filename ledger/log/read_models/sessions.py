"""The read model of sessions: where each begins and ends in the log."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ledger.entry import events_in
from ledger.log.read_models.finding import ALL
from ledger.log.read_models.model import ReadModel, Run
from ledger.model.state import State


class Bound(NamedTuple):
    """A session's start, or without a `date` its end. `number` is the one that it had then."""

    number: int
    date: str | None = None
    past: bool = False
    by_date: bool = False


class Sitting(NamedTuple):
    """A session, with the number and the date that it has now, and its first and last entries.

    A `past` one was played before the campaign was kept here. It is one entry, and its date may be empty.
    """

    number: int
    date: str
    first: int
    last: int
    past: bool = False
    by_date: bool = False


def _bounds(run: Run[Bound]) -> Iterator[tuple[str, int, Bound]]:
    from ledger.common.sessions import SessionBound, SessionStarted

    for entry, event in events_in(run.standing(), SessionBound):
        if isinstance(event, SessionStarted):
            yield ALL, entry.number, Bound(event.number, event.date, event.past, event.by_date)
        else:
            yield ALL, entry.number, Bound(event.number)


def sittings(bounds: Iterable[tuple[int, Bound]], state: State, upto: int) -> list[Sitting]:
    """In the order of play. That is by number, but one that took the next number goes by its date."""
    found: dict[int, Sitting] = {}
    for entry, bound in bounds:
        number = state.session_now(bound.number, entry)
        if bound.date is None:
            found[number] = found[number]._replace(last=entry)
        else:
            date, last = state.redated.get(number, bound.date), entry if bound.past else upto
            found[number] = Sitting(number, date, entry, last, bound.past, bound.by_date)
    ordered: list[Sitting] = []
    for _, session in sorted(found.items()):
        place = len(ordered)
        while place and _was_entered_late(session, ordered[place - 1]):
            place -= 1
        ordered.insert(place, session)
    return ordered


def _was_entered_late(session: Sitting, lower: Sitting) -> bool:
    """A forgotten session that was given its own number, and no date, keeps the place of its number."""
    return not session.past and session.date < lower.date and (lower.past or lower.first < session.first)


SESSIONS: ReadModel[Bound] = ReadModel("sessions", Bound, _bounds, folded=True)
