"""When someone was first and last seen: acting or being acted on, in the session that the entry is filed under."""

from collections.abc import Iterator
from itertools import islice, takewhile
from math import inf
from typing import TypedDict

from ledger.common.amending.corrections import AmountCorrected
from ledger.common.cast import StatsGiven
from ledger.common.characters import CharacterJoined, SheetEdited
from ledger.common.clock import TimePassed
from ledger.common.founding import HouseRuleMade
from ledger.common.sessions import SessionBound
from ledger.entry import Entry
from ledger.event import retold_tag, scene_tag
from ledger.log.read_models.sessions import Sitting
from ledger.model.accounts import Transfer
from projections.view import View
from projections.wording.narration import headline

# What follows one of these in its entry, such as healing in a downtime, is bookkeeping and no scene.
OFFSTAGE = (
    TimePassed,
    SessionBound,
    SheetEdited,
    CharacterJoined,
    StatsGiven,
    AmountCorrected,
    HouseRuleMade,
)


class SightingJson(TypedDict):
    """`when` says it in words: the session, its title and day, and the game time."""

    entry: int
    session: int | None
    day: str
    clock: int
    game_time: str
    when: str
    text: str


def actors_in(entry: Entry) -> list[str]:
    """Those who act or are acted on in an entry."""
    played = takewhile(lambda event: not isinstance(event, OFFSTAGE), entry.events)
    return [who for event in played for who in event.actors()]


def filed_under(entry: Entry) -> int | None:
    """The session that an entry belongs to, which for a late award is not the one in which it was written."""
    booked = [transfer.session for transfer in entry.events_of(Transfer) if transfer.session is not None]
    session: int | None = booked[0] if booked else entry.command.get("for_session", entry.session)
    return session


def first_seen(view: View, who: str) -> SightingJson | None:
    """It is the first in the log, unless something from before that was recorded later."""
    order = _Order(view)
    found = [*order.up_to_a_timely_one(_scenes(view, who)), *_scenes(view, who, tag=retold_tag(who))]
    for session in order.late.values() if found else ():
        found += islice(_scenes(view, who, session.first), 1)
    return _sighting(view, min(found, key=order.place)) if found else None


def last_seen(view: View, who: str) -> SightingJson | None:
    order = _Order(view)
    found = list(order.up_to_a_timely_one(_scenes(view, who, newest_first=True)))
    return _sighting(view, max(found, key=order.place)) if found else None


def _scenes(
    view: View, who: str, after: int = 0, tag: str = "", newest_first: bool = False
) -> Iterator[Entry]:
    entries = view.entries(after, tag=tag or scene_tag(who), newest_first=newest_first)
    return (entry for entry in entries if who in actors_in(entry))


class _Order:
    """The order in which things happened, as far as the sessions tell it."""

    def __init__(self, view: View) -> None:
        self.sessions = view.history.sessions
        self.places = {session.number: place for place, session in enumerate(self.sessions)}
        # The sessions that were recorded after one that was played later.
        self.late: dict[int, Sitting] = {}
        earliest = inf
        for session in reversed(self.sessions):
            if session.first > earliest and not session.past:
                self.late[session.number] = session
            earliest = min(earliest, session.first)

    def up_to_a_timely_one(self, entries: Iterator[Entry]) -> Iterator[Entry]:
        """Ends with the first that was recorded when it happened, since none beyond it can be further off."""
        for entry in entries:
            yield entry
            if filed_under(entry) == entry.session and entry.session not in self.late:
                return

    def place(self, entry: Entry) -> tuple[float, int]:
        """What is in no session comes after every one that had begun."""
        if (session := filed_under(entry)) is not None:
            return self.places.get(session, -1), entry.number
        begun = (self.places[session.number] for session in self.sessions if session.first < entry.number)
        return max(begun, default=-1) + 0.5, entry.number


def _sighting(view: View, entry: Entry) -> SightingJson:
    session, day, moment = filed_under(entry), entry.day, entry.number
    when = day if session is None else f"session {session}, {day}"
    if session is not None and view.state.has_played(session):
        started = view.session(session)
        if session != entry.session:
            day, moment = started.date, view.history.session_span(session)[1]
        when = ", ".join(filter(None, (f"session {session}", started.title and f'"{started.title}"', day)))
    game_time = view.game_time(moment)
    return {
        "entry": entry.number,
        "session": session,
        "day": day,
        "clock": view.history.clock_after(moment),
        "game_time": game_time,
        "when": f"{when} (game time {game_time})",
        "text": headline(entry),
    }
