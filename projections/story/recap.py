"""An evening in brief. It is for sharing, so it is always made from what players may see."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

from ledger.advice import advise, suggest
from ledger.common.characters import CharacterJoined, CharacterRenamed, CharacterRetired, CharacterReturned
from ledger.common.founding import HouseRuleMade
from ledger.common.sessions import MarkedAbsent, SessionEnded
from ledger.common.story import NoteTaken
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.event import Event
from projections.document import (
    Block,
    Cell,
    Heading,
    Lazy,
    Line,
    Report,
    Table,
    Verbatim,
    figure,
)
from projections.lens import Moment, lens_of
from projections.story.gains import FLOWS, TotalJson, awards, moved_in, totals
from projections.story.moments import STORY, in_words
from projections.view import View

_COMINGS_AND_GOINGS = (CharacterJoined, CharacterRenamed, CharacterRetired, CharacterReturned, MarkedAbsent)


class MomentJson(TypedDict):
    entry: int
    text: str


class RecapJson(TypedDict):
    campaign: str
    session: int
    title: str
    date: str
    open: bool
    story: list[MomentJson]
    totals: list[TotalJson]
    highlights: dict[str, list[MomentJson]]
    seal: str


def recap(view: View, session: int | None = None) -> Report[RecapJson]:
    """The latest session, unless one is named."""
    view = view.for_players()
    if session is None:
        if not view.state.session:
            raise Refusal(
                "There is no session to recap.",
                advise("Begin one", suggest("session start").labelled("Start a session")),
                advise("Or read what has happened", suggest("log").labelled("Open the log")),
            )
        session = view.state.session.number
    first, last = view.history.session_span(session)
    filed = list(view.entries(tag=f"session:{session}"))
    played = [entry for entry in filed if first <= entry.number <= last]
    lens = lens_of(view)
    moved = moved_in(view, filed, session)
    moments = [*_story(view, played), *awards(view, moved)]
    moments += lens.highlights(view, played)
    sections: dict[str, list[MomentJson]] = {heading: [] for heading, _, _ in moments}
    for heading, entry, text in sorted(moments, key=lambda it: it.entry if it.heading == STORY else 0):
        sections[heading].append({"entry": entry, "text": text})
    started = view.session(session)
    data: RecapJson = {
        "campaign": view.state.name,
        "session": session,
        "title": started.title,
        "date": started.date,
        "open": not any(isinstance(event, SessionEnded) for event in played[-1].events),
        "story": sections.pop(STORY, []),
        "totals": totals(view, moved),
        "highlights": sections,
        "seal": f"{last}:{view.history.log.hash_at(last)}",
    }
    return Report(data, Lazy(_page, data))


def _story(view: View, entries: Sequence[Entry]) -> Iterator[Moment]:
    for entry in entries:
        for event in entry.events:
            if isinstance(event, NoteTaken):
                yield Moment(STORY, entry.number, event.text)
            elif isinstance(event, HouseRuleMade) or _is_a_heros_move(view, event):
                yield Moment(STORY, entry.number, in_words(entry, event))


def _is_a_heros_move(view: View, event: Event) -> bool:
    return isinstance(event, _COMINGS_AND_GOINGS) and view.sees(event.who)


def _page(data: RecapJson) -> Iterator[Block]:
    title = f": {data['title']}" if data["title"] else ""
    yield Heading(f"{data['campaign']}, session {data['session']}{title}")
    yield Line(f"{data['date']}, still being played" if data["open"] else data["date"], "dim")
    if not (data["story"] or data["totals"] or data["highlights"]):
        yield Line("There is nothing to tell.")
    yield from _section(STORY, data["story"])
    for unit in dict.fromkeys(row["unit"] for row in data["totals"]):
        yield Heading(unit[:1].upper() + unit[1:])
        yield _flows([row for row in data["totals"] if row["unit"] == unit])
    for heading, moments in data["highlights"].items():
        yield from _section(heading, moments)
    yield Verbatim(f"\nSeal {data['seal']}")


def _section(heading: str, moments: Sequence[MomentJson]) -> Iterator[Block]:
    if moments:
        yield Heading(heading)
    yield from (Line(moment["text"], entry=moment["entry"]) for moment in moments)


def _flows(of_unit: Sequence[TotalJson]) -> Table:
    used = [flow for flow in FLOWS if flow in FLOWS[:2] or any(row[flow] for row in of_unit)]
    rows = [
        [
            Cell(row["name"]),
            *(figure(row[flow]) for flow in used),
            Cell(f"{row['net']:+,}", "bad" if row["net"] < 0 else "good"),
        ]
        for row in of_unit
    ]
    return Table(["Name", *map(str.capitalize, used), "Net"], rows, range(1, len(used) + 2))
