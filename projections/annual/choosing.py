"""Which part of a campaign to look back on, and what it is called."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ledger.advice import TO_FILL, advise, suggest
from ledger.common.sessions import StartSession
from ledger.errors import Refusal
from ledger.model.points import DATE, is_timed
from ledger.names import key, pick
from projections.document import SpanJson
from projections.lens import Adventure, lens_of
from projections.periods import Period, period
from projections.view import View

WHOLE = "The story so far"
# A site asks one view for them with each annual.
_ADVENTURES: WeakKeyDictionary[View, Sequence[Adventure]] = WeakKeyDictionary()


class Choice(NamedTuple):
    """Two points, a year, or an adventure by its name or its first entry. None of them means everything."""

    start: str | None = None
    end: str | None = None
    year: int | None = None
    adventure: str | None = None


class Chosen(NamedTuple):
    title: str
    period: Period

    def as_json(self) -> SpanJson:
        return {"title": self.title, "sessions": [session.number for session in self.period.sessions]}


def chosen(view: View, choice: Choice) -> Chosen:
    start, end, year, adventure = choice
    if adventure is not None:
        name, first, last = _adventure(view, adventure)
        # The next adventure often begins just after a session does, which makes that session no part of this one.
        if last > first and view.history.entry(last).verb == StartSession.verb:
            last -= 1
        return Chosen(name, period(view, first, last))
    if year is not None:
        start, end = f"{year:04}-01-01", f"{year:04}-12-31"
    span = period(view, start, end)
    return Chosen(_title(span, (start or "").strip(), (end or "").strip()), span)


def unmarked(view: View, point: str) -> str:
    """A mark's name may be a secret, which its entry's number is not."""
    return point if is_timed(point) else str(view.whole.point(point))


def years(view: View) -> list[int]:
    """Those in which a session was played, or a row of an old log is dated."""
    rows = view.timeline.displaced.items()
    logged = (when.day for number, (when, row) in rows if row.logged and view.history.stands(number))
    days = {*logged, *(session.date for session in view.sessions)}
    return sorted({int(day[:4]) for day in days if day})


def adventures(view: View) -> Sequence[Adventure]:
    if view not in _ADVENTURES:
        _ADVENTURES[view] = lens_of(view).adventures(view)
    return _ADVENTURES[view]


def _adventure(view: View, text: str) -> Adventure:
    """Of several that have one name, the latest."""
    if not (known := adventures(view)):
        raise Refusal(
            "There is no adventure to look back on.",
            advise("Name the sessions", suggest("recap", start=TO_FILL, end=TO_FILL)),
            field="adventure",
        )
    named = {key(adventure.name): adventure for adventure in known}
    numbered = {f"#{adventure.first}": adventure for adventure in known}
    if text in numbered:
        return numbered[text]
    return named[key(pick(text, (adventure.name for adventure in named.values()), "adventure", "adventure"))]


def _title(span: Period, start: str, end: str) -> str:
    if not (start or end):
        return WHOLE
    if DATE.fullmatch(start) and (start[4:], end) == ("-01-01", f"{start[:4]}-12-31"):
        return start[:4]
    if span.sessions:
        first, last = span.sessions[0].number, span.sessions[-1].number
        return f"Session {first}" if first == last else f"Sessions {first} to {last}"
    start, end = (f"entry {point}" if point.isdecimal() else point for point in (start, end))
    return f"From {start} to {end}" if start and end else f"From {start}" if start else f"Up to {end}"
