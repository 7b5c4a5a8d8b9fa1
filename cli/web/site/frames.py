"""A replay that needs no server: the cards and sheets at every entry, made ahead of time.

They are scripts, because a page that is opened from disk may load a script but may not fetch a file.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any, NamedTuple

import msgspec

from cli.web.pages.reading.replay import has_left, moment, nobody_yet, not_joined, party_card
from cli.web.pages.reading.sheet import panel, sheet_parts
from cli.web.pages.renderer import PageRenderer
from cli.web.site.watching import Reads
from ledger import progress
from ledger.common.sessions import SessionStarted
from ledger.entry import Entry
from ledger.log.history import History
from ledger.names import creation_order
from projections.history.stepping import as_they_stood
from projections.view import View

# A part is a session, unless that is longer than this.
MOST_FRAMES = 500


class Drawn(NamedTuple):
    """A hero's card and sheet as HTML, and what they were drawn from. One who has retired has no card."""

    card: Sequence[str]
    sheet: Sequence[str]
    parts: Sequence[object]
    reads: Reads
    stamp: object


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


class Heroes:
    """Most entries leave most sheets as they were, so each is drawn again only when something that it read changes."""

    def __init__(self, pages: PageRenderer) -> None:
        self.pages = pages
        self.drawn: dict[str, Drawn] = {}

    def move_to(self, then: View, stored: Entry) -> None:
        """`stored` is the view's last entry, unredacted."""
        state = then.history.state
        # That a secret character has become known is not in the state, and a sheet may name them.
        known = then.known.knows
        reveals = then.players and any(known(who) != known(who, then.number - 1) for who in stored.names)
        drawn = {}
        for who in sorted(state.careers, key=creation_order):
            if then.sees(who) and not state.roster[who].npc:
                last = self.drawn.get(who)
                holds = last and not reveals and last.stamp == last.reads.stamp(state)
                drawn[who] = last if last and holds else self._draw(then, who)
        self.drawn = drawn

    def _draw(self, then: View, who: str) -> Drawn:
        reads = Reads(then.history.state)
        view = then.then(History(then.history.log, then.number, reads.state))
        pages, before = PageRenderer(view, self.pages.to), self.drawn.get(who)
        parts = sheet_parts(view, who)
        kept = zip(before.parts, before.sheet[-len(before.parts) :], strict=True) if before else ()
        panels = [
            old[1] if old and old[0] == part else panel(pages, who, part)
            for part, old in zip_longest(parts, islice(kept, len(parts)))
        ]
        left = has_left(pages, who)
        card = [] if left else [party_card(pages, who)]
        return Drawn(card, [*left, *panels], parts, reads, reads.stamp(then.history.state))


def frame_files(pages: PageRenderer) -> Iterator[tuple[int, str, str]]:
    """The first entry, name and text of each part, and then of frames.js, which lists the parts and sessions."""
    view, heroes, part, firsts, sessions = pages.view, Heroes(pages), ReplayPart(1), [1], []
    nobody = [nobody_yet(pages)]
    for stored, step in zip(view.history.entries(struck=True), as_they_stood(view), strict=True):
        number = stored.number
        begins_session = any(isinstance(event, SessionStarted) for event in step.entry.events)
        if begins_session and view.history.stands(number):
            sessions.append(number)
        if begins_session or len(part.frames) == MOST_FRAMES:
            yield part.file()
            part = ReplayPart(number)
            firsts.append(number)
        heroes.move_to(step.view, stored)
        party = [card for drawn in heroes.drawn.values() for card in drawn.card]
        part.frames.append(
            {
                "moment": str(
                    moment(
                        PageRenderer(step.view, pages.to),
                        step,
                        pages.told([step.entry], anchored=True),
                    )
                ),
                "party": [*map(part.kept, party or nobody)],
                "sheets": {who: [*map(part.kept, drawn.sheet)] for who, drawn in heroes.drawn.items()},
            }
        )
        progress.report("Drawing the replay", number, view.number)
    yield part.file()
    index = {"firsts": firsts, "sessions": sessions, "notJoined": not_joined(pages), "loaded": {}}
    yield view.number, "frames.js", f"const REPLAY = {_compact(index)};\n"


def _compact(data: object) -> str:
    return msgspec.json.encode(data, enc_hook=str.__str__).decode()
