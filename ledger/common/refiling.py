"""Sessions that change numbers, and entries read with the sessions that they belong to now."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ledger.common.sessions import SessionBound, SessionEdited, with_number
from ledger.entry import Entry
from ledger.event import Event
from ledger.model.accounts import Transfer
from ledger.model.state import State


class SessionsSwapped(Event):
    """Two sessions change numbers, of which the `other` may be unused. `entry` is its own.

    The runs of entries that it `spares` hold an old log's rows, which keep the numbers that the log gave them.
    """

    kind = "sessions_swapped"
    told = "Session {one} is now session {other}"
    withheld = ()

    entry: int
    one: int
    other: int
    spares: tuple[tuple[int, int], ...] = ()

    def apply(self, state: State) -> None:
        state.swaps = [*state.swaps, (self.entry, self.one, self.other)]
        if self.spares:
            state.spared[self.entry] = list(self.spares)

        def now(number: int) -> int:
            return {self.one: self.other, self.other: self.one}.get(number, number)

        played, state.played = state.played, []
        for number in sorted(now(number) for first, last in played for number in range(first, last + 1)):
            state.played = with_number(state.played, number)
        state.redated = {now(number): date for number, date in state.redated.items()}
        state.dated = {date: now(number) for date, number in state.dated.items()}
        if state.session:
            state.session.number = now(state.session.number)
        for career in state.careers.values():
            career.recent = {now(number): earned for number, earned in career.recent.items()}
        state.drafts = [
            draft if draft.session is None else replace(draft, session=now(draft.session))
            for draft in state.drafts
        ]


def refiled(entry: Entry, state: State) -> Entry:
    """The entry with its sessions as they are now. It is for reading, and cannot be folded."""
    entry = _renumbered(entry, state)

    def filed(event: Event) -> Event:
        if not (isinstance(event, Transfer) and event.day and event.session is None):
            return event
        session = state.dated.get(event.day, entry.session if event.day == entry.day else None)
        return event if session is None else event.model_copy(update={"session": session})

    return entry._replace(events=tuple(map(filed, entry.events))) if "date" in entry.command else entry


def _renumbered(entry: Entry, state: State) -> Entry:
    if not state.swaps or state.swaps[-1][0] <= entry.number:
        return entry

    def now(values: Mapping[str, Any], *fields: str) -> dict[str, int]:
        held = (field for field in fields if values.get(field) is not None)
        return {field: state.session_now(values[field], entry.number) for field in held}

    events = tuple(
        event.model_copy(
            update=now(
                vars(event), "number" if isinstance(event, SessionBound | SessionEdited) else "session"
            )
        )
        for event in entry.events
    )
    fields = ("number",) if entry.verb.startswith("session ") else ("for_session",)
    # A row that was spared keeps its log's numbers, but the session in which it was copied in has moved.
    session = None if entry.session is None else state.session_now(entry.session, entry.number, spared=False)
    return entry._replace(session=session, events=events, command=entry.command | now(entry.command, *fields))
