"""The campaign as a folder of pages that opens from disk."""

import os
import shutil
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup

from cli.web.pages.markup import assets
from cli.web.pages.reading import accounts, log, replay, sheet, story
from cli.web.pages.renderer import PageRenderer
from cli.web.pages.routes import ROUTES
from cli.web.pages.table import table_page
from cli.web.site import files
from cli.web.site.frames import Frames, write_index
from cli.web.site.issues import Remembering, Undrawn, issues
from ledger import progress
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.integrity.worker import in_another_process, is_worth_sharing, reopened
from projections.log import selection
from projections.statements import main_unit, units_of
from projections.view import View

# A site takes about this many times as long over an entry as `verify` does.
EFFORT = 15
# Lists what an export wrote, so that the next one replaces exactly that.
MANIFEST = ".karmaledger-site"
# The pages that are the same as the server's, with no query.
PLAIN_PAGES = (
    "sessions",
    "annuals",
    "briefing",
    "cast",
    "standings",
    "goals",
    "pools",
    "audit",
    "stats",
    "rules",
)
ASSETS = (
    "icon.svg",
    "page.css",
    "reading.css",
    "table.css",
    "annual.css",
    "browser.js",
    "page.js",
    "replay.js",
)


def export_site(view: View, path: Path, **filters: Any) -> None:
    """Write the site into a folder that is new, empty or an earlier export. `filters` narrow its log."""
    folder = Path(os.path.realpath(path))
    draft = folder.parent / f".karmaledger-{os.urandom(6).hex()}.tmp"
    try:
        earlier = _earlier_export(folder, path)
        (draft / "static").mkdir(parents=True)
        _write_site(view, filters, draft)
        names = sorted(file.relative_to(draft).as_posix() for file in draft.rglob("*.*"))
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
        return [file for file in found if file.relative_to(folder).as_posix() in names]
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refusal(f"{given} is already in use. A site is a folder: give -o a new or empty one.")
    return []


def _write_site(view: View, filters: dict[str, Any], folder: Path) -> None:
    """In a long campaign a second process begins on the reports, and this one joins it after the entries."""
    to, store = _addresses(view, filters), view.history.log.store
    shared = is_worth_sharing(store, view.number * EFFORT)
    job = store.label, view.today.seal, view.number, view.players, view.hero, filters, str(folder)
    with in_another_process(share_written, *job) if shared else nullcontext(lambda: True) as written:
        _write_entries(view, to, folder)
        _write_reports(view, to, folder)
        if not written():  # It may have left a page half written.
            _write_reports(view, to, folder, "wb")
    write_index(PageRenderer(view, to), folder)
    for name in ASSETS:
        (folder / "static" / name).write_bytes(assets()[name])


def share_written(
    location: str,
    seal: str,
    number: int,
    players: bool,
    hero: str | None,
    filters: dict[str, Any],
    folder: str,
) -> bool:
    """A second process runs it."""
    with reopened(location, seal) as today:
        view = View(today.at(number), players, today, hero)
        _write_reports(view, _addresses(view, filters), Path(folder))
        return True


def _write_reports(view: View, to: files.Files, folder: Path, mode: str = "xb") -> None:
    """A page is drawn by whichever process creates its file."""
    public = Remembering(view, {})
    pages = PageRenderer(public if view.players and not view.hero else view, to)
    for name, draw in _reports(pages, public):
        with suppress(FileExistsError), (folder / name).open(mode) as file:
            file.write(pages.whole(draw()).encode())


def _addresses(view: View, filters: dict[str, Any]) -> files.Files:
    if any(filters.values()):
        return files.Files(view, [entry.number for entry in selection(view, **filters)])
    return files.Files(view, list(filter(view.history.stands, range(1, view.number + 1))))


def _write_entries(view: View, to: files.Files, folder: Path) -> None:
    """The log's pages and the replay's frames, in one pass so that each entry is read, redacted and worded once."""
    pages = PageRenderer(view, to)
    frames, logged, part = Frames(pages, folder), set(to.logged), 1
    listed: list[tuple[Entry, Markup]] = []

    def write_part() -> None:
        page = log.log_page(pages, listed[::-1], {}, to.log_part(part - 1), to.log_part(part + 1))
        (folder / to.log_part(part)).write_bytes(pages.whole(page).encode())

    for step in view.replay(struck=True):
        told = pages.told([step.entry], anchored=True)
        frames.add(step, told)
        if step.entry.number in logged:
            if len(listed) == files.LOG_PAGE:
                write_part()
                listed, part = [], part + 1
            listed.append((step.entry, told))
        progress.report("Drawing the replay", step.entry.number, view.number)
    write_part()
    frames.write_part()


def _reports(pages: PageRenderer, public: Remembering) -> Iterator[Undrawn]:
    """The slowest come first, so that neither process waits long for the other at the end."""
    view, to = pages.view, pages.to
    yield from ((to(name), partial(ROUTES[name], pages, {})) for name in PLAIN_PAGES)
    yield from issues(pages, public)
    yield to(""), partial(table_page, pages)
    for who in filter(view.sees, view.history.state.roster):
        yield to("sheet", name=who), partial(sheet.sheet_page, pages, who)
        for unit in units_of(view, who) and dict.fromkeys([main_unit(view, who), *units_of(view, who)]):
            lines = partial(accounts.statement_page, pages, who, accounts.LONGEST_STATEMENT, unit)
            yield to("statement", name=who, unit=unit), lines
    for who in view.listed() if pages.controls.history else ():
        yield to("history", name=who), partial(sheet.history_page, pages, who)
    for who in story.cast_of(pages):
        yield to("dossier", name=who), partial(story.dossier_page, pages, who)
    yield to("threads"), partial(story.threads_page, pages, closed=True)
    yield to("replay"), partial(replay.replay_page, PageRenderer(view, to), view, None)
