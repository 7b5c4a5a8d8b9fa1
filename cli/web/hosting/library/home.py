"""The home page under `host`, which can also download and delete, and mark whispers as read."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from cli.web.home.app import Home, judges_route
from cli.web.home.library import Library
from cli.web.home.managing import Fields, chosen_backup
from cli.web.hosting.door import HOME, unavailable
from cli.web.hosting.library.visitor import VisitorsLibrary
from cli.web.hosting.seats import Seat
from cli.web.judge.downloads import attachment, slug
from ledger.copies.backup import backup
from ledger.errors import LedgerError, Malformed, Refusal, StoreError


def hosted_home() -> Home:
    home = Home(f"/{HOME}/")

    async def download(request: Request) -> Response:
        return await home.in_turn(request, partial(_download, request.query_params))

    def refused(request: Request, error: Exception) -> Response:
        assert isinstance(error, LedgerError)
        try:
            return home.refused(request, error)
        except StoreError:  # The home page needs the register too.
            return unavailable(request)

    home.app.add_exception_handler(LedgerError, refused)
    home.add(
        judges_route(f"{home.prefix}download", download, "GET"),
        judges_route(f"{home.prefix}delete", partial(home.submit, _delete), "POST"),
        Route(f"{home.prefix}read", partial(home.submit, _read), methods=["POST"]),
    )
    home.app.router.redirect_slashes = False  # That redirect would name the back end.
    return home


def _download(typed: Fields, library: Library) -> Response:
    """A campaign, also one that is put away, or one of its backups. Either is verified as it is copied."""
    folder = TemporaryDirectory(prefix="karmaledger-")
    path = Path(folder.name, "download")
    with library.reading(
        chosen_backup(library, typed) if "backup" in typed else library.find(typed.get("file", ""))
    ) as campaign:
        entries = backup(campaign.store, path).partition(":")[0]
        name = slug(campaign.history().state.name, "campaign")
    return attachment(path, f"{name}-{entries}.karma", folder)


def _delete(library: Library, typed: Fields) -> str:
    assert isinstance(library, VisitorsLibrary)
    listed = library.find(typed.get("file", ""))
    if typed.get("word", "").strip().lower() != "delete":
        raise Refusal(f"{listed.name} was not deleted.", 'To delete it, type the word "delete".')
    went_back = library.stacks.delete(listed.key)
    players = " Its players have their seats in the copy that it replaced." if went_back else ""
    return f"{listed.name} is deleted, with its backups.{players}"


def _read(library: Library, typed: Fields) -> str:
    assert isinstance(library, VisitorsLibrary)
    seat, entry = Seat.at(typed.get("seat", "")), typed.get("entry", "")
    if not (seat and entry.isascii() and entry.isdecimal() and len(entry) < 10):
        raise Malformed("That form is incomplete.", "Load the page again.")
    library.mark_read(seat, int(entry))
    return "The whispers are marked as read. They stay in the campaign's log."
