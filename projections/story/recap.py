"""An evening in brief. It is for sharing, so it is always made from what players may see."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypedDict

from ledger.advice import advise, suggest
from ledger.common.amending.secrecy import Reveal
from ledger.common.characters import CharacterJoined, CharacterRenamed, CharacterRetired, CharacterReturned
from ledger.common.founding import HouseRuleMade
from ledger.common.sessions import MarkedAbsent, SessionEnded
from ledger.entry import ASKING, Entry, events_in
from ledger.errors import Refusal
from ledger.event import Event
from ledger.names import capitalized
from ledger.spans import Date, say
from ledger.story.notes import NoteTaken
from ledger.story.threads import ThreadEvent
from projections.document import Block, Cell, Heading, Lazy, Line, Report, Table, Verbatim, figure, section
from projections.lens import Moment, lens_of
from projections.story.gains import FLOWS, TotalJson, awards, moved_in, purchases, totals
from projections.story.moments import STORY, moment_of
from projections.view import View
from projections.wording.narration import headline, sentences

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
    # Whether it was played before the campaign was kept here. Its date may then be empty.
    past: bool
    # The game time at its start and at its end.
    game_time: list[str]
    story: list[MomentJson]
    fights: list[MomentJson]
    purchases: list[MomentJson]
    totals: list[TotalJson]
    highlights: dict[str, list[MomentJson]]
    # What the reading player was told apart from the others.
    whispers: list[MomentJson]
    seal: str


class Evening(NamedTuple):
    """A session's recap, and the moments of each kind that its story was made from."""

    data: RecapJson
    moments: dict[str, list[Moment]]


def recap(view: View, session: int | None = None) -> Report[RecapJson]:
    """The latest session, unless one is named. It is for sharing, so a player's own whispers stand apart."""
    if session is None:
        if not view.sessions:
            raise Refusal(
                "There is no session to recap.",
                advise("Begin one", suggest("session start").labelled("Start a session")),
                advise("Or read what has happened", suggest("log").labelled("Open the log")),
            )
        session = view.state.open_session
        session = view.sessions[-1].number if session is None or view.whole is not view else session
    view = view.whole
    data = evening(view.for_players(), session).data
    data["whispers"] = whispers(view, session)
    if data["whispers"]:
        data["totals"] = evening(view, session).data["totals"]
    return Report(data, Lazy(recap_page, data))


def whispers(view: View, session: int) -> list[MomentJson]:
    return whispered(view, view.history.entries(tag=f"session:{session}"))


def whispered(view: View, stored: Iterable[Entry]) -> list[MomentJson]:
    """Those of them that are for the reading player. Requests have a report of their own."""
    if not view.hero:
        return []
    own = (view.shown(entry) for entry in stored if view.audience(entry).heroes and entry.verb not in ASKING)
    return [
        {"entry": entry.number, "text": headline(entry)}
        for entry in own
        if entry.verb != Reveal.verb and sentences(entry)
    ]


def evening(view: View, session: int) -> Evening:
    """A session as this view's reader may know it."""
    first, last = view.history.session_span(session)
    filed = list(view.entries(tag=f"session:{session}"))
    # What a merge brought in may come after the session's end. What is only booked to it was played elsewhere.
    started = view.session(session)
    played = [entry for entry in filed if entry.session == session and not started.past]
    lens = lens_of(view)
    moved = moved_in(view, filed, session)
    moments = [*_story(view, filed, session), *awards(view, moved)]
    moments += lens.highlights(view, played)
    sections: dict[str, list[Moment]] = {}
    for moment in moments:
        sections.setdefault(moment.heading, []).append(moment)
    story = sorted(sections.pop(STORY, []), key=lambda moment: moment.entry)
    fights, bought = list(lens.fights(view, played)), list(purchases(view, moved))
    data: RecapJson = {
        "campaign": view.state.name,
        "session": session,
        "title": started.title,
        "date": started.date,
        "open": not (started.past or any(events_in(played, SessionEnded))),
        "past": started.past,
        "story": _as_json(story),
        "fights": _as_json(fights),
        "purchases": _as_json(bought),
        "game_time": [view.game_time(1 if started.past else entry) for entry in (first, last)],
        "totals": totals(view, moved),
        "highlights": {heading: _as_json(told) for heading, told in sections.items()},
        "whispers": [],
        # A past session's rows come after the entry that made it.
        "seal": view.history.log.seal(max(last, filed[-1].number) if started.past and filed else last),
    }
    return Evening(data, {"fight": fights, "story": story, "purchase": bought})


def _as_json(moments: Sequence[Moment]) -> list[MomentJson]:
    return [{"entry": moment.entry, "text": moment.text} for moment in moments]


def story_lines(data: RecapJson) -> list[Line]:
    """The story with its fights and purchases, in the order that they happened."""
    moments = sorted([*data["fights"], *data["story"], *data["purchases"]], key=lambda it: it["entry"])
    return list(map(_line, moments))


def _story(view: View, entries: Sequence[Entry], session: int) -> Iterator[Moment]:
    for entry, event in events_in(entries, Event):
        if isinstance(event, NoteTaken):
            if event.session in (None, session) and not entry.is_answer:
                yield Moment(STORY, entry.number, event.text, event.about)
        elif isinstance(event, HouseRuleMade | ThreadEvent) or _is_a_heros_move(view, event):
            yield moment_of(STORY, entry, event)


def _is_a_heros_move(view: View, event: Event) -> bool:
    return isinstance(event, _COMINGS_AND_GOINGS) and view.known.sees(event.who)


def recap_page(data: RecapJson) -> Iterator[Block]:
    title = f": {data['title']}" if data["title"] else ""
    yield Heading(f"{data['campaign']}, session {data['session']}{title}")
    if data["date"]:
        yield Line(say(Date(data["date"]), ", still being played" if data["open"] else ""), "dim")
    start, end = data["game_time"]
    if not data["past"]:
        yield Line(f"Game time: {start}" if start == end else f"Game time: {start} to {end}", "dim")
    story = story_lines(data)
    if not (story or data["totals"] or data["highlights"] or data["whispers"]):
        yield Line("There is nothing to tell.")
    yield from section(STORY, story)
    for unit in dict.fromkeys(row["unit"] for row in data["totals"]):
        yield Heading(capitalized(unit))
        yield _flows([row for row in data["totals"] if row["unit"] == unit])
    for heading, moments in data["highlights"].items():
        yield from section(heading, map(_line, moments))
    yield from section("Whispered to you", map(_line, data["whispers"]))
    yield Verbatim(f"\nSeal {data['seal']}")


def _line(moment: MomentJson) -> Line:
    return Line(moment["text"], entry=moment["entry"])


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
