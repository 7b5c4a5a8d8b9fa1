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
from cli.application.campaign_pool import CampaignPool
from cli.verbs.catalog import Catalog, Tools
from cli.web.controls.commands import submit
from cli.web.controls.form_panel import FormPanel
from cli.web.pages.addresses import Addresses
from cli.web.pages.markup import assets
from cli.web.pages.pages import Pages
from cli.web.pages.renderer import Page
from cli.web.pages.routes import ROUTES, Query, reads_everything
from cli.web.server.feed import Feed
from cli.web.server.guard import LARGEST_BODY, TOO_LARGE, Guard
from cli.web.server.links import JUDGE, PLAYERS, Keyring, holders
from cli.web.server.memo import Memo
from ledger.campaign import Campaign
from ledger.errors import LedgerError, Malformed, StoreError
from projections.document import Block, Line
from projections.view import View

MOST_FIELDS = 64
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

    def _page(self, holder: str, name: str, query: Query) -> Response:
        with self.pool.borrowed() as campaign:
            now = self.pool.view(campaign, holder != JUDGE)
            pages, status = Pages(now, Addresses()), 200
            try:
                if name not in ROUTES:
                    raise LedgerError("There is no such page. Choose one above.")
                if "at" in query:
                    then = now.at(query["at"])
                    pages = Pages(then, Addresses(then.number))
                key = (now.history.seal, now.players, name, *sorted(query.items()))
                page = self.made.get(key, lambda: ROUTES[name](pages, query))
            except StoreError:
                raise
            except LedgerError as error:
                page = pages.report("Nothing to show", name, _lines(error), titled=False)
                status = 400 if isinstance(error, Malformed) else 404
            shared = pages.to(name, **{key: it for key, it in query.items() if key not in ("page", "self")})
            follows = not reads_everything(name, query)
            return self._whole(
                campaign, pages, page, holder, status, {"form": query.get("do", "")}, shared, follows=follows
            )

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
            pages = Pages(view if alone else View.of(campaign, players=view.players), Addresses())
            answer = pages.render("answer", refused=status != 200, lines=pages.set.blocks(blocks))
            if alone:
                return HTMLResponse(answer, status)
            # Without scripts the whole page comes back, and after a refusal it keeps what was typed.
            kept = typed if status != 200 or "preview" in typed else {"form": typed.get("form", "")}
            return self._whole(campaign, pages, pages.front(), holder, status, kept, "", answer=answer)

    def _invite(self) -> Response:
        with self.pool.borrowed() as campaign:
            pages = Pages(View.of(campaign), Addresses())
            links = [
                (it, label, self.link(it), _code(self.link(it))) for it, label in holders(pages.view).items()
            ]
            body = pages.render("invite", links=links, player_dice=self.player_dice, origin=self.origin)
            return self._whole(campaign, pages, Page("Invite", "invite", body), JUDGE, 200, {}, "")

    def _whole(
        self,
        campaign: Campaign,
        pages: Pages,
        page: Page,
        holder: str,
        status: int,
        typed: Query,
        shared: str,
        **extras: Any,
    ) -> Response:
        """`shared` is this page's address, which the Judge is offered under the players' link."""
        actor = self._actor(pages.view, holder)
        acts = (
            page.desk
            and pages.to.at is None
            and (actor.judge or (actor.hero and page.focus in (None, actor.hero)))
        )
        extras = {"follows": True, "answer": "", **extras}
        extras["desk"] = (
            FormPanel(Application(campaign, actor), pages.view, typed, page.focus) if acts else None
        )
        extras["shared"] = self.link(PLAYERS) + shared.removeprefix("./") if actor.judge else ""
        return HTMLResponse(pages.whole(page, actor=actor, **extras), status)


async def _fields(request: Request) -> dict[str, str]:
    body = b""
    try:
        async for piece in request.stream():
            if len(body := body + piece) > LARGEST_BODY:
                raise HTTPException(413, TOO_LARGE)
        return dict(parse_qsl(body.decode(), errors="strict", max_num_fields=MOST_FIELDS))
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
