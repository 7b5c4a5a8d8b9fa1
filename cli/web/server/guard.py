"""What every request must pass before it is routed, and the headers on every answer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from urllib.parse import quote, urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cli.web.manual.app import manual
from cli.web.manual.topics import HELP
from cli.web.server.links import JUDGE
from cli.web.server.notices import notice
from cli.web.server.public import PublicAddress

LARGEST_BODY = 128_000
# Only the Judge can upload: sheets and logs, with room for the form around them.
LARGEST_UPLOAD = 51_000_000
LONGEST_ADDRESS = 4_000
LOOPBACK = ("localhost", "127.0.0.1", "::1")
TOO_LARGE = f"A request can hold at most {LARGEST_BODY // 1000} kB. Shorten it."
NO_SUCH_LINK = (
    "This link does not work",
    "This link is incomplete or has been replaced. Ask the Judge for yours.",
    "If you are the Judge, start karmaledger again. Everyone's link is under Invite.",
)
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    # The token is in the address, which therefore must not travel or be stored.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "X-Robots-Tag": "noindex",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Gate(ABC):
    """The checks that do not depend on how people say who they are.

    It takes the public address's path off, once. It adds to the scope the `holder`, the public address as
    `root`, and `start`, which is that of the path's first part. It answers for the manual itself.
    """

    def __init__(self, app: ASGIApp, hosts: Iterable[str], public: PublicAddress | None) -> None:
        self.public = public
        self.app = app
        self.hosts = {host.lower() for host in (*LOOPBACK, *hosts)}
        if public:
            self.hosts.add(public.hostname)

    @abstractmethod
    def holder(self, scope: Scope) -> str | None:
        """In whose name the request is made, if it is let in."""

    @abstractmethod
    def was_withdrawn(self, scope: Scope) -> bool:
        """Whether a request that was let in has lost that right while its answer was made."""

    @abstractmethod
    def turned_away(self, scope: Scope) -> ASGIApp: ...

    def upload_limit(self, scope: Scope) -> int:
        return LARGEST_UPLOAD

    def redirect(self, scope: Scope) -> ASGIApp | None:
        return _slash_mended(scope)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self.public:
            scope["path"] = self.public.inner(scope["path"])
        await self.answer(scope, receive, send)

    async def answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        withdrawn = False

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        async def send_if_still_held(message: Message) -> None:
            nonlocal withdrawn
            if message["type"] == "http.response.start" and (withdrawn := self.was_withdrawn(scope)):
                await self.turned_away(scope)(scope, receive, send_guarded)
            if not withdrawn:
                await send_guarded(message)

        root = str(self.public or "")
        scope.update(holder=self.holder(scope), root=root, start=f"{root}/{token_of(scope)}/")
        answer = self._diverted(scope, Headers(scope=scope)) or self.redirect(scope) or self.app
        await answer(scope, receive, send_if_still_held)

    def _diverted(self, scope: Scope, headers: Headers) -> ASGIApp | None:
        """A refusal or the manual, for a request that must not reach the application."""

        def refuse(status: int, text: str, screen: str | None = "trouble") -> ASGIApp:
            return notice(HTTPConnection(scope), status, "That did not work", text, screen=screen)

        host = headers.get("host", "")
        if _hostname(host) not in {*self.hosts, (scope.get("server") or ["localhost"])[0]}:
            advice = "Use the link as printed, or serve with --name or --url."
            return refuse(400, f"This server does not go by that name. {advice}", None)
        if len(scope["path"]) + len(scope["query_string"]) > LONGEST_ADDRESS:
            return refuse(414, f"An address can be at most {LONGEST_ADDRESS:,} characters long.")
        origins = [self.public.origin] if self.public else [f"http://{host}", f"https://{host}"]
        if _cross_site(scope["method"], origins, headers):
            return refuse(403, "Another site cannot use this page. Open your link itself.")
        if token_of(scope) == HELP:
            return manual
        if not scope["holder"]:
            return self.turned_away(scope)
        largest, too_large = LARGEST_BODY, TOO_LARGE
        if scope["holder"] == JUDGE and scope["path"] == f"/{token_of(scope)}/import":
            largest = self.upload_limit(scope)
            too_large = (
                f"An upload can be at most {largest // 10_000_000 * 10} MB. Go back, and send less at a time."
            )
        length = headers.get("content-length", "0")
        if not length.isdecimal() or len(length) > 9 or int(length) > largest:
            return refuse(413, too_large)
        return None


class Guard(Gate):
    """The first part of every path is a token. No cookie lets anyone in, so another site has nothing to ride on."""

    def __init__(
        self,
        app: ASGIApp,
        holder_of: Callable[[str], str | None],
        hosts: Iterable[str] = (),
        largest_upload: int = LARGEST_UPLOAD,
        public: PublicAddress | None = None,
    ) -> None:
        super().__init__(app, hosts, public)
        self.holder_of = holder_of
        self.largest_upload = largest_upload

    def holder(self, scope: Scope) -> str | None:
        return self.holder_of(token_of(scope))

    def was_withdrawn(self, scope: Scope) -> bool:
        # That the campaign was replaced, and its links with it, is found out while the answer is made.
        return bool(scope["holder"] != JUDGE and self.holder(scope) != scope["holder"])

    def turned_away(self, scope: Scope) -> ASGIApp:
        return no_such_link(HTTPConnection(scope))

    def upload_limit(self, scope: Scope) -> int:
        return self.largest_upload


def no_such_link(
    request: HTTPConnection, words: Sequence[str] = NO_SUCH_LINK, links: Mapping[str, str] | None = None
) -> Response:
    answer = notice(request, 403, *words, links=links, screen="joining")
    answer.headers["X-No-Such-Link"] = "1"  # By it, an open page tells this from a proxy's refusal.
    return answer


def token_of(scope: Scope) -> str:
    path: str = scope["path"]
    return path[1:].partition("/")[0]


def _slash_mended(scope: Scope) -> ASGIApp | None:
    """A link ends in a slash, and a page's name does not. The router's own redirect would name the back end."""
    _, slash, page = scope["path"][1:].partition("/")
    if slash and not page.endswith("/"):
        return None
    query = scope["query_string"].decode("latin-1")
    return RedirectResponse(scope["start"] + quote(page.rstrip("/")) + (query and f"?{query}"))


def _hostname(host: str) -> str | None:
    try:
        parts = urlsplit(f"//{host}")
    except ValueError:
        return None
    return parts.hostname if parts.netloc == host and "@" not in host else None


def _cross_site(method: str, origins: list[str], headers: Headers) -> bool:
    if "origin" in headers and headers["origin"] not in origins:
        return True
    # Following a link from a chat or an email is how players arrive.
    arriving = method in ("GET", "HEAD") and headers.get("sec-fetch-mode") == "navigate"
    return not arriving and headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
