"""The campaign as a folder of pages that opens from disk."""

import os
import shutil
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from heapq import merge
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from cli.web.pages.addresses import Addresses, Query
from cli.web.pages.markup import assets
from cli.web.pages.reading import accounts, log, recap, replay, sheet, story
from cli.web.pages.renderer import Page, PageRenderer
from cli.web.pages.routes import ROUTES
from cli.web.pages.table import table_page
from cli.web.site.frames import frame_files
from cli.web.site.remembering import REMEMBERED, RememberingRenderer, RememberingView
from ledger.errors import Refusal
from ledger.log.entries import Log
from ledger.log.history import History
from projections.log import selected
from projections.statements import main_unit, units_of
from projections.view import View

LOG_PAGE = 200
# Lists what an export wrote, so that the next one replaces exactly that.
MANIFEST = ".karmaledger-site"
# The pages that are the same as the server's, with no query.
PLAIN_PAGES = ("sessions", "briefing", "cast", "standings", "goals", "pools", "audit", "stats", "rules")
ASSETS = ("icon.svg", "page.css", "reading.css", "table.css", "page.js", "replay.js")


class Files(Addresses):
    """Names come from ids and numbers, never from users' text. `logged` are the entries in the site's log."""

    live = False

    def __init__(self, view: View, logged: Sequence[int]) -> None:
        super().__init__()
        self.view = view
        self.logged = logged

    def __call__(self, page: str, **query: Query) -> str:
        who = str(query.get("name") or "")
        if who and who not in self.view.state.roster:
            return ""  # The replay also shows those whose coming was later struck.
        match page:
            case "why" | "requests" | "pending":
                return ""
            case "dossier":
                return "" if self.view.state.roster[who].minion else f"dossier-{who[1:]}.html"
            case "entry":
                return self._entry(int(query["number"] or 0))
            case "log":
                return f"log-{query['part']}.html" if query.get("part") else "log.html"
            case "replay":
                point = urlencode({name: it for name, it in query.items() if it})
                return f"replay.html#{point}" if point else "replay.html"
            case "sheet" | "history":
                return f"{page}-{who[1:]}.html"
            case "statement" if not units_of(self.view, who):
                return ""
            case "statement":
                unit = query.get("unit") or main_unit(self.view, who)
                return f"statement-{who[1:]}-{list(self.view.system.accounts.values()).index(str(unit))}.html"
            case "session":
                return f"session-{query['number']}.html"
        return f"{page or 'index'}.html"

    def _entry(self, number: int) -> str:
        place = bisect_right(self.logged, number) - 1
        if place < 0 or self.logged[place] != number:
            return ""
        part = place // LOG_PAGE + 1
        return f"{self('log', part=part if part < self.parts else None)}#entry-{number}"

    @property
    def parts(self) -> int:
        return max(1, -(-len(self.logged) // LOG_PAGE))


def export_site(view: View, path: Path, **filters: Any) -> None:
    """Write the site into a folder that is new, empty or an earlier export. `filters` narrow its log."""
    folder = Path(os.path.realpath(path))
    draft = folder.parent / f".karmaledger-{os.urandom(6).hex()}.tmp"
    try:
        earlier = _earlier_export(folder, path)
        (draft / "static").mkdir(parents=True)
        names = []
        for name, content in _files(view, filters):
            (draft / name).write_bytes(content if isinstance(content, bytes) else content.encode())
            names.append(name)
        (draft / MANIFEST).write_text("\n".join(names), "utf-8")
        # A page left over from a Judge's copy would keep its secrets in a site meant for players.
        for stale in earlier:
            stale.unlink()
        (folder / "static").mkdir(parents=True, exist_ok=True)
        for name in (MANIFEST, *names):
            shutil.move(draft / name, folder / name, shutil.copyfile)
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}. Give -o another place.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _earlier_export(folder: Path, given: Path) -> list[Path]:
    if (folder / MANIFEST).is_file():
        names = set((folder / MANIFEST).read_text("utf-8", "replace").splitlines())
        found = [*folder.glob("*"), *folder.glob("static/*")]
        return [it for it in found if it.relative_to(folder).as_posix() in names]
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refusal(f"{given} is already in use. A site is a folder: give -o a new or empty one.")
    return []


def _files(view: View, filters: dict[str, Any]) -> Iterator[tuple[str, str | bytes]]:
    today = History(Log(view.history.log.store, view.system, REMEMBERED), view.today.number)
    view = RememberingView(today.at(view.number), view.players, today, view.hero)
    to = Files(view, _logged(view, filters))
    pages = RememberingRenderer(view, to)
    # These three go through the log side by side, so that each entry is read, redacted and worded once.
    for _, name, text in merge(_log_files(pages, to), _session_files(pages), frame_files(pages)):
        yield name, text
    yield from ((name, pages.whole(page)) for name, page in _pages(pages, to))
    yield from ((f"static/{name}", assets()[name]) for name in ASSETS)


def _logged(view: View, filters: dict[str, Any]) -> list[int]:
    if any(filters.values()):
        return [entry.number for entry in selected(view, **filters)]
    return list(filter(view.history.stands, range(1, view.number + 1)))


def _log_files(pages: PageRenderer, to: Files) -> Iterator[tuple[int, str, str]]:
    """The first entry, the name and the text of each."""
    view = pages.view
    for part in range(1, to.parts + 1):
        older, own, newer = (
            to("log", part=near % to.parts) if 0 < near <= to.parts else ""
            for near in range(part - 1, part + 2)
        )
        numbers = to.logged[(part - 1) * LOG_PAGE : part * LOG_PAGE]
        entries = [*map(view.shown, view.history.log.numbered(numbers[::-1]))]
        yield min(numbers, default=0), own, pages.whole(log.log_page(pages, entries, {}, older, newer))


def _session_files(pages: PageRenderer) -> Iterator[tuple[int, str, str]]:
    for start in replay.session_starts(pages.view):
        page = recap.session_page(pages, start.session or 0)
        yield start.number, pages.to("session", number=start.session), pages.whole(page)


def _pages(pages: PageRenderer, to: Files) -> Iterator[tuple[str, Page]]:
    view = pages.view
    yield to(""), table_page(pages)
    for who in filter(view.sees, view.history.state.roster):
        yield to("sheet", name=who), sheet.sheet_page(pages, who)
        for unit in units_of(view, who) and dict.fromkeys([main_unit(view, who), *units_of(view, who)]):
            lines = accounts.statement_page(pages, who, accounts.LONGEST_STATEMENT, unit)
            yield to("statement", name=who, unit=unit), lines
    for who in view.listed() if pages.kit.history else ():
        yield to("history", name=who), sheet.history_page(pages, who)
    for who in story.cast_of(pages):
        yield to("dossier", name=who), story.dossier_page(pages, who)
    yield to("threads"), story.threads_page(pages, closed=True)
    yield to("replay"), replay.replay_page(PageRenderer(view, to), view, None)
    yield from ((to(name), ROUTES[name](pages, {})) for name in PLAIN_PAGES)
