"""The web application: one campaign's pages, commands and event stream."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from cli.application import Actor, Application, Forbidden
from cli.application.controls.buttons import Buttons
from cli.application.files.access import hero_of, holder_of
from cli.application.files.backups import kept_backups
from cli.application.files.campaign_pool import CampaignPool
from cli.application.files.session_backups import failure_of
from cli.application.files.switches import PLAYER_DICE
from cli.verbs.catalog import Catalog, Tools
from cli.web.controls.acting import Action, Answer
from cli.web.controls.commands import submit
from cli.web.controls.dock import dock_html
from cli.web.judge.host import SaveExport
from cli.web.judge.invite import invite
from cli.web.judge.messages import plain_lines, when
from cli.web.judge.routes import judges_routes
from cli.web.judge.uploads import Uploads
from cli.web.pages.addresses import Addresses, point_of
from cli.web.pages.renderer import Page, PageRenderer
from cli.web.pages.routes import ROUTES, Address, is_kept_up, read_by, reads_everything
from cli.web.pages.sharing import players_address
from cli.web.pages.table import table_page
from cli.web.server.feed import Feed
from cli.web.server.forms import posted, posted_pairs
from cli.web.server.guard import Guard
from cli.web.server.links import JUDGE, PLAYERS, Keyring, Keys, view_for
from cli.web.server.memo import Memo
from cli.web.server.network import Network
from cli.web.server.notices import asset, notice, refused
from cli.web.server.public import PublicAddress
from cli.web.server.queues import BROWSING, READING, STUDYING, WRITING, Queue
from ledger.campaign import Campaign
from ledger.errors import LedgerError, Refusal, StoreError, Unavailable
from projections.document import Block, Line
from projections.view import View

# The grid that ends a session has an input or two for each cell.
MOST_INPUTS = 1000
# For all the campaigns of the process, so that those at play have the room.
PAGES: Memo[Page] = Memo(512)
FOR_ONLOOKERS: Memo[Response] = Memo(128)


class CampaignPages(ABC):
    """What a campaign answers, once a `Gate` has said who asks. A subclass knows how people are let in."""

    # Whether people come by invitation, and must learn nothing of the server's files.
    hosted = False

    def __init__(
        self,
        location: str,
        keys: Keys,
        save_export: SaveExport,
        player_dice: bool = False,
        tools: Tools | None = None,
        uploads: Uploads | None = None,
        public: PublicAddress | None = None,
        own: Sequence[Route] = (),
    ) -> None:
        # The home page sets these three, for its own campaigns.
        self.network: Network | None = None
        self.home = ""
        self.withdrawn = False
        self.save_export = save_export
        self.tools = tools
        self.pool = CampaignPool(location)
        self.feed = Feed(self.pool, keys.reread)
        self.keys = keys
        self.public = public
        # `serve --player-dice` holds for this run, or until the Judge uses the switch.
        self._dice_for_now = player_dice
        self._reading, self._studying, self._writing = map(Queue, (READING, STUDYING, WRITING))
        self._browsing = Queue(BROWSING)
        self.routes = [
            Route("/{token}/static/{name}", asset),
            Route("/{token}/events", self.events),
            Route("/{token}/do", self.command, methods=["POST"]),
            Route("/{token}/act", self.act, methods=["POST"]),
            *judges_routes(self, uploads or Uploads()),
            *own,
            Route("/{token}/", self.page),
            Route("/{token}/{page}", self.page),
        ]
        handlers: dict[Any, Any] = {LedgerError: self._unreadable, HTTPException: refused}
        self._routed = Starlette(routes=self.routes, exception_handlers=handlers)

    @abstractmethod
    def link(self, holder: str) -> str: ...

    @abstractmethod
    def is_welcome(self, request: Request) -> bool:
        """Whether whoever opened a stream still may read it. It is asked often, so it answers from memory."""

    @abstractmethod
    async def invite(self, request: Request) -> Response: ...

    @property
    def player_dice(self) -> bool:
        return self._dice_for_now or bool(self.keys.switches.get(PLAYER_DICE))

    @player_dice.setter
    def player_dice(self, allowed: bool) -> None:
        self.keys.switches.set(PLAYER_DICE, "on" if allowed else "")
        self._dice_for_now = False

    async def answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._routed(scope, receive, send)
        finally:
            if scope["method"] == "POST":  # Any form may have written an entry, or replaced a link.
                self.feed.tell()

    async def events(self, request: Request) -> Response:
        holder = request.scope["holder"]
        given = request.headers.get("last-event-id") or request.query_params.get("after", "")
        after = int(given) if given.isdecimal() and len(given) < 13 else None

        def welcome() -> bool:
            ended = self.withdrawn or request.scope["stopping"]()
            return not ended and self.is_welcome(request)

        stream = self.feed.stream(holder, after, welcome, "beats" in request.query_params)
        body = iter(()) if request.method == "HEAD" else stream
        return StreamingResponse(body, 200, {"X-Accel-Buffering": "no"}, "text/event-stream")

    async def page(self, request: Request) -> Response:
        name = request.path_params.get("page", "")
        query = {key: text for key, value in request.query_params.items() if (text := value.strip())}
        queue = self._studying if reads_everything(name, query) else self._browsing
        if name in ("", "sheet") and "at" not in query:
            queue = self._reading
        return await queue.run(self._page, request.scope["holder"], name, query)

    async def command(self, request: Request) -> Response:
        typed, alone = await posted(request), "x-answer-only" in request.headers
        return await self._writing.run(self._command, request.scope["holder"], typed, alone)

    async def act(self, request: Request) -> Response:
        typed, alone = await posted_pairs(request, MOST_INPUTS), "x-answer-only" in request.headers
        return await self._writing.run(self._act, request.scope["holder"], typed, alone)

    def judges_page(
        self, campaign: Campaign, page: Page, status: int = 200, follows: bool = False
    ) -> Response:
        actor, pages = self._reader(campaign, JUDGE)
        return self._whole(actor, pages, page, status, Answer(), follows=follows)

    def _actor(self, view: View, holder: str) -> Actor:
        return Actor.the_judge() if holder == JUDGE else Actor.player(hero_of(view, holder), self.player_dice)

    def _reader(self, campaign: Campaign, holder: str) -> tuple[Actor, PageRenderer]:
        """Who holds a link, and their pages as things stand now."""
        view = view_for(self.pool.view(campaign, holder != JUDGE), holder)
        actor = self._actor(view, holder)
        if actor.role == "onlooker":
            return actor, PageRenderer(view, Addresses())
        return actor, PageRenderer(view, Addresses(buttons=Buttons(Application(campaign, actor), view)))

    def _page(self, holder: str, name: str, query: Address) -> Response:
        with self.pool.borrowed() as campaign:
            if holder == JUDGE and "as_player" in query:
                return self._as_player(self.pool.view(campaign, False), name, query)
            if holder != PLAYERS:
                return self._drawn(campaign, holder, name, query)
            # Any number may share the players' link, and it has no buttons, so they all get the same bytes.
            seal = self.pool.view(campaign, True).history.seal
            key = (self.pool, seal, name, *read_by(name, query).items())
            drawn = FOR_ONLOOKERS.get(key, lambda: self._drawn(campaign, holder, name, query))
            return HTMLResponse(drawn.body, drawn.status_code)

    def _as_player(self, now: View, name: str, query: Address) -> Response:
        """The Judge is sent to the hero's own link, so that what they see cannot differ from it."""
        rest = dict(query)
        try:
            hero = now.as_player(rest.pop("as_player")).hero
            then = now.at(rest["at"]) if "at" in rest else now
        except Refusal as refusal:
            raise HTTPException(404, refusal.summary) from None
        address = players_address(then, View(then.history, True, then.today, hero), name, rest)
        token = self.keys.token(holder_of(now, hero) if hero else PLAYERS)
        return RedirectResponse(f"../{token}/{address.removeprefix('./')}", 303)

    def _drawn(self, campaign: Campaign, holder: str, name: str, query: Address) -> Response:
        actor, pages = self._reader(campaign, holder)
        now = pages.view
        try:
            if name not in ROUTES:
                raise LedgerError("There is no such page.")
            if "at" in query:
                then = now.at(query["at"])
                pages = PageRenderer(then, Addresses(point_of(then, query["at"]), caveat=then.caveat))
            asked = read_by(name, query)
            key = (self.pool, now.history.seal, actor, name, *asked.items())
            page = PAGES.get(key, lambda: ROUTES[name](pages, asked)._replace(screen=name))
        except StoreError:
            raise
        except LedgerError as error:
            page = pages.refused(error, name)
        if actor.role == "onlooker" and holder != PLAYERS:
            page = page._replace(body=pages.render("out_of_play") + page.body)
        shared = ""
        if actor.judge:
            shared = players_address(pages.view, pages.view.for_players(), name, query)
        return self._whole(actor, pages, page, page.status, Answer(), shared, is_kept_up(now, name, query))

    def _act(self, holder: str, typed: Sequence[tuple[str, str]], alone: bool) -> Response:
        with self.pool.borrowed() as campaign:
            actor = self._actor(self.pool.view(campaign, holder != JUDGE), holder)
            if actor.role == "onlooker":
                raise HTTPException(403, "This link can read the campaign, but not act in it. Ask the Judge.")
            action = Action(Application(campaign, actor), Catalog(campaign.system, self.tools), holder, typed)
            answer = action.answer()
            if alone:
                return HTMLResponse(dock_html(action.buttons, answer, pinned=True), answer.status)
            actor, pages = self._reader(campaign, holder)
            return self._whole(actor, pages, table_page(pages), answer.status, answer)

    def _command(self, holder: str, typed: Mapping[str, str], alone: bool) -> Response:
        with self.pool.borrowed() as campaign:
            view = View.of(campaign, players=holder != JUDGE)
            try:
                application = Application(campaign, self._actor(view, holder))
                blocks, status = submit(application, Catalog(campaign.system, self.tools), holder, typed), 200
            except LedgerError as error:
                if isinstance(error, StoreError) and view.players:
                    raise
                blocks, status = _lines(error), 403 if isinstance(error, Forbidden) else 422
            plain = PageRenderer(view, Addresses())
            result = plain.render("answer", refused=status != 200, lines=plain.set.blocks(blocks))
            if alone:
                return HTMLResponse(result, status)
            actor, pages = self._reader(campaign, holder)
            return self._whole(actor, pages, table_page(pages), status, Answer(result=result))

    def _whole(
        self,
        actor: Actor,
        pages: PageRenderer,
        page: Page,
        status: int,
        answer: Answer,
        shared: str = "",
        follows: bool = True,
    ) -> Response:
        """`shared` is this page's address, which the Judge is offered under the players' link."""
        buttons = pages.to.buttons
        dock = dock_html(buttons, answer, page.desk) if buttons else ""
        as_player = f"{shared or './'}{'&' if '?' in shared else '?'}as_player="
        shared = self.link(PLAYERS) + shared.removeprefix("./") if actor.judge else ""
        extras = {
            "as_player": as_player,
            "dock": dock,
            "shared": shared,
            "follows": follows,
            "has_home": bool(self.home),
            "hosted": self.hosted,
        }
        alarm = failure_of(self.pool.location) if actor.judge else ""
        return HTMLResponse(pages.whole(page, actor=actor, alarm=alarm, **extras), status)

    def _unreadable(self, request: Request, error: LedgerError) -> Response:
        """The reason names files and hosts, so it is the Judge's alone."""
        lines, links = ["The campaign cannot be reached. Tell the Judge."], {"Try again": "./"}
        if request.scope["holder"] == JUDGE:
            lines = plain_lines(error)
            if not isinstance(error, Unavailable) and (kept := kept_backups(self.pool.location)):
                lines.append(
                    f"A backup of {when(kept[0].made)} is kept. The home page restores it, under Backups."
                )
            if request.scope.get("local"):
                links |= {"Backups": "home?backups=1", "All campaigns": "home"}
        return notice(request, 503, "The campaign cannot be read", *lines, links=links, screen="unreadable")


