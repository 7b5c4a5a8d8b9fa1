"""The session and the day under which another copy's entries go in this one."""

from ledger.common.sessions import SessionBound, SessionStarted
from ledger.copies.lineage import merged_origin
from ledger.entry import Entry
from ledger.log.history import History


def same_bound(past: History, bound: SessionBound) -> int | None:
    """The entry with which this copy has already begun, or ended, the same session."""
    if not past.state.has_played(bound.number):
        return None
    first, last = past.session_span(bound.number)
    if isinstance(bound, SessionStarted):
        return first
    return None if past.state.open_session == bound.number else last


class Filing:
    """One merge, whose first entry is `batch`."""

    def __init__(self, batch: int) -> None:
        self.batch = batch
        self._days: dict[int, str] = {}

    def filed(self, past: History, old: Entry) -> Entry:
        """The entry with the session, day, batch and origin that it is to have here."""
        session, day = old.session, old.day
        if session is not None and past.state.has_played(session):
            day = self._day_of(past, session)
        elif not old.events_of(SessionStarted):
            session = None
        return old._replace(session=session, day=day, batch=self.batch, origin=merged_origin(old))

    def _day_of(self, past: History, session: int) -> str:
        if (latest := past.state.session) and latest.number == session:
            return latest.date
        if session not in self._days:
            self._days[session] = past.entry(past.session_span(session)[0]).day
        return self._days[session]
