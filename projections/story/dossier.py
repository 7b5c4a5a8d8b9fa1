"""One character's story, folded from what was recorded anyway."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypedDict

from ledger.advice import suggest
from ledger.common.characters import CharacterRenamed, CharacterRetired, CharacterReturned
from ledger.common.sessions import SessionEnded, SessionStarted
from ledger.entry import Entry, events_in
from ledger.log.entries import interleaved
from ledger.model.state import CHARACTER
from ledger.names import listed
from ledger.spans import EntryLink, say
from ledger.story.notes import NoteTaken
from ledger.story.threads import ThreadEvent
from projections.document import Block, Facts, Heading, Lazy, Line, Report, section
from projections.lens import Moment, lens_of
from projections.sheets import role
from projections.story.gains import awards, moved_in
from projections.story.moments import CLOSE_CALLS, STORY, told_under
from projections.story.threads import ThreadJson, ToldJson, read_threads, thread_lines
from projections.view import View
from projections.wording.mentions import mentioning, names_of
from projections.wording.narration import headline
from projections.wording.secrets import SECRET, noting_audience, secret_identity, with_audiences

LATEST_SESSIONS = 10
# Play outside any session is told in stretches of at most this many entries.
LONGEST_STRETCH = 1000
# The beginnings of the verbs that name a character without putting them in a scene.
_OFFSTAGE = (
    *("character", "session", "thread", "note", "check", "goal", "request", "decline", "adventure"),
    *("wait", "turn", "downtime", "scene", "round"),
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


class DossierJson(TypedDict):
    """`whereabouts` is the note with which the character retired. `earlier` says that older sessions are left out."""

    name: str
    known_as: list[str]
    role: str
    retired: bool
    whereabouts: str
    first_seen: SightingJson | None
    last_seen: SightingJson | None
    fights: list[ToldJson]
    notes: list[ToldJson]
    events: list[ToldJson]
    threads: list[ThreadJson]
    earlier: bool


def dossier(view: View, name: str, last: int | None = None) -> Report[DossierJson]:
    """The fights, notes and events are those of the `last` sessions in which the character appears."""
    who = view.cast.find(name, CHARACTER)
    most = last or LATEST_SESSIONS
    stretches = list(islice(_stretches(view, who), most + 1))
    told, earlier = stretches[:most], len(stretches) > most
    after = told[-1][0] if earlier else 0
    written = mentioning(view, who, after)
    data: DossierJson = {
        "name": view.name(who),
        "known_as": names_of(view, who)[1:],
        "role": role(view, who),
        "retired": view.state.roster[who].retired,
        "whereabouts": _whereabouts(view, who),
        "first_seen": sighting(view, who),
        "last_seen": sighting(view, who, latest=True),
        "fights": [],
        "notes": [
            {"entry": entry.number, "session": _filed(entry, note), "text": note.text}
            for entry, note in events_in(
                interleaved(written, view.entries(after, tag=f"notes:{who}")), NoteTaken
            )
        ],
        "events": [],
        "threads": read_threads(view, _thread_numbers(view, who, written, after)),
        "earlier": earlier,
    }
    for start, end in reversed(told):
        entries = list(view.entries(start, end))
        fights = (fight for fight in lens_of(view).fights(view, entries) if who in fight.who)
        data["fights"] += _as_told(fights, entries)
        data["events"] += _events(view, who, [entry for entry in entries if who in entry.names])
    return Report(data, Lazy(_page, view, who, data))


def sighting(view: View, who: str, latest: bool = False) -> SightingJson | None:
    """Where the character was first seen, or last."""
    if not (entry := next(_appearances(view, who, latest), None)):
        return None
    when = entry.day
    if entry.session is not None:
        title = view.session(entry.session).title
        when = f'session {entry.session}, "{title}", {when}' if title else f"session {entry.session}, {when}"
    game_time = view.game_time(entry.number)
    return {
        "entry": entry.number,
        "session": entry.session,
        "day": entry.day,
        "clock": view.history.clock_after(entry.number),
        "game_time": game_time,
        "when": f"{when} (game time {game_time})",
        "text": headline(entry),
    }


def _appearances(view: View, who: str, newest_first: bool) -> Iterator[Entry]:
    """The entries in which the character takes part, then the one that added them.

    Writing a sheet is not meeting someone, and neither is a note about them or the clock's passing over them.
    """
    passed_over = None
    for entry in view.entries(tag=f"who:{who}", newest_first=newest_first):
        verb = view.history.entry(entry.number).verb if view.players else entry.verb
        if not verb.startswith(_OFFSTAGE):
            yield entry
        elif verb == "character add":
            passed_over = entry
    if passed_over:
        yield passed_over


def _stretches(view: View, who: str) -> Iterator[tuple[int, int]]:
    """The sessions, and the gaps between them, in which a character is named, newest first.

    Each is given as the entry before it and its last.
    """
    history, upto = view.history, view.number
    while entry := next(view.entries(0, upto, tag=f"who:{who}", newest_first=True), None):
        first = last = 0
        if entry.session is not None and view.state.has_played(entry.session):
            first, last = history.session_span(entry.session)
        # A merge can file an entry under a session that has ended.
        if entry.number <= last:
            after = min(first, entry.number) - 1
        else:
            ends = history.entries(0, entry.number, tag=f"kind:{SessionEnded.kind}", newest_first=True)
            starts = history.entries(entry.number, upto, tag=f"kind:{SessionStarted.kind}")
            after = max(next((end.number for end in ends), 0), entry.number - LONGEST_STRETCH)
            last = min(next((start.number - 1 for start in starts), upto), entry.number + LONGEST_STRETCH)
        yield after, min(last, upto)
        upto = min(after, entry.number - 1)


def _filed(entry: Entry, note: NoteTaken) -> int | None:
    return entry.session if note.session is None else note.session


def _thread_numbers(view: View, who: str, written: Sequence[Entry], after: int) -> list[int]:
    """Those that name the character: all that are open, and those that were opened since an entry."""
    since = min([after, *(number - 1 for number in view.state.threads)])
    entries = interleaved(
        view.entries(since, tag=f"threads:{who}"), mentioning(view, who, since) if since < after else written
    )
    numbers = {event.thread for _, event in events_in(entries, ThreadEvent)}
    return sorted(number for number in numbers if number > after or number in view.state.threads)


def _whereabouts(view: View, who: str) -> str:
    if view.state.roster[who].retired:
        for entry, event in events_in(view.entries(tag=f"who:{who}", newest_first=True), CharacterRetired):
            if event.who == who:
                # The note of a session's end is not about the minions who leave with it.
                return "" if entry.events_of(SessionEnded) else entry.note
    return ""


def _events(view: View, who: str, entries: Sequence[Entry]) -> list[ToldJson]:
    """Close calls, purchases, comings and goings, and what others gained by a foe."""
    moves = told_under(STORY, entries, CharacterRenamed, CharacterRetired, CharacterReturned)
    moments = [
        moment
        for moment in (*lens_of(view).highlights(view, entries), *moves)
        if moment.heading in (STORY, CLOSE_CALLS) and moment.who[:1] == (who,)
    ]
    if view.state.roster[who].npc and entries:
        moments += awards(view, moved_in(view, entries, entries[0].session))
    return _as_told(sorted(moments, key=lambda moment: moment.entry), entries)


def _as_told(moments: Iterable[Moment], entries: Sequence[Entry]) -> list[ToldJson]:
    sessions = {entry.number: entry.session for entry in entries}
    return [{"entry": it.entry, "session": sessions.get(it.entry), "text": it.text} for it in moments]


def _page(view: View, who: str, data: DossierJson) -> Iterator[Block]:
    yield Heading(f"{data['name']} ({data['role']})" if data["role"] else data["name"])
    if secret := secret_identity(view, who):
        yield Line(say(secret, SECRET), "warn")
    facts = [("Once called", listed(data["known_as"]))]
    for label, seen in (("First seen", data["first_seen"]), ("Last seen", data["last_seen"])):
        if seen:
            when = say(EntryLink(seen["entry"]), f", {seen['when']}")
            facts.append((label, noting_audience(view, seen["entry"], when)))
    facts.append(("Where they went", data["whereabouts"]))
    yield Facts([fact for fact in facts if fact[1]])
    for heading, items in (("Fights", data["fights"]), ("Notes", data["notes"]), ("Events", data["events"])):
        yield from section(heading, with_audiences(view, map(_told_line, items)))
    yield from section("Threads", (line for thread in data["threads"] for line in thread_lines(view, thread)))
    if data["earlier"]:
        whole = suggest("log", character=view.state.named(who)).labelled("Open the log")
        yield Line("Earlier sessions are left out. They are in the log", "dim", suggestions=(whole,))


def _told_line(told: ToldJson) -> Line:
    session = "" if told["session"] is None else f"Session {told['session']}: "
    return Line(say(session, told["text"]), entry=told["entry"])
