"""A replay that needs no server: the cards and sheets at every entry, made ahead of time.

They are scripts, because a page that is opened from disk may load a script but may not fetch a file.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from cli.web.pages.addresses import Addresses
from cli.web.pages.reading.replay import (
    changes_at,
    has_left,
    moment,
    nobody_yet,
    not_joined,
    party_card,
)
from cli.web.pages.reading.sheet import panel, sheet_parts
from cli.web.pages.renderer import PageRenderer
from cli.web.pages.words import terms_of
from ledger import progress
from ledger.common.characters import CharacterRenamed, CharacterRetired, CharacterReturned
from ledger.common.sessions import SessionStarted
from ledger.entry import Entry
from ledger.model.state import CHARACTER
from projections.lens import lens_of
from projections.redaction.knowledge import SOMEONE
from projections.sheets import role
from projections.view import Step, View

# A part is a session, unless that is longer than this.
MOST_FRAMES = 500
# These change how others' sheets name someone.
_RELISTINGS = (CharacterRenamed, CharacterRetired, CharacterReturned)


class Drawn(NamedTuple):
    """A hero's card and sheet, as HTML, and what each was drawn from."""

    glance: object
    card: str
    parts: Sequence[object]
    panels: Sequence[str]
    notices: Sequence[str]
    # Whether it mentions someone whom players do not know yet, and whom any entry might name.
    has_stranger: bool

    @property
    def sheet(self) -> list[str]:
        return [*self.notices, *self.panels]


class Part:
    """The frames from entry `first` on. Little changes between two, so each piece of HTML is stored once."""

    def __init__(self, first: int) -> None:
        self.first = first
        self.frames: list[dict[str, Any]] = []
        self.pieces: dict[str, int] = {}

    def kept(self, html: str) -> int:
        return self.pieces.setdefault(html, len(self.pieces))

    def file(self) -> tuple[str, str]:
        data = _compact({"frames": self.frames, "pieces": list(self.pieces)})
        return f"frames-{self.first}.js", f"REPLAY.loaded[{self.first}] = {data};\n"


class FrameMaker:
    """Draws each frame from the one before, since most entries leave most sheets as they were."""

    def __init__(self, to: Addresses) -> None:
        self.to = to
        self._heroes: list[str] = []
        self._drawn: dict[str, Drawn] = {}
        # The terms are slow to find, and follow from the table of rules, which is never changed in place.
        self._rules: object = None
        self._terms: frozenset[str] = frozenset()

    def add(self, part: Part, stored: Entry, step: Step) -> None:
        """`stored` is the step's entry, unredacted."""
        then = step.view
        if then.state.rules is not self._rules:
            self._rules, self._terms = then.state.rules, terms_of(then)
        pages, roster = PageRenderer(then, self.to, self._terms), then.state.roster
        local = _is_local(stored, then)
        if not local or any(self._is_listed_anew(then, who) for who in stored.names):
            self._heroes = [who for who in then.listed() if not roster[who].npc]
        for who in self._heroes:
            before = self._drawn.get(who)
            if not (before and local) or who in stored.names or before.has_stranger:
                self._drawn[who] = _draw(pages, who, before)
        party = [self._drawn[who].card for who in self._heroes if not roster[who].retired]
        part.frames.append(
            {
                "moment": moment(pages, then.shown(stored), step.changes),
                "party": [*map(part.kept, party or [nobody_yet(pages)])],
                "sheets": {who: [*map(part.kept, self._drawn[who].sheet)] for who in self._heroes},
            }
        )

    def _is_listed_anew(self, then: View, who: str) -> bool:
        """Whether the character has just become a hero whom this reader sees, or stopped being one."""
        is_hero = then.knows(who) and then.sees(who) and not then.state.roster[who].npc
        return is_hero != (who in self._heroes)


def frame_files(view: View, to: Addresses) -> Iterator[tuple[str, str]]:
    """The name and text of each part, and then of frames.js, which lists where parts and sessions begin."""
    maker, part, firsts, sessions = FrameMaker(to), Part(1), [1], []
    for stored, step in zip(view.history.entries(struck=True), _as_they_stood(view), strict=True):
        begins_session = any(isinstance(event, SessionStarted) for event in step.entry.events)
        if begins_session and view.history.stands(stored.number):
            sessions.append(stored.number)
        if begins_session or len(part.frames) == MOST_FRAMES:
            yield part.file()
            part = Part(stored.number)
            firsts.append(part.first)
        maker.add(part, stored, step)
        progress.report("Drawing the replay", stored.number, view.number)
    yield part.file()
    index = {
        "firsts": firsts,
        "sessions": sessions,
        "notJoined": not_joined(PageRenderer(view, to)),
        "loaded": {},
    }
    yield "frames.js", f"const REPLAY = {_compact(index)};\n"


def _draw(pages: PageRenderer, who: str, before: Drawn | None) -> Drawn:
    view = pages.view
    glance = (view.name(who), role(view, who), lens_of(view).glance(view, who))
    card = before.card if before and before.glance == glance else party_card(pages, who)
    parts = sheet_parts(view, who)
    kept = zip(before.parts, before.panels, strict=True) if before else ()
    panels = [
        old[1] if old and old[0] == part else panel(pages, who, part)
        for part, old in zip_longest(parts, islice(kept, len(parts)))
    ]
    has_stranger = view.players and any(SOMEONE in it for it in panels)
    return Drawn(glance, card, parts, panels, has_left(pages, who), has_stranger)


def _is_local(entry: Entry, then: View) -> bool:
    """Whether it can change no sheets but those of the characters whom it names, as `why` also assumes."""
    roster = then.history.state.roster
    return (
        not entry.amends
        and all(event.involves() and not isinstance(event, _RELISTINGS) for event in entry.events)
        and all(who in roster and roster[who].sort == CHARACTER for who in entry.names)
    )


def _as_they_stood(view: View) -> Iterator[Step]:
    """Every entry, with the campaign as it was when that was the last: what was struck later still counts."""
    done = 0
    for amendment in view.history.log.amendments(0, view.number):
        if amendment.number - 1 > done:
            yield from view.at(amendment.number - 1).replay(done)
        done = amendment.number
        then = view.at(done)
        yield Step(then.entry(done), changes_at(then), then)
    yield from view.replay(done)


def _compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))
