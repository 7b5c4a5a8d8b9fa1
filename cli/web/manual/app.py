"""The manual's addresses. It is the same for everyone, so it needs no link, invitation or campaign."""

from functools import cache

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import Receive, Scope, Send

from cli.web.manual.topics import HELP
from cli.web.pages.markup import assets, render
from cli.web.server.notices import asset, notice


async def manual(scope: Scope, receive: Receive, send: Send) -> None:
    await (await _answer(Request(scope)))(scope, receive, send)


async def _answer(request: Request) -> Response:
    from cli.web.manual.chapters import chapters  # Most runs never need Markdown.

    start, path = request.scope["start"], request.scope["path"].removeprefix(f"/{HELP}")
    if request.method not in ("GET", "HEAD") or not path:
        return RedirectResponse(start, 303)
    if path.startswith("/static/") and (name := path.removeprefix("/static/")) in assets():
        return await asset(request, name)
    if path == "/" or path[1:] in chapters():
        return HTMLResponse(_page(path[1:]))
    return notice(request, 404, "No such page", "The manual has no such page.", links={"Contents": start})


@cache
def _page(address: str) -> str:
    from cli.web.manual.chapters import PARTS, chapters

    return render("manual", parts=PARTS, chapters=chapters(), address=address)
