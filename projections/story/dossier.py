"""One character's story, folded from what was recorded anyway."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypedDict

from ledger.advice import suggest
from ledger.common.cast import WhereaboutsSet
from ledger.common.characters import CharacterRenamed, CharacterRetired, CharacterReturned
from ledger.common.clock import TimePassed
from ledger.common.sessions import SessionEnded, SessionStarted
from ledger.entry import Entry, events_in
from ledger.log.entries import interleaved
from ledger.model.state import CHARACTER
from ledger.names import ids_among, listed
from ledger.spans import EntryLink, say
from ledger.story.notes import NoteTaken
from ledger.story.threads import ThreadEvent
from projections.document import Block, Facts, Heading, Lazy, Line, Report, section
from projections.lens import Moment, lens_of
from projections.sheets import role
from projections.story.gains import awards, moved_in
from projections.story.moments import CLOSE_CALLS, STORY, told_under
from projections.story.sightings import SightingJson, filed_under, first_seen, last_seen
from projections.story.threads import ThreadJson, ToldJson, read_threads, thread_lines
from projections.view import View
from projections.wording.mentions import mentioning, names_of
from projections.wording.secrets import SECRET, noting_audience, secret_identity, with_audiences

LATEST_SESSIONS = 10
# Play outside any session is told in stretches of at most this many entries.
LONGEST_STRETCH = 1000


class DossierJson(TypedDict):
    """`whereabouts` are those last given, or the note with which the character retired since.

    `earlier` says that older sessions are left out.
    """

    name: str
    known_as: list[str]
    role: str
    retired: bool
    about: str
    whereabouts: str
    contact_of: list[str]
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
        "about": (view.sees(who) and view.sheet(who).get("about")) or view.state.roster[who].about or "",
        "whereabouts": _whereabouts(view, who),
        "contact_of": list(map(view.name, contacts_of_heroes(view).get(who, ()))),
        "first_seen": first_seen(view, who),
        "last_seen": last_seen(view, who),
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
    for items in (data["fights"], data["notes"], data["events"]):
        if (sessions := [item["session"] for item in items if item["session"] is not None]) != sorted(
            sessions
        ):
            items.sort(key=lambda item: view.timeline.order(item["entry"]))
    return Report(data, Lazy(_page, view, who, data))


def contacts_of_heroes(view: View) -> dict[str, list[str]]:
    """By whoever of the cast is a contact, the heroes whose contact they are."""
    known: dict[str, list[str]] = {}
    for hero in view.player_characters():
        for who in dict.fromkeys(map(view.cast.named_in, lens_of(view).contacts(view, hero))):
            if who and who != hero:
                known.setdefault(who, []).append(hero)
    return known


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
    listing = view.state.roster[who]
    if listing.retired:
        retirements = events_in(view.entries(tag=f"seen:{who}", newest_first=True), CharacterRetired)
        entry = next((entry for entry, event in retirements if event.who == who), None)
        # The note of a session's end is not about the minions who leave with it.
        if entry and entry.note and not entry.events_of(SessionEnded):
            given_since = any(view.entries(entry.number, tag=WhereaboutsSet.tag_of(who)))
            return (listing.whereabouts or "") if given_since else entry.note
    return listing.whereabouts or ""


def _events(view: View, who: str, entries: Sequence[Entry]) -> list[ToldJson]:
    """Close calls, purchases, comings and goings, and what others gained by a foe."""
    moves = told_under(STORY, entries, CharacterRenamed, CharacterRetired, CharacterReturned)
    moments = [
        moment
        for moment in (*lens_of(view).highlights(view, entries), *moves)
        if moment.heading in (STORY, CLOSE_CALLS) and moment.who[:1] == (who,)
    ]
    for entry in entries if view.state.roster[who].npc else ():
        # A downtime pays the party, and names a foe only because they heal meanwhile.
        if who in ids_among(entry.command.values()) and not entry.events_of(TimePassed):
            moments += awards(view, moved_in(view, [entry], filed_under(entry)))
    return _as_told(sorted(moments, key=lambda moment: moment.entry), entries)


def _as_told(moments: Iterable[Moment], entries: Sequence[Entry]) -> list[ToldJson]:
    sessions = {entry.number: filed_under(entry) for entry in entries}
    return [{"entry": it.entry, "session": sessions.get(it.entry), "text": it.text} for it in moments]


def _page(view: View, who: str, data: DossierJson) -> Iterator[Block]:
    yield Heading(f"{data['name']} ({data['role']})" if data["role"] else data["name"])
    if secret := secret_identity(view, who):
        yield Line(say(secret, SECRET), "warn")
    facts = [
        ("About", " ".join(data["about"].split())),
        ("Once called", listed(data["known_as"])),
        ("Contact of", listed(data["contact_of"])),
    ]
    for label, seen in (("First seen", data["first_seen"]), ("Last seen", data["last_seen"])):
        if seen:
            when = say(EntryLink(seen["entry"]), f", {seen['when']}")
            facts.append((label, noting_audience(view, seen["entry"], when)))
    facts.append(("Whereabouts", data["whereabouts"]))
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
