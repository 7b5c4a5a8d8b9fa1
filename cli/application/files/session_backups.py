"""The backup at a session's end: making it while play goes on, and saying so when there is none."""

import logging
import threading
from collections.abc import Sequence

from cli.application.files.backups import Backup, holds, keep_backup, note_of, place_of
from ledger.campaign import Campaign
from ledger.common.sessions import SessionEnded
from ledger.errors import LedgerError
from ledger.log.history import History
from ledger.store import Location

_THREAD = "backup"
_ENDS = f"kind:{SessionEnded.kind}"
# The places whose last backup failed after its answer had gone.
_untold: set[str] = set()
# A place for each backup that has been begun and is not done.
_under_way: list[str] = []


def ends_a_session(history: History, after: int) -> bool:
    """Whether the entries after one end a session, or bring back the end of the one that was open."""
    if any(history.entries(after, tag=_ENDS)):
        return True
    session = history.state.session
    if session is None or session.open or not any(history.log.amendments(after, history.number)):
        return False
    return History(history.log, after).state.open_session == session.number


def back_up_if_ended(campaign: Campaign, after: int, patience: float | None = None) -> str:
    """Backs up if a session was ended after an entry. Returns the warning, if that fails within `patience`."""
    if campaign.location and ends_a_session(campaign.history(), after):
        return back_up_meanwhile(campaign.location, patience)
    return ""


def back_up_meanwhile(location: Location, patience: float | None) -> str:
    """Begins a backup, and waits at most `patience` seconds for any warning. The program exits only after it."""
    place, waiting = place_of(location), True
    _under_way.append(place)

    def work() -> None:
        try:
            keep_backup(location)
        except LedgerError:
            _untold.add(place)
            if not waiting:
                logging.getLogger(__name__).warning(failure_of(location))
        finally:
            _under_way.remove(place)

    thread = threading.Thread(target=work, name=_THREAD, daemon=False)
    thread.start()
    thread.join(patience)
    waiting = False
    return take_warning(location)


def finish_backups() -> None:
    """Waits for those that are under way."""
    for thread in threading.enumerate():
        if thread.name == _THREAD and thread.is_alive():
            thread.join()


def take_warning(location: Location) -> str:
    """Why the last backup failed, unless that has been told already."""
    if not _untold or (place := place_of(location)) not in _untold:
        return ""
    _untold.discard(place)
    return failure_of(location)


def failure_of(location: Location) -> str:
    """The warning that stands from a failed backup until the next good one."""
    note = note_of(location)
    if note.damaged:
        return (
            f"The campaign is damaged, so no backup was made. {note.failure} The home page offers a way on."
        )
    return note.failure and f"Play is recorded, but no backup was made. {note.failure}"


def lack_of_backup(history: History, kept: Sequence[Backup]) -> str:
    """Says if none of `kept` holds the last session's end, as when a crash cut a backup off and left no note."""
    ended = next(history.entries(tag=_ENDS, newest_first=True), None)
    if ended is None:
        return ""
    if any(backup.entries >= ended.number and holds(history.log, backup) for backup in kept):
        return ""
    return f"This computer has no backup of session {ended.events_of(SessionEnded)[0].number}."


def is_under_way(location: Location) -> bool:
    return place_of(location) in _under_way
