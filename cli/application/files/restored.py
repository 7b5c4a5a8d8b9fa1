"""Where a restored campaign ends, so that the Judge can tell an old or a short copy from the one they wanted."""

from typing import NamedTuple

from ledger.errors import Refusal
from ledger.log.history import History
from ledger.names import counted
from ledger.spans import Date, say


class CutShort(Refusal):
    """A journal stops before its end."""


class Ending(NamedTuple):
    """`day` is that of the last entry. The `warning` is for a journal of an older release that stops short."""

    entries: int
    session: int | None
    day: str
    sentence: str
    warning: str = ""

    def restored_to(self, place: str, done: str = "Restored") -> str:
        return say(f"{done} {counted(self.entries, 'entry', 'entries')} to {place}. ", self.sentence)


def ending_of(history: History) -> Ending:
    day, session = history.log.entry(history.number).day, history.state.session
    last = say("Its last entry is from ", Date(day), ".")
    if session is None:
        return Ending(history.number, None, day, say("It ends before any session. ", last))
    title = f', "{session.title}",' if session.title else ""
    place = f"It ends {'during' if session.open else 'after'} session {session.number}{title} of "
    sentence = say(place, Date(session.date), ".")
    return Ending(
        history.number, session.number, day, sentence if day == session.date else say(sentence, " ", last)
    )
