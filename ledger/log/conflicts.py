"""Striking an older entry must leave the later ones as they were decided."""

from collections.abc import Iterator, Mapping
from typing import Any

from ledger.command import Past
from ledger.entry import UNPLAYED, Entry
from ledger.errors import Refusal
from ledger.log.fold import APPLY_ERRORS
from ledger.log.working_state import WorkingState, copy_of
from ledger.spans import lines_of
from ledger.system import System


def conflicts(system: System[Any], history: Past, verdicts: Mapping[int, bool]) -> Iterator[tuple[int, str]]:
    """The later entries that would not hold if these stood (True) or were struck, each with the reason.

    It plays the log twice, side by side: as it stands `now`, and as it would stand `then`. An entry that
    would not hold is left out of `then`, so all that it yields can be struck together.
    """
    start = min(verdicts) - 1
    state = history.state_after(start)
    now, then = WorkingState(system, copy_of(state)), WorkingState(system, copy_of(state))
    verdicts = dict(verdicts)
    # What `then` has followed since it was `state`.
    followed: list[Entry] = []
    for entry in history.entries(start, struck=True):
        stands = history.stands(entry.number)
        would_stand = verdicts.get(entry.number, stands)
        if entry.amends:
            continue
        if not would_stand:
            if stands:
                now.follow(entry)
            continue
        relied_on = entry.parsed_command(system).relies_on()
        try:
            fault = _compare(entry, now if stands else None, then)
        except APPLY_ERRORS:
            fault = "It builds on what would be struck."
        if relied_on and not verdicts.get(relied_on, history.stands(relied_on)):
            fault = f"It refers to entry {relied_on}."
        if not fault:
            followed.append(entry)
            continue
        yield entry.number, fault
        verdicts[entry.number] = False
        for event in (event for held in followed for event in held.events):
            state.absorb(event)
        then, followed = WorkingState(system, copy_of(state)), []


def _compare(entry: Entry, now: WorkingState | None, then: WorkingState) -> str:
    if entry.skipped:
        return ""
    expected = now.redecide(entry) if now else entry.events
    session = then.state.open_session
    outcome = then.redecide(entry)
    for side in (outcome, expected):
        if isinstance(side, Refusal):
            return next(lines_of(side.cause))
    if outcome != expected:
        return "It would have turned out differently."
    if entry.merged_from:
        # It is filed under the session that it was played in, whether or not that is open.
        in_place = entry.session is None or then.state.has_played(entry.session)
    else:
        in_place = entry.session in (session, then.state.open_session)
    if entry.verb not in UNPLAYED and not in_place:
        return "It would belong to another session."
    return next((f"Then {fault}." for fault in then.system.faults(then.state, entry.names)), "")
