"""Reading a posted form, within limits."""

from urllib.parse import parse_qsl

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from cli.web.server.guard import LARGEST_BODY, TOO_LARGE

MOST_FIELDS = 64
NOT_A_FORM = "That is not one of this page's forms. Load the page again."


async def posted(request: Request, most: int = MOST_FIELDS, blanks: bool = False) -> dict[str, str]:
    """Fields that were left empty are left out, unless `blanks`."""
    return dict(await posted_pairs(request, most, blanks))


async def posted_pairs(request: Request, most: int, blanks: bool = False) -> list[tuple[str, str]]:
    """For a form in which a name can come more than once."""
    body = b""
    try:
        async for piece in request.stream():
            if len(body := body + piece) > LARGEST_BODY:
                raise HTTPException(413, TOO_LARGE)
        return parse_qsl(body.decode(), blanks, errors="strict", max_num_fields=most)
    except (ValueError, ClientDisconnect):
        raise HTTPException(400, NOT_A_FORM) from None
