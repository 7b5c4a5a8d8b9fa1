"""A page that says one thing. It carries its own style, since its reader may hold no link that fetches any."""

import base64
import hashlib
from collections.abc import Mapping

from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response

from cli.web.manual.topics import help_address
from cli.web.pages.markup import assets, render
from cli.web.server.links import JUDGE

TYPES = {
    "css": "text/css",
    "js": "text/javascript",
    "json": "application/json",
    "png": "image/png",
    "svg": "image/svg+xml",
}


def notice_page(
    title: str,
    *lines: str,
    links: Mapping[str, str] | None = None,
    button: tuple[str, str] | None = None,
    help: str = "",
) -> str:
    """`links` maps each button's label to its address. A `button` is the label of one that posts, and its `press`."""
    style = Markup(_style().decode())
    return render(
        "notice", title=title, lines=lines, links=links or {}, button=button, help=help, style=style
    )


def notice(
    request: HTTPConnection,
    status: int,
    title: str,
    *lines: str,
    links: Mapping[str, str] | None = None,
    button: tuple[str, str] | None = None,
    screen: str | None = "trouble",
) -> Response:
    """A script, which does not ask for HTML, is given the bare lines, unless there is a button to press.

    `screen` chooses where Help leads. It is None where the manual would not answer either.
    """
    if not button and "text/html" not in request.headers.get("accept", ""):
        return PlainTextResponse("\n".join(lines), status)
    help = help_address(screen, request["holder"] == JUDGE, root=request["root"]) if screen else ""
    digest = base64.b64encode(hashlib.sha256(_style()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; form-action 'self'; "
    policy += "base-uri 'none'; frame-ancestors 'none'"
    return HTMLResponse(
        notice_page(title, *lines, links=links, button=button, help=help),
        status,
        {"Content-Security-Policy": policy},
    )


def refused(request: Request, error: HTTPException) -> Response:
    """The handler of `HTTPException`."""
    links = {"Back": request.scope["start"]}
    answer = notice(request, error.status_code, "That did not work", error.detail, links=links)
    answer.headers.update(error.headers or {})
    return answer


async def asset(request: Request, name: str = "") -> Response:
    if (name := name or request.path_params["name"]) not in assets():
        raise HTTPException(404)
    kept = {"Cache-Control": "private, max-age=86400"}
    return Response(assets()[name], 200, kept, TYPES[name.rpartition(".")[2]])


def _style() -> bytes:
    # A browser hashes the text as it parsed it, and a checkout on Windows may have other line ends.
    return (assets()["page.css"] + assets()["home.css"]).replace(b"\r\n", b"\n")
