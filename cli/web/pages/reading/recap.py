"""The sessions as the issues of a comic: a rack of covers, and each one's recap."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from cli.web.pages.reading.replay import session_starts
from cli.web.pages.renderer import Page, PageRenderer
from cli.web.pages.words import in_words, terms_of
from ledger.common.sessions import SessionStarted
from ledger.model.state import CHARACTER
from projections.document import Block
from projections.exports.chat import discord, plain
from projections.story.recap import RecapJson, recap
from projections.view import View

SESSIONS = 12
MOST_STARS = 8


class Panel(NamedTuple):
    """One moment of the story. `kind` is fight, purchase or story, and `cast` has the ids of those in it."""

    entry: int
    kind: str
    text: str
    cast: list[str]


def evenings(view: View, upto: int | None = None) -> Iterator[tuple[int, SessionStarted]]:
    """The sessions, newest first, each with the entry that starts it."""
    for entry in session_starts(view, 0, upto, newest_first=True):
        assert entry.session is not None
        yield entry.number, view.session(entry.session)


def sessions_page(pages: PageRenderer, upto: int | None = None) -> Page:
    live = pages.to.live
    found = list(islice(evenings(pages.view, upto), SESSIONS + 1 if live else None))
    older = found.pop()[0] if live and len(found) > SESSIONS else None
    body = pages.render("reading/sessions", evenings=found, older=older, upto=upto)
    return Page("Sessions", "sessions", body)


def session_page(pages: PageRenderer, number: int) -> Page:
    """Whoever reads it, it is made from what players may see, since it is for sharing."""
    report, public = recap(pages.view, number), pages.view.for_players()
    data, played = report.data, pages.view.state.has_played
    first = pages.view.history.session_span(number)[0]
    panels = list(_panels(public, data))
    heroes = {public.name(who): who for it in panels for who in it.cast if not public.state.roster[who].npc}
    holders = {public.name(who): who for who in public.state.current()} | heroes
    body = pages.render(
        "reading/session",
        issue=data,
        public=public,
        first=first,
        panels=panels,
        stars=list(heroes.values())[:MOST_STARS],
        holders=holders,
        text=recap_text(public, report.blocks),
        messages=discord(report.blocks),
        previous=number - 1 if number and played(number - 1) else None,
        following=number + 1 if played(number + 1) else None,
    )
    return Page(": ".join(filter(None, (f"Session {number}", data["title"]))), "sessions", body)


def recap_text(view: View, blocks: Iterable[Block]) -> str:
    """What Copy puts on the clipboard."""
    terms = terms_of(view)
    return "\n".join(in_words(line, terms) for line in plain(blocks).splitlines())


def _panels(view: View, data: RecapJson) -> Iterator[Panel]:
    kinds = {"fight": data["fights"], "story": data["story"], "purchase": data["purchases"]}
    moments = sorted(
        ((it, kind) for kind, of_kind in kinds.items() for it in of_kind), key=lambda it: it[0]["entry"]
    )
    in_play = view.state.in_play()
    for told, kind in moments:
        # A fight is told under its first entry, which need not name everyone who came to it.
        candidates = dict.fromkeys([*view.entry(told["entry"]).names, *(in_play if kind == "fight" else ())])
        cast = [
            who
            for who in filter(view.knows, candidates)
            if view.state.roster[who].sort == CHARACTER and view.name(who) in told["text"]
        ]
        yield Panel(told["entry"], kind, told["text"], cast[:MOST_STARS])
