"""Exports and a backup, as files that the browser saves."""

import re
import shutil
from contextlib import suppress
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from anyio import to_thread
from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, RedirectResponse, Response

from cli.application.files.backups import keep_backup, kept_backups
from cli.web.judge.host import Host
from cli.web.judge.messages import when
from cli.web.pages.markup import render
from cli.web.pages.renderer import Page
from cli.web.pocket.sheet import pocket_holders
from cli.web.server.queues import MANAGING, Queue
from ledger.copies.backup import backup
from ledger.errors import LedgerError
from projections.exports.selection import Selection
from projections.view import View


class Kind(NamedTuple):
    """One that is `whole` always holds every secret."""

    title: str
    ending: str
    purpose: str
    whole: bool = False


KINDS = {
    "backup": Kind("Backup", "karma", "The whole campaign, checked as it is copied.", whole=True),
    "xlsx": Kind("Spreadsheet", "xlsx", "Every gain and payment, for Excel, Numbers or Google Sheets."),
    "html": Kind(
        "Website", "zip", "The pages and the replay, to read without karmaledger. Unzip it and open index."
    ),
    "markdown": Kind("Chronicle", "md", "The story session by session, as text for a wiki or notes."),
    "csv": Kind("CSV table", "csv", "The spreadsheet's rows, in a form that any program reads."),
    "hledger": Kind("Accounts", "hledger", "Double-entry books, for the hledger program."),
    "journal": Kind(
        "Journal", "journal", "Everything that was done, a line for each. Import plays it again.", True
    ),
    "jsonl": Kind("Raw record", "jsonl", "Every entry as it is stored. Import restores it exactly.", True),
}


class Downloads:
    def __init__(self, host: Host) -> None:
        self.host = host
        self._queue = Queue(MANAGING)

    async def page(self, request: Request) -> Response:
        return await to_thread.run_sync(self._page, bool(self.host.home and request.scope.get("local")))

    async def file(self, request: Request) -> Response:
        form, players = request.query_params.get("format", ""), "players" in request.query_params
        if form == "pocket":
            hero = request.query_params.get("hero")
            return await self._queue.run(self._pockets, hero)
        if form not in KINDS or (players and KINDS[form].whole):
            raise HTTPException(404, "There is no such download. Choose one under Downloads.")
        return await self._queue.run(self._file, form, players)

    async def back_up(self, request: Request) -> Response:
        """The page that follows shows the new backup, or why there is still none."""
        if request.method == "POST":
            with suppress(LedgerError):
                await self._queue.run(keep_backup, self.host.pool.location)
        return RedirectResponse("downloads", 303)

    def _page(self, at_home: bool) -> Response:
        kept = kept_backups(self.host.pool.location)
        latest = kept and when(kept[0].made)
        with self.host.pool.borrowed() as campaign:
            heroes = pocket_holders(View.of(campaign))
            body = render(
                "judge/downloads",
                kinds=KINDS,
                latest=latest,
                at_home=at_home,
                hosted=self.host.hosted,
                heroes=heroes,
            )
            return self.host.judges_page(campaign, Page("Downloads", "downloads", body), follows=True)

    def _pockets(self, only: str | None) -> Response:
        """One hero's pocket sheet, or a zip of everyone's."""
        with self.host.pool.borrowed() as campaign:
            view = View.of(campaign)
            heroes = {hero: name for hero, name in pocket_holders(view).items() if only in (None, hero)}
            if not heroes:
                raise HTTPException(
                    404, "Only a hero in play has a pocket sheet. Choose one under Downloads."
                )
            folder = TemporaryDirectory(prefix="karmaledger-")
            sheets = Path(folder.name, "sheets")
            sheets.mkdir()
            for hero, name in heroes.items():
                path = sheets / f"{slug(name, 'hero')}-{date.today()}.html"
                if path.exists():  # Two names may differ only in signs that a file's name leaves out.
                    path = path.with_stem(f"{path.stem}-{hero[1:]}")
                self.host.save_export("pocket", Selection(view.as_player(hero)), path)
            archive = f"{slug(view.state.name, 'campaign')}-pocket-sheets-{date.today()}.zip"
        if only:
            return attachment(path, path.name, folder)
        return attachment(Path(shutil.make_archive(str(sheets), "zip", sheets)), archive, folder)

    def _file(self, form: str, players: bool) -> Response:
        folder = TemporaryDirectory(prefix="karmaledger-")
        path = Path(folder.name, "download")
        with self.host.pool.borrowed() as campaign:
            view = View.of(campaign, players=players)
            if form == "backup":
                backup(campaign.store, path)
            else:
                self.host.save_export(form, Selection(view), path)
            name = slug(view.state.name, "campaign")
        if path.is_dir():
            path = Path(shutil.make_archive(str(path), "zip", path))
        name += f"{'-for-players' if players else ''}-{date.today()}.{KINDS[form].ending}"
        return attachment(path, name, folder)


def slug(name: str, otherwise: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")[:60] or otherwise


def attachment(path: Path, name: str, folder: TemporaryDirectory[str]) -> Response:
    """The `folder` that holds it is deleted once it is sent."""
    cleanup = BackgroundTask(folder.cleanup)
    return FileResponse(path, media_type="application/octet-stream", filename=name, background=cleanup)
