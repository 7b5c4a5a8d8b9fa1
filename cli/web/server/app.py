"""The web application: pages, commands, the event stream and the Judge's list of links."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl

import segno
from anyio import CapacityLimiter, to_thread
from markupsafe import Markup
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import Route

from cli.application import Actor, Application, Forbidden
from cli.application.access import hero_of
from cli.application.buttons import Buttons
from cli.application.campaign_pool import CampaignPool
from cli.verbs.catalog import Catalog, Tools
from cli.web.controls.acting import Action, Answer
from cli.web.controls.commands import submit
from cli.web.controls.dock import dock_html
from cli.web.controls.steps import form_posted
from cli.web.pages.addresses import Addresses
from cli.web.pages.markup import assets
from cli.web.pages.pages import Pages
from cli.web.pages.renderer import Page
from cli.web.pages.routes import ROUTES, Query, reads_everything
from cli.web.pages.table import table_page
from cli.web.server.feed import Feed
from cli.web.server.guard import LARGEST_BODY, TOO_LARGE, Guard
from cli.web.server.links import JUDGE, PLAYERS, Keyring, holders
from cli.web.server.memo import Memo
from ledger.campaign import Campaign
from ledger.errors import LedgerError, Malformed, StoreError
from projections.document import Block, Line
from projections.view import View

# The grid that ends a session has an input or two for each cell.
MOST_FIELDS, MOST_INPUTS = 64, 1000
TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


class Web:
    """`origin` begins the links that it shows. `hosts` are the names, besides loopback, that it answers to."""

    def __init__(
        self,
        location: str,
        keyring: Keyring,
        origin: str,
        hosts: Sequence[str] = (),
        player_dice: bool = False,
        tools: Tools | None = None,
    ) -> None:
        self.tools = tools
        self.pool = CampaignPool(location)
        self.feed = Feed(self.pool)
        self.keyring = keyring
        self.origin = origin
        self.player_dice = player_dice
        self.made: Memo[Page] = Memo(64)
        # Separate queues, so that an audit never holds up a roll.
        self._reading, self._studying, self._writing = (CapacityLimiter(size) for size in (3, 2, 3))
        self.routes = [
            Route("/{token}/static/{name}", self.asset),
            Route("/{token}/events", self.events),
            Route("/{token}/do", self.command, methods=["POST"]),
            Route("/{token}/act", self.act, methods=["POST"]),
            Route("/{token}/invite", self.invite, methods=["GET", "POST"]),
            Route("/{token}/", self.page),
            Route("/{token}/{page}", self.page),
        ]
        handlers: dict[Any, Any] = {LedgerError: _unreadable}
        self.app = Guard(Starlette(routes=self.routes, exception_handlers=handlers), keyring, hosts)

    def link(self, holder: str) -> str:
        return f"{self.origin}/{self.keyring.token(holder)}/"

    async def asset(self, request: Request) -> Response:
        if (name := request.path_params["name"]) not in assets():
            raise HTTPException(404)
        kept = {"Cache-Control": "private, max-age=86400"}
        return Response(assets()[name], 200, kept, TYPES[name.rpartition(".")[2]])

    async def events(self, request: Request) -> Response:
        holder, token = request.scope["holder"], request.path_params["token"]
        given = request.headers.get("last-event-id") or request.query_params.get("after", "")
        after = int(given) if given.isdecimal() and len(given) < 13 else None
        stream = self.feed.stream(holder != JUDGE, after, lambda: self.keyring.holder(token) == holder)
        body = iter(()) if request.method == "HEAD" else stream
        return StreamingResponse(body, 200, {"X-Accel-Buffering": "no"}, "text/event-stream")

    async def page(self, request: Request) -> Response:
        name = request.path_params.get("page", "")
        query = {key: text for key, value in request.query_params.items() if (text := value.strip())}
        queue = self._studying if reads_everything(name, query) else self._reading
        return await to_thread.run_sync(self._page, request.scope["holder"], name, query, limiter=queue)

    async def command(self, request: Request) -> Response:
        typed, alone = await _fields(request), "x-answer-only" in request.headers
        return await to_thread.run_sync(
            self._command, request.scope["holder"], typed, alone, limiter=self._writing
        )

    async def act(self, request: Request) -> Response:
        typed, alone = await _pairs(request, MOST_INPUTS), "x-answer-only" in request.headers
        return await to_thread.run_sync(
            self._act, request.scope["holder"], typed, alone, limiter=self._writing
        )

    async def invite(self, request: Request) -> Response:
        if request.scope["holder"] != JUDGE:
            raise HTTPException(403, "Only the Judge hands out links.")
        if request.method != "POST":
            return await to_thread.run_sync(self._invite, limiter=self._reading)
        self.keyring.replace((await _fields(request)).get("holder", ""))
        return RedirectResponse(f"../{self.keyring.token(JUDGE)}/invite", 303)

    def _actor(self, view: View, holder: str) -> Actor:
        if holder == JUDGE:
            return Actor.the_judge()
        hero = hero_of(view, holder)
        return Actor.player(hero, self.player_dice) if hero else Actor.onlooker()

    def _reader(self, campaign: Campaign, holder: str) -> tuple[Actor, Pages]:
        """Who holds a link, and their pages as things stand now."""
        view = self.pool.view(campaign, holder != JUDGE)
        if holder not in (JUDGE, PLAYERS):
            view = View(view.history, True, hero=holder.partition("/")[0])
        actor = self._actor(view, holder)
        if actor.role == "onlooker":
            return actor, Pages(view.for_players() if view.hero else view, Addresses())
        return actor, Pages(view, Addresses(buttons=Buttons(Application(campaign, actor), view)))

    def _page(self, holder: str, name: str, query: Query) -> Response:
        with self.pool.borrowed() as campaign:
            (actor, pages), status = self._reader(campaign, holder), 200
            now = pages.view
            try:
                if name not in ROUTES:
                    raise LedgerError("There is no such page. Choose one above.")
                if "at" in query:
                    then = now.at(query["at"])
                    pages = Pages(then, Addresses(then.number))
                key = (now.history.seal, actor, name, *sorted(query.items()))
                page = self.made.get(key, lambda: ROUTES[name](pages, query))
            except StoreError:
                raise
            except LedgerError as error:
                page = pages.report("Nothing to show", name, _lines(error), titled=False)
                status = 400 if isinstance(error, Malformed) else 404
            shared = pages.to(name, **{key: it for key, it in query.items() if key not in ("page", "self")})
            answer = Answer(form_posted(pages.to.buttons, {"form": query.get("do", "")}))
            return self._whole(actor, pages, page, status, answer, shared, not reads_everything(name, query))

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
            plain = Pages(view, Addresses())
            result = plain.render("answer", refused=status != 200, lines=plain.set.blocks(blocks))
            if alone:
                return HTMLResponse(result, status)
            # Otherwise the whole page comes back, and after a refusal it keeps what was typed.
            actor, pages = self._reader(campaign, holder)
            step = form_posted(pages.to.buttons, typed if status != 200 or "preview" in typed else {})
            return self._whole(actor, pages, table_page(pages), status, Answer(step, result))

    def _invite(self) -> Response:
        with self.pool.borrowed() as campaign:
            actor, pages = self._reader(campaign, JUDGE)
            links = [
                (it, label, self.link(it), _code(self.link(it))) for it, label in holders(pages.view).items()
            ]
            body = pages.render("invite", links=links, player_dice=self.player_dice, origin=self.origin)
            return self._whole(actor, pages, Page("Invite", "invite", body), 200, Answer())

    def _whole(
        self,
        actor: Actor,
        pages: Pages,
        page: Page,
        status: int,
        answer: Answer,
        shared: str = "",
        follows: bool = True,
    ) -> Response:
        """`shared` is this page's address, which the Judge is offered under the players' link."""
        buttons = pages.to.buttons
        dock = dock_html(buttons, answer, page.desk) if buttons else ""
        shared = self.link(PLAYERS) + shared.removeprefix("./") if actor.judge else ""
        return HTMLResponse(pages.whole(page, actor=actor, dock=dock, shared=shared, follows=follows), status)


async def _fields(request: Request) -> dict[str, str]:
    return dict(await _pairs(request, MOST_FIELDS))


async def _pairs(request: Request, most: int) -> list[tuple[str, str]]:
    body = b""
    try:
        async for piece in request.stream():
            if len(body := body + piece) > LARGEST_BODY:
                raise HTTPException(413, TOO_LARGE)
        return parse_qsl(body.decode(), errors="strict", max_num_fields=most)
    except (ValueError, ClientDisconnect):
        raise HTTPException(400, "That is not one of this page's forms. Load the page again.") from None


def _lines(error: LedgerError) -> list[Block]:
    first, *advice = str(error).split("\n")
    return [Line(first, "strong"), *map(Line, advice)]


def _code(link: str) -> Markup:
    return Markup(segno.make(link).svg_inline(omitsize=True, light="#fff", title="QR code of the link"))


def _unreadable(request: Request, error: Exception) -> Response:
    """The reason names files and hosts, so it is the Judge's alone."""
    judge = request.scope["holder"] == JUDGE
    return PlainTextResponse(str(error) if judge else "The campaign cannot be reached. Tell the Judge.", 503)
