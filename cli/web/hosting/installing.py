"""What a phone needs to put the pages on its home screen, and to keep a copy of them.

These are the same for everyone, and browsers fetch them with no cookie. A service worker acts only within its
own folder, so they are at the root.
"""

from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from cli.web.server.notices import asset


async def _worker(request: Request) -> Response:
    answer = await asset(request, "worker.js")
    # So that it also has the address without its last slash.
    answer.headers["Service-Worker-Allowed"] = "../"
    return answer


ROUTES = [
    Route("/worker.js", _worker),
    *(Route(f"/{name}", partial(asset, name=name)) for name in ("manifest.json", "icon.png")),
]
