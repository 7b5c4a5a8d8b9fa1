"""One sheet, and the table at a glance."""

from collections.abc import Iterator
from typing import Any

from ledger.common.clock import time_of_day
from ledger.names import counted
from projections.document import Block, Cell, Heading, Line, Report, Table, Verbatim
from projections.lens import lens_of, sheet_json
from projections.view import View


def sheet(view: View, name: str) -> Report:
    """A character, or any other named thing."""
    who = view.find(name)
    return Report(dict(sheet_json(view, who)), lens_of(view).page(view, who))


def listing_json(view: View, who: str) -> dict[str, Any]:
    """The keys that begin every character's sheet."""
    it = view.state.roster[who]
    return {"name": it.name, "npc": it.npc, "player": it.player, "retired": it.retired, "absent": it.absent}


def role(view: View, who: str) -> str:
    it = view.state.roster[who]
    kind = "minion" if it.minion else "NPC" if it.npc else it.player and f"played by {it.player}"
    return ", ".join(filter(None, (kind, "retired" * it.retired, "absent" * it.absent)))


def session_json(view: View) -> dict[str, Any] | None:
    """The latest session."""
    if not (session := view.state.session):
        return None
    concealed = view.players and view.conceals(view.history.session_span(session.number)[0])
    title = "" if concealed else session.title
    return {"number": session.number, "title": title, "date": session.date, "open": session.open}


def status(view: View) -> Report:
    data = {
        "campaign": view.state.name,
        "system": view.system.name,
        "entries": view.number,
        "seal": view.history.seal,
        "clock": view.state.clock,
        "session": session_json(view),
        "characters": [sheet_json(view, who) for who in view.listed()],
        **lens_of(view).table(view),
    }
    return Report(data, _status(view, data))


def _status(view: View, data: dict[str, Any]) -> Iterator[Block]:
    yield Heading(data["campaign"])
    when = "No session yet"
    if session := data["session"]:
        title = f' "{session["title"]}"' if session["title"] else ""
        when = f"Session {session['number']}{title} {'is open' if session['open'] else 'has ended'}"
    yield Line(
        f"{when}. Game time: {time_of_day(data['clock'])}. {counted(view.number, 'entry', 'entries')}."
    )
    playing = sorted(view.in_play(), key=lambda who: view.state.roster[who].npc)
    if playing:
        glances = [lens_of(view).glance(view, who) for who in playing]
        headers = list(dict.fromkeys(header for glance in glances for header in glance))
        rows = [
            [_tagged(view, who), *(glance.get(header, Cell("")) for header in headers)]
            for who, glance in zip(playing, glances, strict=True)
        ]
        numeric = [
            n for n in range(1, len(headers) + 1) if all(row[n].text[-1:] in "0123456789" for row in rows)
        ]
        yield Table(["Name", *headers], rows, numeric)
    else:
        yield Line("Nobody is in play. `character add --help` shows how to add a hero.")
    yield from lens_of(view).table_page(view)
    yield Verbatim(f"\nSeal {data['seal']}")


def _tagged(view: View, who: str) -> Cell:
    it = view.state.roster[who]
    return Cell(it.name + " (NPC)" * it.npc + " (absent)" * it.absent, "" if it.npc else "strong")
