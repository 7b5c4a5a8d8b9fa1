"""The home page and its forms. It has a token of its own, and only the listener on loopback leads to it."""

import secrets
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlencode

from anyio import CapacityLimiter, to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from cli.application.files.backups import Backup, kept_backups
from cli.application.files.folders import data_folder
from cli.application.files.restored import CutShort
from cli.application.files.session_backups import back_up_meanwhile, finish_backups
from cli.application.files.switches import Switches
from cli.verbs.catalog import Tools
from cli.verbs.games import game_of
from cli.verbs.words import game_in_words
from cli.web.home.campaigns import Campaigns
from cli.web.home.library import Library
from cli.web.home.listing import Listed, listing
from cli.web.home.managing import Fields, Managing, chosen_backup
from cli.web.home.shelf import Shelf
from cli.web.judge.host import SaveExport
from cli.web.judge.importing import holds_campaign
from cli.web.judge.messages import plain_lines, when, worded
from cli.web.judge.uploads import Sent, Uploads, is_upload, received
from cli.web.pages.markup import render
from cli.web.server.app import Web
from cli.web.server.forms import NOT_A_FORM, posted
from cli.web.server.guard import Guard, token_of
from cli.web.server.links import JUDGE, Keyring
from cli.web.server.network import Network
from cli.web.server.notices import asset, notice, refused
from ledger.errors import LedgerError, Refusal
from ledger.system import load_system, system_names

LARGEST_CAMPAIGN = 500_000_000
COOKIE = "karmaledger_home"
T = TypeVar("T")


class Computer(NamedTuple):
    """What the command line lends to the home page. `add_icon` returns where it put one."""

    tools: Tools
    save_export: SaveExport
    add_icon: Callable[[], str]


