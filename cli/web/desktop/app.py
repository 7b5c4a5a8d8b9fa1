"""The home page under `open`. It has a token of its own, and only the listener on loopback leads to it."""

import secrets
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from starlette.requests import HTTPConnection, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from cli.application.files.folders import data_folder
from cli.application.files.session_backups import back_up_meanwhile, finish_backups
from cli.application.files.switches import Switches
from cli.verbs.catalog import Tools
from cli.web.desktop.bot import OwnBot, RunBot
from cli.web.desktop.campaigns import Campaigns
from cli.web.desktop.connection import OwnConnection
from cli.web.desktop.folders import Folders
from cli.web.home.app import Home, telling
from cli.web.home.library import PlayJournal
from cli.web.judge.channel import channel_page
from cli.web.judge.host import SaveExport
from cli.web.judge.routes import judges_route
from cli.web.judge.uploads import Uploads
from cli.web.server.app import Web
from cli.web.server.guard import Guard, token_of
from cli.web.server.links import JUDGE, Keyring
from cli.web.server.network import Network
from cli.web.server.notices import notice
from ledger.errors import Refusal

COOKIE = "karmaledger_home"


class Computer(NamedTuple):
    """What the command line lends to the home page. `add_icon` returns where it put one, unless the setup made it."""

    folder: Path
    elsewhere: Callable[[], Iterable[Path]]
    tools: Tools
    save_export: SaveExport
    file_named: Callable[[str], str]
    play_journal: PlayJournal
    add_icon: Callable[[], str] | None
    run_bot: RunBot


class Desktop:
    """The application of the listener on loopback, at `origin`. `stop` is set by whoever runs it."""

    def __init__(self, computer: Computer, origin: str) -> None:
        self.computer = computer
        self.origin = origin
        self.token = secrets.token_hex(16)
        # A browser sends a cookie to every port of this computer, so it is not the token, and opens nothing alone.
        self._cookie = secrets.token_hex(16)
        self.address = f"{origin}/{self.token}/"
        self.stop: Callable[[], None] = lambda: None
        self.uploads = Uploads()
        self.campaigns = Campaigns(self._web)
        self.bot = OwnBot(self.campaigns, computer.run_bot)
        switches = Switches(data_folder() / "computer.switches")
        self.network = Network(self.campaigns, int(origin.rpartition(":")[2]), switches)
        self.library = Folders(
            computer.folder,
            computer.elsewhere,
            computer.file_named,
            computer.play_journal,
            self.campaigns,
            self.network,
            self.bot,
            offers_icon=computer.add_icon is not None,
        )
        own = [
            Route("/{token}/", self.front),
            Route("/{token}/file", self.file),
            Route("/{token}/quit", self.quit, methods=["POST"]),
        ]
        if add_icon := computer.add_icon:
            own.append(Route("/{token}/icon", lambda request: telling(request, add_icon()), methods=["POST"]))
        self.home = Home("/{token}/", own, self.uploads)
        self._app = Guard(self.home.app, self.holder, largest_upload=self.library.largest_upload + 1_000_000)

    def holder(self, token: str) -> str | None:
        return JUDGE if _same(token, self.token) else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        at_home = self.holder(token_of(scope))
        # Behind a proxy every request comes from this computer, so only having seen the home page counts.
        scope["local"] = _same(HTTPConnection(scope).cookies.get(COOKIE, ""), self._cookie)
        if at_home or scope["local"]:
            scope["library"] = lambda: self.library
        await (self._app if at_home else self.campaigns)(scope, receive, send)

    def serve_all(self) -> None:
        for listed in self.library.campaigns():
            self.library.address(listed)

    def front(self, request: Request) -> Response:
        return self._as_local(self.home.front(request))

    def file(self, request: Request) -> Response:
        """Where a double click on a campaign's file leads."""
        path = Path(request.query_params.get("path", ""))
        try:
            listed = self.library.open_file(path)
            if listed.away:
                raise Refusal("It is put away.", "To play it again, press Bring back on the home page.")
            if listed.fault:
                raise Refusal(listed.fault)
        except Refusal as refusal:
            title, links = f"{path.name} was not opened", {"Go to the home page": "./"}
            return notice(request, 422, title, *refusal.sentences, links=links)
        return self._as_local(RedirectResponse(self.library.address(listed), 303))

    def _as_local(self, answer: Response) -> Response:
        answer.set_cookie(COOKIE, self._cookie, httponly=True)
        return answer

    def quit(self, request: Request) -> Response:
        """It waits for any backup, and makes any that was never tried, so as to say truly whether all is safe."""
        finish_backups()
        for listed in self.library.campaigns():
            if listed.lack and not listed.failure:
                back_up_meanwhile(listed.path, None)
        amiss = [f"{listed.name}: {listed.trouble}" for listed in self.library.campaigns() if listed.trouble]
        self.stop()
        lines = ["Everything is saved, and you can close this tab.", "To play on, start karmaledger again."]
        if amiss:
            lines = ["Not everything is backed up.", *amiss, "Start karmaledger again to see to that."]
        return notice(request, 200, "karmaledger has stopped", *lines, screen=None)

    def _web(self, location: str, keyring: Keyring) -> Web:
        async def discord(request: Request) -> Response:
            return await channel_page(web, OwnConnection(web, self.bot), request)

        tools, save_export = self.computer.tools, self.computer.save_export
        own = [judges_route("discord", discord, "POST")]
        web = Web(location, keyring, self.origin, save_export, tools=tools, uploads=self.uploads, own=own)
        web.network, web.home = self.network, f"/{self.token}/"
        return web


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
