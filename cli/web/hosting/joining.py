"""An invitation's address: a button, and what pressing it does."""

import re
import secrets
import time
from collections import deque

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from cli.web.hosting.cookie import DeviceCookie
from cli.web.hosting.door import HOME
from cli.web.hosting.invitations import Invitations
from cli.web.hosting.seats import Seat
from cli.web.judge.messages import plain_lines
from cli.web.server.forms import posted
from cli.web.server.guard import no_such_link
from cli.web.server.notices import notice
from cli.web.server.public import PublicAddress
from ledger.errors import Refusal

JOIN = "join"
MOST_FAILURES_A_MINUTE = 30
NO_SUCH_INVITATION = (
    "This invitation does not work",
    "An invitation works once, for a week. This one is used, expired, withdrawn or incomplete.",
    "If you used it, go back to the browser in which you did. Otherwise ask for a new one.",
)
# The first that a browser mentions. Most also mention those after their own.
_SYSTEMS = {"iPhone": "iPhone", "iPad": "iPad", "Android": "Android", "CrOS": "Chromebook"}
_SYSTEMS |= {"Windows": "Windows", "Macintosh": "Mac", "Linux": "Linux"}
_BROWSERS = {"Edg": "Edge", "Firefox|FxiOS": "Firefox", "Chrome|CriOS": "Chrome", "Safari": "Safari"}


def invitation_link(public: PublicAddress, token: str) -> str:
    return f"{public}/{JOIN}/{token}"


def device_label(user_agent: str) -> str:
    """Enough to tell one's own devices apart. No word of it is the browser's."""
    system, browser = (
        next((name for sign, name in names.items() if re.search(sign, user_agent)), "")
        for names in (_SYSTEMS, _BROWSERS)
    )
    return " on ".join(filter(None, (browser, system))) or "A browser"


class Joining:
    def __init__(self, invitations: Invitations, public: PublicAddress) -> None:
        self.invitations = invitations
        self.public = public
        self._cookie = DeviceCookie(public)
        self._failures: deque[float] = deque(maxlen=MOST_FAILURES_A_MINUTE)
        # Anyone may ask, so however many do, they hold none of the threads that draw pages.
        self._turns = CapacityLimiter(2)

    async def answer(self, request: Request) -> Response:
        try:
            return await (self._claim if request.method == "POST" else self._show)(request)
        except Refusal as refusal:
            lines, links = plain_lines(refusal), self._way_home(request)
            status = 409 if request.method == "POST" else 200
            return notice(
                request, status, "This invitation was not used", *lines, links=links, screen="hosting"
            )

    async def _show(self, request: Request) -> Response:
        """Chat programs fetch links for their previews, so it changes nothing, and names nobody and nothing."""
        device = request.scope["device"]
        token = request.path_params["token"]
        if not (found := await to_thread.run_sync(self.invitations.look, token, device, limiter=self._turns)):
            return self._failed(request)
        if found.claimant:  # People come back by the link in their chat.
            return self._onward(found.seat)
        line = "It works once, and signs in the browser in which you accept it. So use the one that you will play in."
        if device:
            line = f"This browser is signed in as {device.person.name}. The invitation adds to what you have."
        press = ("Accept the invitation", secrets.token_hex(16))
        return notice(request, 200, "You are invited", line, button=press, screen="hosting")

    async def _claim(self, request: Request) -> Response:
        press = (await posted(request)).get("press", "")
        label = device_label(request.headers.get("user-agent", ""))
        token, device = request.path_params["token"], request.scope["device"]
        claim = await to_thread.run_sync(
            self.invitations.claim, token, device, label, press, limiter=self._turns
        )
        if not claim:
            return self._failed(request)
        answer = self._onward(claim.seat)
        if claim.cookie:
            answer.headers["Set-Cookie"] = self._cookie.header(claim.cookie)
        return answer

    def _failed(self, request: Request) -> Response:
        """Behind a proxy all strangers look alike, so only failures are limited: a good invitation always works."""
        now = time.monotonic()
        if len(self._failures) == MOST_FAILURES_A_MINUTE and now - self._failures[0] < 60:
            line = (
                "Too many invitations that do not work have been tried, and this is one. Ask for a new one."
            )
            answer = notice(request, 429, NO_SUCH_INVITATION[0], line)
            answer.headers["Retry-After"] = "60"
            return answer
        self._failures.append(now)
        if not request.scope["device"]:
            return no_such_link(request, NO_SUCH_INVITATION)
        return notice(request, 403, *NO_SUCH_INVITATION, links=self._way_home(request), screen="hosting")

    def _onward(self, seat: Seat | None) -> Response:
        return RedirectResponse(f"{self.public}/{seat.address if seat else HOME}/", 303)

    def _way_home(self, request: Request) -> dict[str, str]:
        return {"Your campaigns": f"{self.public}/{HOME}/"} if request.scope["device"] else {}
