"""What one device may ask of a process, so that it cannot spoil anyone else's evening."""

import math
import time
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from cli.web.judge.uploads import is_upload
from cli.web.pages.routes import reads_everything
from cli.web.server.notices import notice


class Limit(NamedTuple):
    """A device may have so many under way, and make a `burst`, which comes back at a steady rate."""

    words: str
    at_once: int
    burst: int
    each_minute: int


STREAMS = Limit(
    "This device has too many pages open. Close some, and this one goes live again.", 16, 120, 120
)
WRITES = Limit("This device has sent too much too fast, so this was not recorded.", 12, 300, 300)
SLOW_PAGES = Limit("This device has asked for too many long reports and downloads.", 3, 90, 60)
UPLOADS = Limit("This device has sent too many files, so this one was not taken.", 2, 40, 2)
PAGES = Limit("This device has asked for too many pages.", 64, 1200, 1800)
# They read or write a whole campaign, as the slow reports do.
_WHOLE = ("download", "import", "back-up", "verify")


def limit_on(request: Request) -> Limit:
    page = request.scope["path"][1:].partition("/")[2]
    if is_upload(request):
        return UPLOADS
    if page in _WHOLE or reads_everything(page, request.query_params):
        return SLOW_PAGES
    if page == "events":
        return STREAMS
    return PAGES if request.method in ("GET", "HEAD") else WRITES


class Limited:
    """It counts by the scope's `device`, in the event loop alone, and asks no store."""

    def __init__(self, app: ASGIApp, clock: Callable[[], float] = time.monotonic) -> None:
        self.app = app
        self.clock = clock
        self._under_way = Counter[tuple[str, Limit]]()
        # When each will have its whole burst back.
        self._rested: dict[tuple[str, Limit], float] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not scope["device"]:
            await self.app(scope, receive, send)
            return
        request = Request(scope)
        limit = limit_on(request)
        counted = (scope["device"].id, limit)
        if wait := 1 if self._under_way[counted] >= limit.at_once else self._spend(counted):
            await _refusal(request, limit, wait)(scope, receive, send)
            return
        self._under_way[counted] += 1
        try:
            await self.app(scope, receive, send)
        finally:
            self._under_way[counted] -= 1

    def _spend(self, counted: tuple[str, Limit]) -> int:
        """Takes one from the burst, or else gives the seconds until there is one."""
        limit, now = counted[1], self.clock()
        step = 60 / limit.each_minute
        rested = max(self._rested.get(counted, now), now) + step
        if (early := rested - now - limit.burst * step) > step / 1000:
            return math.ceil(early)
        self._rested[counted] = rested
        return 0


def _refusal(request: Request, limit: Limit, wait: int) -> ASGIApp:
    when = "a moment" if wait < 5 else f"{wait} seconds"
    words = limit.words if limit is STREAMS else f"{limit.words} Try again in {when}."
    answer = notice(request, 429, "Too much at once", words, links={"Back": request.scope["start"]})
    answer.headers["Retry-After"] = str(wait)
    return answer
