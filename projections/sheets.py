"""One sheet, and the table at a glance."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, TypedDict, cast

from ledger.advice import TO_FILL, suggest
from ledger.common.career import has_career
from ledger.model.state import PEOPLE, PERSON
from ledger.names import counted
from ledger.spans import Figure, joined, say, spans_of
from ledger.story.calendar import game_time
from projections.document import Block, Cell, Facts, Heading, Lazy, Line, Report, Table, Verbatim
from projections.lens import glance, lens_of, sheet_json
from projections.view import View
from projections.wording.career import career_page
from projections.wording.secrets import SECRET, secret_identity, secrets_on_sheet

MOST_PEOPLE = 12


class SessionJson(TypedDict):
    number: int
    title: str
    date: str
    open: bool


class StatusJson(TypedDict):
    """Each game adds keys of its own (`Lens.table`)."""

    campaign: str
    system: str
    entries: int
    seal: str
    clock: int
    session: SessionJson | None
    characters: list[Mapping[str, Any]] | Lazy[Mapping[str, Any]]
    # Those without stats.
    people: list[Mapping[str, Any]] | Lazy[Mapping[str, Any]]


def sheet(view: View, name: str) -> Report:
    """A character, or any other named thing."""
    who = view.find_shown(name)
    return Report(sheet_json(view, who), Lazy(_sheet, view, who))


def _sheet(view: View, who: str) -> Iterator[Block]:
    if view.state.is_person(who):
        yield sheet_heading(view.name(who), role(view, who))
    else:
        yield from lens_of(view).page(view, who)
    if facts := said_of(view, who):
        yield Facts(facts)
    yield from secrets_on_sheet(view, who)
    if has_career(view.state, who):
        yield from career_page(view, who)


def said_of(view: View, who: str) -> list[tuple[str, str]]:
    """The description and the whereabouts, if there are any. A game's own sheet may hold the first."""
    listing = view.state.roster[who]
    about = None if listing.about and view.sees(who) and "about" in view.sheet(who) else listing.about
    facts = (("About", about), ("Whereabouts", listing.whereabouts))
    return [(label, " ".join(text.split())) for label, text in facts if text]


def latest_people(view: View, most: int) -> list[str]:
    """The newest of those without stats who have not retired. The index finds them, so no others are read."""
    added = (who for entry in view.entries(tag=PEOPLE, newest_first=True) for who in entry.names)
    present = (who for who in added if view.state.is_person(who) and not view.state.roster[who].retired)
    return list(islice(present, most))


def role(view: View, who: str) -> str:
    """Such as "played by Sam, absent". It is empty if there is nothing to say."""
    it = view.state.roster[who]
    words = []
    if it.sort == PERSON:
        words.append("no stats")
    elif it.minion:
        words.append("minion")
    elif it.npc:
        words.append("NPC")
    elif it.player:
        words.append(f"played by {it.player}")
    if it.retired:
        words.append("retired")
    if it.absent:
        words.append("absent")
    return ", ".join(words)


def sheet_heading(name: str, about: str) -> Heading:
    """Such as: Ada (good, played by Sam)."""
    return Heading(f"{name} ({about})" if about else name, about)


def session_json(view: View) -> SessionJson | None:
    """The latest session."""
    state = view.state
    session = state.session
    is_latest = session and (session.open or session.number + 1 == state.next_session)
    if state.played and not is_latest and view.sessions:
        # The latest is a past one, or an earlier one was entered after it.
        latest = view.whole.session(view.sessions[-1].number)
        return {"number": latest.number, "title": latest.title, "date": latest.date, "open": False}
    if not session:
        return None
    return {"number": session.number, "title": session.title, "date": session.date, "open": session.open}


def status(view: View) -> Report[StatusJson]:
    """The session, the clock and everyone in play. The data lists the retired too."""
    report = lazy_status(view)
    characters, people = list(report.data["characters"]), list(report.data["people"])
    return report._replace(data={**report.data, "characters": characters, "people": people})


def lazy_status(view: View) -> Report[StatusJson]:
    """`status` with its sheets made only if they are read, so that its page costs nothing for the retired."""
    data: StatusJson = {
        "campaign": view.state.name,
        "system": view.system.name,
        "entries": view.number,
        "seal": view.history.seal,
        "clock": view.state.clock,
        "session": session_json(view),
        "characters": Lazy(lambda: (sheet_json(view, who) for who in view.listed())),
        "people": Lazy(lambda: map(view.sheet, filter(view.state.is_person, view.state.roster))),
    }
    return Report(cast(StatusJson, {**data, **lens_of(view).table(view)}), Lazy(_status, view, data))


def _status(view: View, data: StatusJson) -> Iterator[Block]:
    yield Heading(data["campaign"])
    when = "No session yet"
    if session := data["session"]:
        title = f' "{session["title"]}"' if session["title"] else ""
        when = f"Session {session['number']}{title} {'is open' if session['open'] else 'has ended'}"
    yield Line(f"{when}. Game time: {game_time(view.state)}. {counted(view.number, 'entry', 'entries')}.")
    playing = sorted(view.in_play(), key=lambda who: view.state.roster[who].npc)
    if playing:
        headers, rows = side_by_side(view, {who: _name_cell(view, who) for who in playing})
        numeric = [n for n in range(1, len(headers) + 1) if all(_aligns_right(row[n]) for row in rows)]
        yield Table(["Name", *headers], rows, numeric)
    else:
        adding = suggest("character add", name=TO_FILL).labelled("Add a hero")
        yield Line("Nobody is in play. Add a hero", suggestions=(adding,))
    if people := latest_people(view, MOST_PEOPLE + 1):
        names = [_marked(view, who, view.name(who)) for who in reversed(people[:MOST_PEOPLE])]
        yield Line(say("People: ", joined(", ", names), ", and earlier ones" * (len(people) > MOST_PEOPLE)))
    yield from lens_of(view).table_page(view)
    yield Verbatim(f"\nSeal {data['seal']}")


def side_by_side(view: View, names: Mapping[str, Cell]) -> tuple[list[str], list[list[Cell]]]:
    """The headers of these characters' glances, and a row for each that begins with their cell in `names`."""
    glances = {who: glance(view, who) for who in names}
    headers = list(dict.fromkeys(header for cells in glances.values() for header in cells))
    rows = [[names[who], *(glances[who].get(header, Cell("")) for header in headers)] for who in names]
    return headers, rows


def _aligns_right(cell: Cell) -> bool:
    return not cell.text or isinstance(spans_of(cell.text)[-1], Figure)


def _name_cell(view: View, who: str) -> Cell:
    it = view.state.roster[who]
    name = f"{it.name} (NPC)" if it.npc else it.name
    name = f"{name} (absent)" if it.absent else name
    return Cell(_marked(view, who, name), "" if it.npc else "strong")


def _marked(view: View, who: str, name: str) -> str:
    return say(name, SECRET) if secret_identity(view, who) else name
