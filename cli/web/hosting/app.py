"""The application of `host`: the door, and what lies behind it."""

import logging
from functools import partial
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from cli.verbs.catalog import Tools
from cli.web.hosting import installing
from cli.web.hosting.campaigns import HostedCampaigns
from cli.web.hosting.devices import Devices
from cli.web.hosting.door import ANYONE, HOME, Door, unavailable
from cli.web.hosting.invitations import Invitations
from cli.web.hosting.joining import JOIN, Joining
from cli.web.hosting.library.home import hosted_home
from cli.web.hosting.library.room import lack_of_room
from cli.web.hosting.library.stacks import Stacks
from cli.web.hosting.library.stores import out_of_sight
from cli.web.hosting.library.visitor import VisitorsLibrary
from cli.web.hosting.limits import Limited
from cli.web.hosting.records import RegisterRecords
from cli.web.hosting.recovery import RegisterCopy
from cli.web.judge.host import SaveExport
from cli.web.judge.uploads import Uploads
from cli.web.server.guard import token_of
from cli.web.server.notices import asset, refused
from cli.web.server.public import PublicAddress
from ledger.errors import StoreError

_log = logging.getLogger(__name__)


class Hosting:
    def __init__(
        self,
        stacks: Stacks,
        public: PublicAddress,
        tools: Tools,
        save_export: SaveExport,
        register_copy: RegisterCopy | None = None,
    ) -> None:
        self.register_copy = register_copy
        self.stacks = stacks
        self.register = register = stacks.register
        self.public = public
        self.invitations = Invitations(register)
        self.campaigns = HostedCampaigns(register, public, stacks.stores.location, tools, save_export)
        stacks.forget = lambda key: self.campaigns.pages_of(key).pool.close()
        self.open_routes = [
            Route("/health", self.health),
            *installing.ROUTES,
            Route(f"/{JOIN}/{{token}}", Joining(self.invitations, public).answer, methods=["GET", "POST"]),
        ]
        self.people_routes = [Route(f"/{HOME}/static/{{name}}", asset), *Devices(register, public).routes]
        # It answers every other address under the home page's.
        self.home = hosted_home()
        self._open, self._people = _routed(self.open_routes), _routed(self.people_routes)
        open_to_all = {token_of({"path": route.path}) for route in self.open_routes}
        self.limited = Limited(self._answer)
        self.app = self.door = Door(self.limited, register, public, open_to_all)

    def health(self, request: Request) -> Response:
        self.register.query("SELECT count(*) FROM steps")
        return PlainTextResponse("ok\n")

    def close(self) -> None:
        self.campaigns.close()
        self.stacks.close()
        self.register.database.close()

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        app: ASGIApp = self.home.app
        scope["library"] = partial(VisitorsLibrary, self.stacks, self.public, scope["person"])
        if person := scope["person"]:
            scope["uploads"] = Uploads(RegisterRecords(self.register, person.id))
        if scope["holder"] == ANYONE:
            scope["start"], app = self.door.home, self._open
        elif seat := scope["visit"].seat:
            pages = self.campaigns.pages_of(seat.campaign)
            scope["local"], scope["visit"].wake, app = True, pages.feed.tell_from_a_thread, pages.answer
            app = await lack_of_room(self.stacks, seat.campaign, Request(scope)) or app
        elif any(route.path_regex.match(scope["path"]) for route in self.people_routes):
            app = self._people
        with out_of_sight(self.stacks.stores):
            await app(scope, receive, send)


def _routed(routes: list[Route]) -> ASGIApp:
    handlers: dict[Any, Any] = {HTTPException: refused, StoreError: _failed}
    app = Starlette(routes=routes, exception_handlers=handlers)
    app.router.redirect_slashes = False  # That redirect would name the back end.
    return app


def _failed(request: Request, error: StoreError) -> ASGIApp:
    _log.error("%s", error.cause)
    return unavailable(request)
