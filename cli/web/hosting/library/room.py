"""The space that an upload into a campaign would take, which is checked before any of it is read."""

from anyio import to_thread
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp

from cli.web.hosting.door import unavailable
from cli.web.hosting.library.stacks import Stacks
from cli.web.judge.uploads import is_upload
from cli.web.server.links import JUDGE
from cli.web.server.notices import refused
from ledger.errors import StoreError


async def lack_of_room(stacks: Stacks, key: str, request: Request) -> ASGIApp | None:
    if request.scope["holder"] == JUDGE and is_upload(request):
        try:
            await to_thread.run_sync(stacks.check_import, key, int(request.headers.get("content-length", 0)))
        except HTTPException as error:
            return refused(request, error)
        except StoreError:
            return unavailable(request)
    return None
