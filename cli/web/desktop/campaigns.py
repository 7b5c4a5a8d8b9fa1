"""Several campaigns behind one address. A link's token says which is meant."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from threading import Lock

from starlette.types import ASGIApp, Receive, Scope, Send

from cli.application.files.access import links_file
from cli.web.server.app import Web
from cli.web.server.guard import Guard, token_of
from cli.web.server.links import Keyring


class Campaigns:
    """`make` gives the pages of a campaign, from its location and links."""

    def __init__(self, make: Callable[[str, Keyring], Web]) -> None:
        self._make = make
        self._webs: dict[Path, Web] = {}
        # Where each token led last. That campaign's keyring still has the last word.
        self._led_to: dict[str, Web] = {}
        self._lock = Lock()
        # It refuses everything, as a campaign's own guard would.
        self._unknown_link: ASGIApp = Guard(self, lambda token: None)

    def web_of(self, path: Path, campaign_id: str) -> Web:
        with self._lock:
            if path not in self._webs:
                keyring = Keyring(links_of(campaign_id, path))
                web = self._make(str(path), keyring)
                web.pool.on_loan = lambda found: keyring.move_to(links_of(found, Path(web.pool.location)))
                self._webs = {**self._webs, path: web}  # Requests read it without the lock.
            return self._webs[path]

    def served(self) -> list[Web]:
        return [*self._webs.values()]

    def resting(self, path: Path) -> AbstractContextManager[None]:
        """Meanwhile no page has the file open."""
        return web.pool.resting() if (web := self._webs.get(path)) else nullcontext()

    def follow(self, campaign_id: str, source: Path, target: Path) -> None:
        """A resting campaign's file has been moved. Its links, and the pages that are open, go on working."""
        with self._lock:
            links = carry_links(campaign_id, source, target)
            if web := self._webs.get(source):
                web.pool.location, web.keyring.path = str(target), links
                self._webs = {**self._without(source), target: web}

    def withdraw(self, path: Path) -> None:
        """Its links lead nowhere, and the pages that are open say so."""
        with self._lock:
            if web := self._webs.get(path):
                web.withdrawn = True
                self._webs = self._without(path)

    def _without(self, path: Path) -> dict[Path, Web]:
        return {other: web for other, web in self._webs.items() if other != path}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        web = self._web_for(token_of(scope))
        await (web.app if web else self._unknown_link)(scope, receive, send)

    def _web_for(self, token: str) -> Web | None:
        web = self._led_to.pop(token, None)
        if not web or web.withdrawn or not web.keyring.holder(token):
            web = next((web for web in self._webs.values() if web.keyring.holder(token)), None)
        if web:
            self._led_to[token] = web
        return web

    def close(self) -> None:
        for web in self._webs.values():
            web.pool.close()


def carry_links(campaign_id: str, source: Path, target: Path) -> Path:
    """With the switches and marks that are kept beside them. Returns their new file."""
    before, links = links_of(campaign_id, source), links_of(campaign_id, target)
    for file in before.parent.glob(f"{before.stem}.*"):
        with suppress(OSError):
            file.replace(links.with_suffix(file.suffix))
    return links


def links_of(campaign_id: str, path: Path) -> Path:
    # A restored backup has its original's id, and a link must never lead to the wrong one of the two.
    return links_file(f"{campaign_id} {path.as_uri()}")
