"""Who is there: the device's cookie, looked up in the register at every request."""

import logging
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

from anyio import CapacityLimiter, to_thread
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cli.web.hosting.cookie import DeviceCookie
from cli.web.hosting.register import Register
from cli.web.hosting.seats import Device, Seat
from cli.web.server.guard import LARGEST_UPLOAD, Gate, no_such_link, token_of
from cli.web.server.links import JUDGE, PLAYERS
from cli.web.server.notices import notice
from cli.web.server.public import PublicAddress
from ledger.errors import StoreError

HOME = "home"
# The holder of the addresses that need no cookie.
ANYONE = "anyone"
# A device's last use is stored, and its cookie renewed, no more often than this.
USE_SECONDS = 300
LARGEST_CAMPAIGN = 500_000_000
NOT_LET_IN = (
    "You need an invitation",
    "This browser is not signed in here, or this page is not yours.",
    "Ask your Judge for an invitation. If another device of yours is signed in, it can invite this one, under Devices.",
)
NOT_YOURS = ("This page is not yours", "If it should be, ask that campaign's Judge for an invitation.")
PUT_AWAY = (
    "This campaign is put away",
    "The Judge has put it away. Nothing is erased, and you keep your place in it.",
    "This address works again when the Judge brings it back, under Put away on their home page.",
)
REPLACED = ("This campaign was replaced", "The Judge has put another copy in its place. Play on there.")
_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Visit:
    """A request under way. Once it is `ended`, it stays so."""

    cookie: str
    seat: Seat | None
    device: Device | None = None
    seated: bool = False
    ended: bool = False
    renews: bool = False
    unanswerable: bool = False
    # Has its stream, if it is one, see at once that it has ended.
    wake: Callable[[], None] = lambda: None


class Door(Gate):
    """It adds to the scope the `visit`, and its `device` and `person`, which are None for a stranger.

    A path whose first part is one of `open_to_all` needs no cookie.
    """

    def __init__(
        self, app: ASGIApp, register: Register, public: PublicAddress, open_to_all: Collection[str]
    ) -> None:
        super().__init__(app, (), public)
        self.register = register
        self.cookie = DeviceCookie(public)
        self.open_to_all = open_to_all
        self.home = f"{public}/{HOME}/"
        # The public address as people type it. No cookie is sent there, since the cookie's path ends in a slash.
        self._bare = public.path
        self._visits: set[Visit] = set()
        # Its own threads, so that nobody's slow page keeps others at the door.
        self._asking = CapacityLimiter(4)
        register.listeners.append(self.review)

    def review(self) -> None:
        """Ends each visit that the register no longer allows, or cannot vouch for. It blocks."""
        visits = {visit: (visit.cookie, visit.seat) for visit in self._visits.copy()}
        try:
            allowed = self.register.allowed(visits.values()) if visits else set()
        except StoreError:
            allowed = set()
            for visit in visits:  # They are told of a fault, not that the page is no longer theirs.
                visit.unanswerable = True
        for visit, asked in visits.items():
            if asked not in allowed:
                visit.ended = True
                visit.wake()

    async def answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        visit = Visit(self.cookie.of(scope), Seat.at(token_of(scope)))

        async def send_renewing(message: Message) -> None:
            if visit.renews and message["type"] == "http.response.start":
                MutableHeaders(scope=message).setdefault("Set-Cookie", self.cookie.header(visit.cookie))
            await send(message)

        async def receive_until_ended() -> Message:
            # A form can take any time to arrive, and must not outlast its sender's right.
            message = await receive()
            return {"type": "http.disconnect"} if visit.ended else message

        # It is listed before it is looked up, so that no removal can fall between the two.
        if visit.cookie and token_of(scope) not in self.open_to_all:
            self._visits.add(visit)
        try:
            if visit.cookie:
                await to_thread.run_sync(self._look_up, visit, limiter=self._asking)
            scope.update(visit=visit, device=visit.device, person=visit.device and visit.device.person)
            await super().answer(scope, receive_until_ended, send_renewing)
        finally:
            self._visits.discard(visit)

    def _look_up(self, visit: Visit) -> None:
        try:
            visit.device = device = self.register.device(visit.cookie)
            visit.seated = bool(device and visit.seat and self.register.admits(device.person, visit.seat))
        except StoreError as error:
            _log.error("%s", error.cause)
            visit.unanswerable = True
            return
        if device and abs(self.register.now() - device.used) >= USE_SECONDS:
            with suppress(StoreError):  # A full disk must not keep anyone from reading.
                self.register.note_use(device)
                visit.renews = True

    def holder(self, scope: Scope) -> str | None:
        visit: Visit = scope["visit"]
        if visit.unanswerable:
            return None
        if token_of(scope) in self.open_to_all or scope["path"] == self._bare:
            return ANYONE
        if visit.seat:
            return visit.seat.holder if visit.seated else None
        if visit.device and (token_of(scope) == HOME or scope["path"] == "/"):
            return JUDGE if visit.device.person.is_judge else PLAYERS
        return None

    def was_withdrawn(self, scope: Scope) -> bool:
        return bool(scope["holder"] not in (None, ANYONE) and scope["visit"].ended)

    def turned_away(self, scope: Scope) -> ASGIApp:
        visit, request = scope["visit"], HTTPConnection(scope)
        if visit.unanswerable:
            return unavailable(request)
        return self._explain if visit.device else no_such_link(request, NOT_LET_IN)

    async def _explain(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            answer = await to_thread.run_sync(self._explanation, scope, limiter=self._asking)
        except StoreError as error:
            _log.error("%s", error.cause)
            answer = unavailable(HTTPConnection(scope))
        await answer(scope, receive, send)

    def _explanation(self, scope: Scope) -> Response:
        """It asks afresh, since the device or the campaign may have gone while the answer was made."""
        visit, request = scope["visit"], HTTPConnection(scope)
        device = visit.seat and self.register.device(visit.cookie)
        found = device and self.register.whereabouts(device.person, visit.seat)
        if not found or found[1]:
            return no_such_link(request, PUT_AWAY if found else NOT_YOURS, {"Your campaigns": self.home})
        start, page = f"{self.public}/{found[0].address}/", scope["path"][1:].partition("/")[2]
        # A form or a stream rests on the old copy's entries. Refused, its page loads itself again, and is led on.
        if scope["method"] not in ("GET", "HEAD") or page == "events":
            return no_such_link(request, REPLACED, {"Go to the campaign": start})
        query = scope["query_string"].decode("latin-1")
        return RedirectResponse(start + quote(page) + (query and f"?{query}"), 303)

    def upload_limit(self, scope: Scope) -> int:
        return LARGEST_CAMPAIGN + 1_000_000 if token_of(scope) == HOME else LARGEST_UPLOAD

    def redirect(self, scope: Scope) -> ASGIApp | None:
        if scope["path"] in ("/", self._bare):
            return RedirectResponse(self.home, 303)
        return None if scope["holder"] == ANYONE else super().redirect(scope)


def unavailable(request: HTTPConnection) -> Response:
    """The reason names files and hosts, so it is only logged."""
    return notice(
        request, 503, "The server has a fault", "Try again in a moment. If it lasts, tell its owner."
    )
