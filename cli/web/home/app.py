"""The home page and its forms, for whoever has been let in. The scope's `library` gives their campaigns."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any
from urllib.parse import quote, unquote, urlencode

from anyio import to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from cli.application.files.restored import CutShort
from cli.application.files.session_backups import back_up_meanwhile
from cli.verbs.games import game_of
from cli.verbs.words import game_in_words
from cli.web.home import from_rules, managing
from cli.web.home.library import Library
from cli.web.home.listing import MOST_HEROES, MOST_WAITING, Listed
from cli.web.home.managing import Fields, page_of
from cli.web.judge.importing import holds_campaign
from cli.web.judge.messages import plain_lines, worded
from cli.web.judge.routes import Handler
from cli.web.judge.uploads import Sent, Uploads, is_upload, received
from cli.web.server.forms import NOT_A_FORM, posted
from cli.web.server.notices import asset, refused
from cli.web.server.queues import MANAGING, Queue
from ledger.errors import LedgerError, Refusal
from ledger.system import load_system, system_names

# What a form did travels in the browser that sent it, to the page that follows.
DONE, WARNING = "karmaledger_done", "karmaledger_warning"
LONGEST_MESSAGE = 300
TWIN = "You have another copy of it. To bring their play together, open that one, and choose this file under Import."

# A form gives the campaign to go to, or what the home page then says.
Form = Callable[[Library, Fields], Listed | str]


class Home:
    """Its addresses begin with `prefix`. `own` are further routes, which come first.

    With `uploads`, sheets and logs that are sent here are handed on to a campaign.
    """

    def __init__(self, prefix: str, own: Sequence[Route] = (), uploads: Uploads | None = None) -> None:
        self.prefix = prefix
        self.uploads = uploads
        # Two forms at once could choose one name for their files.
        self._turns: dict[str, Queue] = defaultdict(partial(Queue, MANAGING))
        self.routes = [
            *own,
            Route(prefix, self.front),
            Route(f"{prefix}static/{{name}}", asset),
            judges_route(f"{prefix}import", self.bring_in, "POST"),
            *(self._page(name, draw) for name, draw in managing.PAGES.items()),
            *(self._form(name, act) for name, act in managing.FORMS.items()),
        ]
        handlers: dict[Any, Any] = {HTTPException: refused, LedgerError: self.refused}
        self.app = Starlette(routes=self.routes, exception_handlers=handlers)

    def add(self, *routes: Route) -> None:
        self.routes += routes
        self.app.router.routes += routes

    def front(self, request: Request) -> Response:
        # A page that only brings itself up to date must not take a message that is meant for another.
        names = () if "again" in request.query_params else (DONE, WARNING)
        told = {name: unquote(text) for name in names if (text := request.cookies.get(name))}
        answer = _front(library_of(request), done=told.get(DONE), warning=told.get(WARNING))
        for name in told:
            _set_message(request, answer, name, "")
        return answer

    def _form(self, name: str, act: Form) -> Route:
        return judges_route(self.prefix + name, partial(self.submit, act), "POST")

    async def submit(self, act: Form, request: Request) -> Response:
        typed = await posted(request)
        upload = typed.get("upload", "")
        return await self.in_turn(
            request, lambda library: _after(request, library, act(library, typed), upload)
        )

    async def bring_in(self, request: Request) -> Response:
        if not is_upload(request):
            raise HTTPException(400, NOT_A_FORM)
        size = int(request.headers.get("content-length", 0))
        await to_thread.run_sync(lambda: library_of(request).check_room(size))
        async with received(request) as sent:
            name = (await request.form()).get("name")
            if len(sent) == 1 and from_rules.is_meant(sent[0], request.query_params):
                begin = partial(from_rules.begin, sent[0], name if isinstance(name, str) else "")
                return await self.in_turn(request, lambda library: _after(request, library, begin(library)))
            return await self.in_turn(request, partial(self._bring_in, request, sent))

    def _page(self, name: str, draw: Callable[[Library, Fields], Response]) -> Route:
        async def handle(request: Request) -> Response:
            return await to_thread.run_sync(draw, library_of(request), request.query_params)

        return judges_route(self.prefix + name, handle, "GET")

    async def in_turn(self, request: Request, work: Callable[[Library], Response]) -> Response:
        library = library_of(request)
        return await self._turns[library.visitor].run(work, library)

    def _bring_in(self, request: Request, sent: list[Sent], library: Library) -> Response:
        whole = [file for file in sent if holds_campaign(file.stream.read(200))]
        for file in sent:
            file.stream.seek(0)
        if whole and len(sent) > 1:
            raise Refusal(f"{whole[0].name} is a whole campaign.", "Import it by itself.")
        if whole:
            return _bring_in_whole(request, library, whole[0])
        if "file" in request.query_params:
            raise Refusal(f"{sent[0].name} is not a whole campaign.", "Choose a campaign's file or a backup.")
        targets = [(listed, address) for listed, address in _with_addresses(library) if address]
        if not self.uploads:
            raise Refusal(
                f"{sent[0].name} is not a whole campaign, and sheets and logs need one to go into.",
                f"{'Open the' if targets else 'Start a new'} campaign first. Then choose Import, under More.",
            )
        names = [file.name for file in sent]
        return page_of(
            library, "which", targets=targets, names=names, key=self.uploads.hold(sent), games=_games()
        )

    def refused(self, request: Request, error: LedgerError) -> Response:
        return _front(library_of(request), fault=plain_lines(error), cut_short=isinstance(error, CutShort))


def judges_route(path: str, handle: Handler, method: str) -> Route:
    async def guarded(request: Request) -> Response:
        if not library_of(request).can_add:
            raise HTTPException(403, "That page is for Judges. The server's owner can invite you as one.")
        return await handle(request)

    return Route(path, guarded, methods=[method])


def library_of(request: Request) -> Library:
    library: Library = request.scope["library"]()
    return library


def telling(request: Request, done: str, warning: str = "") -> Response:
    """By way of a redirect, so that loading the page again does not send the form again."""
    answer = RedirectResponse("./", 303)
    for name, text in ((DONE, done), (WARNING, warning)):
        if text:
            _set_message(request, answer, name, text)
    return answer


def _set_message(request: Request, answer: Response, name: str, text: str) -> None:
    # With no path, it is the home page's own folder, also behind a proxy.
    secure, value = request.scope["start"].startswith("https:"), quote(text[:LONGEST_MESSAGE], safe="")
    answer.set_cookie(name, value, 60 if text else 0, path=None, secure=secure, httponly=True)


def _after(request: Request, library: Library, outcome: Listed | str, upload: str = "") -> Response:
    """A campaign that has just been made is shown, or the `upload` that is meant for it.

    If it lacks a backup, that is made meanwhile.
    """
    if isinstance(outcome, str):
        return telling(request, outcome)
    if outcome.trouble:
        back_up_meanwhile(outcome.location, 0)
    if (address := library.address(outcome)) and upload:
        address += f"import?upload={quote(upload)}"
    return RedirectResponse(address or "./", 303)


def _bring_in_whole(request: Request, library: Library, sent: Sent) -> Response:
    """The address may name a `file` that the upload is meant to replace, or say that a journal was `edited`."""
    asked = request.query_params
    old = managing.chosen(library, asked) if "file" in asked else None
    # Until it has replaced the other it is put away, so that cancelling leaves no twin on the list.
    new, ending = library.bring_in(*sent, "edited" in asked, away=old is not None)
    if old and not (ending and ending.warning):
        return RedirectResponse(f"comparison?{urlencode({'file': old.key, 'copy': new.key})}", 303)
    if not old and any(other.id == new.id and other.key != new.key for other in library.campaigns()):
        return telling(request, f"{new.name} is added.", TWIN)
    if ending:
        place = library.named(new) + (", under Put away" if old else "")
        return telling(request, worded(ending.restored_to(place)), ending.warning)
    return _after(request, library, new)


def _with_addresses(library: Library) -> list[tuple[Listed, str]]:
    return [(listed, library.address(listed)) for listed in library.campaigns()]


def _front(library: Library, fault: list[str] | None = None, **told: object) -> Response:
    campaigns, away = _with_addresses(library), library.put_away()
    present = [*(listed for listed, _ in campaigns), *away]
    answer = page_of(
        library,
        "front",
        campaigns=campaigns,
        away=away,
        games=_games(),
        titles={name: game_of(name).title for name in system_names()},
        most_heroes=MOST_HEROES,
        most_waiting=MOST_WAITING,
        fault=fault,
        told=told,
        front=library.front(present),
        heirs=library.heirs(present),
    )
    answer.status_code = 422 if fault else 200
    return answer


@cache
def _games() -> list[tuple[str, str]]:
    """The value and label of each choice for a new campaign."""
    return [
        (f"{name}/{preset}", game_in_words(name, preset))
        for name in system_names()
        for preset in _presets(name)
    ]


def _presets(name: str) -> list[str]:
    system = load_system(name)
    return sorted(system.presets, key=lambda preset: preset != system.preset)