class Home:
    """The application of the listener on loopback, at `origin`. `stop` is set by whoever runs it."""

    def __init__(self, library: Library, computer: Computer, origin: str) -> None:
        self.library = library
        self.computer = computer
        self.origin = origin
        self.token = secrets.token_hex(16)
        # A browser sends a cookie to every port of this computer, so it is not the token, and opens nothing alone.
        self._cookie = secrets.token_hex(16)
        self.address = f"{origin}/{self.token}/"
        self.stop: Callable[[], None] = lambda: None
        self._done = ""
        self.uploads = Uploads()
        self.campaigns = Campaigns(self._web)
        switches = Switches(data_folder() / "computer.switches")
        self.network = Network(self.campaigns, int(origin.rpartition(":")[2]), switches)
        # Two forms at once could choose one name for their files.
        self._making = CapacityLimiter(1)
        forms = {"new": self._new, "demo": self._demo, "restore": self._restore, "rescue": self._rescue}
        self.managing = managing = Managing(library, Shelf(library, self.campaigns), LARGEST_CAMPAIGN)
        changes = {
            "rename": managing.rename,
            "replace": managing.replace,
            "put-away": managing.put_away,
            "bring-back": managing.bring_back,
            "back-up": managing.back_up,
        }
        self.routes = [
            Route("/{token}/", self.front),
            Route("/{token}/static/{name}", asset),
            Route("/{token}/backups", self.backups),
            Route("/{token}/campaign", lambda request: managing.page(request.query_params)),
            Route("/{token}/comparison", lambda request: managing.comparison(request.query_params)),
            Route("/{token}/import", self.bring_in, methods=["POST"]),
            Route("/{token}/icon", self.icon, methods=["POST"]),
            Route("/{token}/quit", self.quit, methods=["POST"]),
            *(self._form(name, make, self._open) for name, make in forms.items()),
            *(self._form(name, change, self._tell) for name, change in changes.items()),
        ]
        handlers: dict[Any, Any] = {HTTPException: refused, LedgerError: self._refused}
        pages = Starlette(routes=self.routes, exception_handlers=handlers)
        self._app = Guard(pages, self.holder, largest_upload=LARGEST_CAMPAIGN + 1_000_000)

    def holder(self, token: str) -> str | None:
        return JUDGE if _same(token, self.token) else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Behind a proxy every request comes from this computer, so only having seen the home page counts.
        scope["local"] = _same(HTTPConnection(scope).cookies.get(COOKIE, ""), self._cookie)
        await (self._app if self.holder(token_of(scope)) else self.campaigns)(scope, receive, send)

    def served(self) -> list[tuple[Listed, str]]:
        """Every campaign, with the Judge's address if it can be read. From then on its links work."""
        return [
            (it, f"/{self.campaigns.web_of(it.path, it.id).keyring.token(JUDGE)}/" if it.view else "")
            for it in self.library.campaigns()
        ]

    def front(self, request: Request) -> Response:
        done, self._done = self._done, ""
        return self._front(done=done)

    def backups(self, request: Request) -> Response:
        groups: dict[Path, list[Backup]] = {}
        for kept in kept_backups():
            groups.setdefault(kept.path.parent, []).append(kept)
        page = render("home/backups", groups=list(groups.values()), when=when, file=self._file_of)
        return HTMLResponse(page)

    def _file_of(self, kept: Backup) -> str:
        """Outside the usual folder, a file's name alone may be that of several campaigns."""
        path = Path(kept.place)
        return path.name if path.parent == self.library.folder.resolve() else kept.place

    async def bring_in(self, request: Request) -> Response:
        if not is_upload(request):
            raise HTTPException(400, NOT_A_FORM)
        async with received(request) as sent:
            return await to_thread.run_sync(self._bring_in, sent, request.query_params, limiter=self._making)

    def icon(self, request: Request) -> Response:
        return self._front(done=self.computer.add_icon())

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
        return notice(request.headers, 200, "karmaledger has stopped", *lines)

    def _web(self, location: str, keyring: Keyring) -> Web:
        tools, save_export, _ = self.computer
        web = Web(location, keyring, self.origin, tools=tools, save_export=save_export, uploads=self.uploads)
        web.network, web.home = self.network, f"/{self.token}/"
        return web

    def _form(self, name: str, act: Callable[[Fields], T], then: Callable[[T], Response]) -> Route:
        async def handle(request: Request) -> Response:
            typed = await posted(request)
            return await to_thread.run_sync(lambda: then(act(typed)), limiter=self._making)

        return Route(f"/{{token}}/{name}", handle, methods=["POST"])

    def _open(self, path: Path) -> Response:
        """Shows a campaign that has just been made. If it lacks a backup, that is made meanwhile."""
        listed, address = next((found for found in self.served() if found[0].path == path), (None, "./"))
        if listed and listed.trouble:
            back_up_meanwhile(path, 0)
        return RedirectResponse(address or "./", 303)

    def _tell(self, done: str) -> Response:
        # By way of a redirect, so that loading the page again does not send the form again.
        self._done = done
        return RedirectResponse("./", 303)

    def _new(self, typed: Fields) -> Path:
        system, _, preset = typed.get("game", "").partition("/")
        return self.library.create(typed.get("name", ""), system, preset)

    def _demo(self, typed: Fields) -> Path:
        return self.library.demo(typed.get("system", ""))

    def _restore(self, typed: Fields) -> Path:
        return self.library.restore(chosen_backup(typed))

    def _rescue(self, typed: Fields) -> Path:
        return self.library.rescue(self.managing.chosen(typed).path)

    def _bring_in(self, sent: list[Sent], asked: Fields) -> Response:
        whole = [file for file in sent if holds_campaign(file.stream.read(200))]
        for file in sent:
            file.stream.seek(0)
        if whole and len(sent) > 1:
            raise Refusal(f"{whole[0].name} is a whole campaign.", "Import it by itself.")
        if whole:
            return self._bring_in_whole(whole[0], asked)
        if "file" in asked:
            raise Refusal(f"{sent[0].name} is not a whole campaign.", "Choose a campaign's file or a backup.")
        targets = [(listed, address) for listed, address in self.served() if address]
        if not targets:
            raise Refusal(
                f"{sent[0].name} is not a whole campaign, and sheets and logs need one to go into.",
                "Start a new campaign first. Then choose Import, under More.",
            )
        names = [file.name for file in sent]
        return HTMLResponse(render("home/which", targets=targets, names=names, key=self.uploads.hold(sent)))

    def _bring_in_whole(self, sent: Sent, asked: Fields) -> Response:
        """`asked` may name a `file` that the upload is meant to replace, or say that a journal was `edited`."""
        # Until it has replaced the other it is put away, so that cancelling leaves no twin on the list.
        path, ending = self.library.bring_in(*sent, "edited" in asked, away := "file" in asked)
        if away and not (ending and ending.warning):
            choice = {"file": asked["file"], "copy": path.as_uri()}
            return RedirectResponse(f"comparison?{urlencode(choice)}", 303)
        if ending:
            place = f"{path.name}, under Put away" if away else path.name
            return self._front(done=worded(ending.restored_to(place)), warning=ending.warning)
        return self._open(path)

    def _refused(self, request: Request, error: LedgerError) -> Response:
        return self._front(fault=plain_lines(error), cut_short=isinstance(error, CutShort))

    def _front(
        self, fault: list[str] | None = None, done: str = "", warning: str = "", cut_short: bool = False
    ) -> Response:
        served, away = self.served(), [listing(path) for path in self.library.put_away()]
        page = render(
            "home/front",
            campaigns=served,
            away=away,
            lost=self.library.lost([*(listed for listed, _ in served), *away]),
            games=list(_games()),
            titles={name: game_of(name).title for name in system_names()},
            folder=self.library.folder.resolve(),
            network=self.network.origin,
            largest=LARGEST_CAMPAIGN,
            fault=fault,
            done=done,
            warning=warning,
            cut_short=cut_short,
            when=when,
        )
        answer = HTMLResponse(page, 422 if fault else 200)
        answer.set_cookie(COOKIE, self._cookie, httponly=True)
        return answer


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _games() -> Iterator[tuple[str, str]]:
    """The value and label of each choice for a new campaign."""
    for name in system_names():
        system = load_system(name)
        for preset in sorted(system.presets, key=lambda it: it != system.preset):
            yield f"{name}/{preset}", game_in_words(name, preset)
