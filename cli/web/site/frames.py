"""A replay that needs no server: the cards and sheets at every entry, made ahead of time.

They are scripts, because a page that is opened from disk may load a script but may not fetch a file.
"""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import msgspec

from cli.web.pages.addresses import Addresses
from cli.web.pages.reading.cards import banner, moment, party_card
from cli.web.pages.reading.replay import has_left, nobody_yet, not_joined
from cli.web.pages.reading.sheet import sheet_parts
from cli.web.pages.renderer import PageRenderer
from cli.web.site.watching import Reads
from ledger import progress
from ledger.common.sessions import SessionStarted
from ledger.names import creation_order
from projections.document import Block
from projections.view import View

# A part is a session, unless that is longer than this.
MOST_FRAMES = 500


class Drawn(NamedTuple):
    """A hero's card and sheet as HTML. One who has retired has no card."""

    card: Sequence[str]
    sheet: Sequence[str]
    # The blocks of each titled card of the sheet, with its HTML.
    panels: Sequence[tuple[list[Block], str]]
    reads: Reads


class ReplayPart:
    """The frames from entry `first` on. Little changes between two, so each piece of HTML is stored once."""

    def __init__(self, first: int) -> None:
        self.first = first
        self.frames: list[dict[str, Any]] = []
        self.pieces: dict[str, int] = {}

    def kept(self, html: str) -> int:
        return self.pieces.setdefault(html, len(self.pieces))

    def file(self) -> tuple[int, str, str]:
        data = _compact({"frames": self.frames, "pieces": list(self.pieces)})
        return self.first, f"frames-{self.first}.js", f"REPLAY.loaded[{self.first}] = {data};\n"


def _heroes(then: View, to: Addresses, last: dict[str, Drawn]) -> dict[str, Drawn]:
    """Most entries leave most sheets as they were, so each is drawn again only when something that it read changes."""
    state = then.history.state
    return {
        who: last[who]
        if who in last and last[who].reads.hold_for(then)
        else _draw(then, to, who, last.get(who))
        for who in sorted(state.careers, key=creation_order)
        if then.sees(who) and not state.roster[who].npc
    }


def _draw(then: View, to: Addresses, who: str, last: Drawn | None) -> Drawn:
    with Reads(then) as reads:
        pages = PageRenderer(reads.view, to)
        role, (top, *rest) = sheet_parts(pages.view, who)
        panels = [
            kept if kept and kept[0] == blocks else (blocks, pages.typesetter(who).card(blocks))
            for blocks, kept in zip_longest(rest, last.panels[: len(rest)] if last else ())
        ]
        left = has_left(pages, who)
        sheet = [*left, banner(pages, who, role, top), *(html for _, html in panels)]
        return Drawn([] if left else [party_card(pages, who)], sheet, panels, reads)


def frame_files(pages: PageRenderer) -> Iterator[tuple[int, str, str]]:
    """The first entry, name and text of each part, and then of frames.js, which lists the parts and sessions."""
    view, part, firsts, sessions = pages.view, ReplayPart(1), [1], []
    heroes: dict[str, Drawn] = {}
    nobody = [nobody_yet(pages)]
    for step in view.replay(struck=True):
        number = step.entry.number
        begins_session = any(isinstance(event, SessionStarted) for event in step.entry.events)
        if begins_session and view.history.stands(number):
            sessions.append(number)
        if begins_session or len(part.frames) == MOST_FRAMES:
            yield part.file()
            part = ReplayPart(number)
            firsts.append(number)
        heroes = _heroes(step.view, pages.to, heroes)
        party = [card for drawn in heroes.values() for card in drawn.card]
        part.frames.append(
            {
                "moment": moment(step, pages.told([step.entry], anchored=True)),
                "party": [*map(part.kept, party or nobody)],
                "sheets": {who: [*map(part.kept, drawn.sheet)] for who, drawn in heroes.items()},
            }
        )
        progress.report("Drawing the replay", number, view.number)
    yield part.file()
    index = {"firsts": firsts, "sessions": sessions, "notJoined": not_joined(pages), "loaded": {}}
    yield view.number, "frames.js", f"const REPLAY = {_compact(index)};\n"


def _compact(data: object) -> str:
    return msgspec.json.encode(data, enc_hook=str.__str__).decode()