class Web(CampaignPages):
    """A campaign whose links let people in.

    `origin` begins the links that it shows. `hosts` are the names, besides loopback, that it answers to.
    Behind a proxy, `public` takes the place of `origin`.
    """

    def __init__(
        self,
        location: str,
        keyring: Keyring,
        origin: str,
        save_export: SaveExport,
        hosts: Sequence[str] = (),
        player_dice: bool = False,
        tools: Tools | None = None,
        uploads: Uploads | None = None,
        public: PublicAddress | None = None,
        own: Sequence[Route] = (),
    ) -> None:
        super().__init__(location, keyring, save_export, player_dice, tools, uploads, public, own)
        self.keyring = keyring
        self.origin = origin
        self.app = Guard(self.answer, keyring.holder, hosts, public=public)

    def link(self, holder: str) -> str:
        origin = self.network.origin if self.network and self.network.origin else self.origin
        return f"{self.public or origin}/{self.keyring.token(holder)}/"

    def is_welcome(self, request: Request) -> bool:
        return bool(self.keyring.last_known_holder(request.path_params["token"]) == request.scope["holder"])

    async def invite(self, request: Request) -> Response:
        return await invite(self, self.keyring, request)


def _lines(error: LedgerError) -> list[Block]:
    first, *advice = str(error).split("\n")
    return [Line(first, "strong"), *map(Line, advice)]
