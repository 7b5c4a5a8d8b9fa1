"""The sessions as the issues of a comic: a rack of covers, and each one's recap."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from cli.verbs.words import in_words
from cli.web.pages.renderer import Page, PageRenderer
from ledger.model.state import CHARACTER
from projections.document import Block, Line
from projections.exports.chat import discord, plain
from projections.story.recap import Evening, evening, recap_page, whispers
from projections.view import View

SESSIONS = 12
MOST_STARS = 8


class Panel(NamedTuple):
    """One moment of the story. `kind` is fight, purchase or story, and `cast` has the ids of those in it."""

    entry: int
    kind: str
    text: str
    cast: list[str]


def sessions_page(pages: PageRenderer, upto: int | None = None) -> Page:
    """Newest first, from the one that entry `upto` started."""
    view, sessions = pages.view, pages.view.sessions[::-1]
    sessions = sessions[next((place for place, it in enumerate(sessions) if it.first == upto), 0) :]
    shown = sessions[:SESSIONS] if pages.to.live else sessions
    older = sessions[len(shown)].first if len(shown) < len(sessions) else None
    evenings = [view.whole.session(session.number) for session in shown]
    body = pages.render("reading/sessions", evenings=evenings, older=older, upto=upto)
    return Page("Sessions", "sessions", body)


def session_page(pages: PageRenderer, number: int) -> Page:
    """Whoever reads it, it is made from what players may see, since it is for sharing. Whispers stand apart."""
    view, order = pages.view.whole, [session.number for session in pages.view.sessions]
    public = view.for_players()
    told = evening(public, number)
    data, blocks = told.data, list(recap_page(told.data))
    first = view.history.session_span(number)[0]
    previous = {later: earlier for earlier, later in pairwise(order)}.get(number)
    following = dict(pairwise(order)).get(number)
    panels = _panels(public, told)
    heroes = {public.name(who): who for it in panels for who in it.cast if not public.state.roster[who].npc}
    holders = {public.name(who): who for who in public.state.current()} | heroes
    body = pages.render(
        "reading/session",
        issue=data,
        public=public,
        first=first,
        panels=panels,
        whispers=whispers(view, number),
        totals=evening(view, number).data["totals"] if view.hero else data["totals"],
        stars=list(heroes.values())[:MOST_STARS],
        holders=holders,
        text=recap_text(blocks),
        messages=discord(blocks),
        previous=previous,
        following=following,
    )
    return Page(": ".join(filter(None, (f"Session {number}", data["title"]))), "sessions", body)


def recap_text(blocks: Iterable[Block]) -> str:
    """What Copy puts on the clipboard."""
    return plain(
        line._replace(text=in_words(line.text)) if isinstance(line, Line) else line for line in blocks
    )


def _panels(view: View, told: Evening) -> list[Panel]:
    panels = (
        Panel(moment.entry, kind, moment.text, _cast(view, moment.who))
        for kind, moments in told.moments.items()
        for moment in moments
    )
    return sorted(panels, key=lambda panel: panel.entry)


def _cast(view: View, involved: Iterable[str]) -> list[str]:
    listings = {who: view.state.roster[who] for who in involved if view.knows(who)}
    cast = [who for who, listing in listings.items() if listing.sort == CHARACTER and not listing.minion]
    return cast[:MOST_STARS]
