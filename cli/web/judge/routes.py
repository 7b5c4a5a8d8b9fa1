"""The Judge's addresses, each refused to every other link."""

from collections.abc import Awaitable, Callable
from functools import partial

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from cli.web.judge.downloads import Downloads
from cli.web.judge.host import Host
from cli.web.judge.house_rules import house_rules
from cli.web.judge.importing import Importing
from cli.web.judge.uploads import Uploads
from cli.web.judge.verifying import verifying
from cli.web.server.links import JUDGE
from cli.web.server.queues import MANAGING, REPLAYING, Queue

Handler = Callable[[Request], Awaitable[Response]]


def judges_routes(host: Host, uploads: Uploads) -> list[Route]:
    async def home(request: Request) -> Response:
        # The home page's address is a key to every campaign, so only a browser that has been there is given it.
        if not request.scope.get("local"):
            raise HTTPException(
                404, "To see all campaigns, start karmaledger again on the computer that runs it."
            )
        return RedirectResponse(host.home + ("backups" if "backups" in request.query_params else ""), 303)

    downloads = Downloads(host)
    return [
        judges_route("invite", host.invite, "POST"),
        judges_route("house-rules", partial(house_rules, host, Queue(REPLAYING)), "POST"),
        judges_route("import", Importing(host, uploads).answer, "POST"),
        judges_route("downloads", downloads.page),
        judges_route("download", downloads.file),
        judges_route("back-up", downloads.back_up, "POST"),
        judges_route("verify", partial(verifying, host, Queue(MANAGING)), "POST"),
        judges_route("home", home),
    ]


def judges_route(name: str, handler: Handler, *methods: str) -> Route:
    async def guarded(request: Request) -> Response:
        if request.scope["holder"] != JUDGE:
            raise HTTPException(403, "That page is the Judge's.")
        return await handler(request)

    return Route(f"/{{token}}/{name}", guarded, methods=["GET", *methods])
