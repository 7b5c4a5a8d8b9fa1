"""A replay that needs no server: the cards and sheets at every entry, made ahead of time.

They are scripts, because a page that is opened from disk may load a script but may not fetch a file.
"""

import json
from collections.abc import Iterator
from typing import Any

from cli.web.pages.addresses import Addresses
from cli.web.pages.pages import Pages
from ledger import progress
from ledger.common.sessions import SessionStarted
from projections.document import Block
from projections.lens import lens_of
from projections.view import Step, View

# A part is a session, unless that is longer than this.
MOST_FRAMES = 500


class Part:
    """The frames from entry `first` on. Little changes between two, so each piece of HTML is stored once."""

    def __init__(self, first: int) -> None:
        self.first = first
        self.frames: list[dict[str, Any]] = []
        self.pieces: dict[str, int] = {}
        self._last_sheets: dict[str, tuple[list[Block], list[int]]] = {}

    def add(self, step: Step, to: Addresses) -> None:
        entry, changes, then = step
        pages, roster = Pages(then, to), then.state.roster
        heroes = [who for who in then.listed() if not roster[who].npc]
        self.frames.append(
            {
                "moment": pages.moment(then.entry(entry.number), changes),
                "party": [self._kept(pages.card(who)) for who in then.player_characters()],
                "sheets": {who: self._sheet(pages, who) for who in heroes},
            }
        )

    def file(self) -> tuple[str, str]:
        data = _compact({"frames": self.frames, "pieces": list(self.pieces)})
        return f"frames-{self.first}.js", f"REPLAY.loaded[{self.first}] = {data};\n"

    def _sheet(self, pages: Pages, who: str) -> list[int]:
        """Most entries leave a sheet as it was, and typesetting it is the slow part."""
        blocks = list(lens_of(pages.view).page(pages.view, who))
        if who not in self._last_sheets or self._last_sheets[who][0] != blocks:
            self._last_sheets[who] = blocks, [self._kept(it) for it in pages.typesetter(who).sections(blocks)]
        return self._last_sheets[who][1]

    def _kept(self, html: str) -> int:
        return self.pieces.setdefault(html, len(self.pieces))


def frame_files(view: View, to: Addresses) -> Iterator[tuple[str, str]]:
    """The name and text of each part, and then of frames.js, which lists the entries at which they begin."""
    part, firsts = Part(1), [1]
    for step in _as_they_stood(view):
        begins_session = any(isinstance(event, SessionStarted) for event in step.entry.events)
        if begins_session or len(part.frames) == MOST_FRAMES:
            yield part.file()
            part = Part(step.entry.number)
            firsts.append(part.first)
        part.add(step, to)
        progress.report("Drawing the replay", step.entry.number, view.number)
    yield part.file()
    yield "frames.js", f"const REPLAY = {_compact({'firsts': firsts, 'loaded': {}})};\n"


def _as_they_stood(view: View) -> Iterator[Step]:
    """Every entry, with the campaign as it was when that was the last: what was struck later still counts."""
    done = 0
    for amendment in view.history.log.amendments(0, view.number):
        if amendment.number - 1 > done:
            yield from view.at(amendment.number - 1).replay(done)
        done = amendment.number
        then = view.at(done)
        yield Step(then.entry(done), (), then)
    yield from view.replay(done)


def _compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))
