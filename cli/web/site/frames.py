"""A replay that needs no server: the cards and sheets at every entry, made ahead of time.

They are scripts, because a page that is opened from disk may load a script but may not fetch a file.
"""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from markupsafe import Markup

from cli.web.pages.reading.cards import banner, moment, party_card
from cli.web.pages.reading.replay import has_left, nobody_yet, not_joined, session_starts
from cli.web.pages.reading.sheet import sheet_parts
from cli.web.pages.renderer import PageRenderer
from cli.web.site.watching import Reads
from ledger.common.sessions import SessionStarted
from ledger.names import creation_order
from projections.document import Block
from projections.view import ReplayStep, View

# A part is a session, unless that is longer than this.
MOST_FRAMES = 500


class Drawn(NamedTuple):
    """A hero's card and sheet as HTML. One who has retired has no card."""

    card: Sequence[str]
    sheet: Sequence[str]
    # The blocks of each titled card of the sheet, with its HTML.
    panels: Sequence[tuple[list[Block], str]]
    reads: Reads


class Frames:
    """Writes a frame for each entry, in parts. Little changes between two, so a part has each piece of HTML once."""

    def __init__(self, pages: PageRenderer, folder: Path) -> None:
        self.pages = pages
        self.folder = folder
        self.frames: list[dict[str, Any]] = []
        self.pieces: dict[str, int] = {}
        self.heroes: dict[str, Drawn] = {}

    def add(self, step: ReplayStep, told: Markup) -> None:
        if self.frames and (step.entry.events_of(SessionStarted) or len(self.frames) == MOST_FRAMES):
            self.write_part()
        self.last = step.entry.number
        state = step.view.history.state
        heroes = (who for who in sorted(state.careers, key=creation_order) if not state.roster[who].npc)
        self.heroes = {who: self._drawn(step.view, who) for who in heroes if step.view.sees(who)}
        party = [card for drawn in self.heroes.values() for card in drawn.card] or [nobody_yet(self.pages)]
        sheets = {who: self._kept(drawn.sheet) for who, drawn in self.heroes.items()}
        self.frames.append({"moment": moment(step, told), "party": self._kept(party), "sheets": sheets})

    def write_part(self) -> None:
        first, part = self.last - len(self.frames) + 1, {"frames": self.frames, "pieces": list(self.pieces)}
        _write(self.folder / f"frames-{first}.js", f"REPLAY.loaded[{first}]", part)
        self.frames, self.pieces = [], {}

    def _drawn(self, then: View, who: str) -> Drawn:
        """Most entries leave most sheets as they were, so one is drawn again only if something that it read changed."""
        if (last := self.heroes.get(who)) and last.reads.hold_for(then):
            return last
        reads = Reads()
        with reads.watching(then) as view:
            pages = PageRenderer(view, self.pages.to)
            role, (top, *rest) = sheet_parts(view, who)
            panels = [
                kept if kept and kept[0] == blocks else (blocks, pages.typesetter(who).card(blocks))
                for blocks, kept in zip_longest(rest, last.panels[: len(rest)] if last else ())
            ]
            left = has_left(pages, who)
            sheet = [*left, banner(pages, who, role, top), *(html for _, html in panels)]
            return Drawn([] if left else [party_card(pages, who)], sheet, panels, reads)

    def _kept(self, pieces: Sequence[str]) -> list[int]:
        return [self.pieces.setdefault(html, len(self.pieces)) for html in pieces]


def write_index(pages: PageRenderer, folder: Path) -> None:
    """It lists the entries at which the folder's parts begin, and the sessions."""
    index = {
        "firsts": sorted(int(part.stem.removeprefix("frames-")) for part in folder.glob("frames-*.js")),
        "sessions": [start.number for start in session_starts(pages.view)],
        "notJoined": not_joined(pages),
        "loaded": {},
    }
    _write(folder / "frames.js", "const REPLAY", index)


def _write(file: Path, variable: str, value: object) -> None:
    file.write_bytes(b"%s = %s;\n" % (variable.encode(), msgspec.json.encode(value, enc_hook=str.__str__)))
