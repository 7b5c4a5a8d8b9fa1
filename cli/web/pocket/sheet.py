"""One player's pages as a single file, which loads nothing."""

import hashlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice

from markupsafe import Markup

from cli.web.pages.addresses import Addresses, Query
from cli.web.pages.markup import assets
from cli.web.pages.reading import accounts, recap, sheet, story
from cli.web.pages.renderer import PageRenderer
from cli.web.pocket.wishes import wishes
from ledger.common.career import unit_of
from projections.statements import units_of
from projections.story.threads import read_threads
from projections.view import View

STATEMENT_LINES = 60
RECAPS = 3
THREADS = 40
THREAD_NOTES = 5
# The bytes that each part of the file may take. With the styles and the script they come to under 1 MB.
ROOM = {"sheet": 200_000, "plan": 150_000, "statement": 120_000, "requests": 80_000, "story": 300_000}


class Anchors(Addresses):
    """Places within the file. Any other page has no address, so nothing links to it."""

    live = False

    def __call__(self, page: str, **query: Query) -> str:
        if "last" in query:
            return ""
        return {"sheet": "#main", "statement": "#statement"}.get(page, "")


def pocket_holders(view: View) -> dict[str, str]:
    """The names of those who have a pocket sheet, by id."""
    return {hero: view.name(hero) for hero in view.player_characters()}


def pocket_sheet(view: View) -> str:
    """`view` is that of one hero's player, and nothing else is read."""
    assert view.players and view.hero
    pages, hero = PageRenderer(view, Anchors()), view.hero
    purse = view.system.purse(view.state)
    plan = pages.render(
        "pocket/slips",
        groups=wishes(view, hero),
        earned=view.state.balance(hero, purse.accounts[-1]),
        held=purse.held(view.state, hero),
        unit=purse.unit,
    )
    parts: dict[str, Iterable[Markup]] = {
        "sheet": (sheet.sheet_body(pages, hero), sheet.game_panels(pages, hero)),
        "plan": (plan,),
        "requests": (story.requests_page(pages).body,),
        "statement": (
            accounts.statement_page(pages, hero, STATEMENT_LINES, unit).body
            for unit in units_of(view, hero) or [unit_of(view.system)]
        ),
        "story": _story(pages),
    }
    style = _joined("page.css", "reading.css", "pocket.css")
    script = _joined("browser.js", "page.js", "pocket.js")
    return pages.render(
        "pocket/sheet",
        made=date.today().isoformat(),
        parts={name: _within(ROOM[name], pieces) for name, pieces in parts.items()},
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_source(style)}; script-src {_source(script)}; "
        "base-uri 'none'; form-action 'none'",
    )


def _story(pages: PageRenderer) -> Iterator[Markup]:
    """The latest recap, the open threads, and then the recaps before it."""
    view = pages.view
    recaps = (recap.session_page(pages, session.number).body for session in view.sessions[::-1][:RECAPS])
    yield from islice(recaps, 1)
    numbers = sorted(view.state.threads, reverse=True)
    if numbers:
        which = f"The latest {THREADS} open threads" if len(numbers) > THREADS else "Open threads"
        yield Markup('<h2 class="caption">{}</h2>').format(which)
    for thread in read_threads(view, numbers[:THREADS]):
        latest = {**thread, "notes": thread["notes"][-THREAD_NOTES:]}
        yield pages.render("reading/thread", thread=latest, buttons="")
    yield from recaps


def _within(room: int, pieces: Iterable[Markup]) -> tuple[Markup, bool]:
    """The pieces that fit, and whether that is all of them."""
    kept, whole = [], True
    for piece in pieces:
        if (size := len(piece.encode())) <= room:
            kept.append(piece)
            room -= size
        else:
            whole = False
    return Markup().join(kept), whole


def _joined(*names: str) -> Markup:
    """With the line ends that a browser hashes, whichever the files have."""
    return Markup("\n".join(line for name in names for line in assets()[name].decode().splitlines()))


def _source(text: str) -> str:
    """How a content policy allows this inline text and no other."""
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
