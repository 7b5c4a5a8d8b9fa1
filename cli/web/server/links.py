"""Who holds which link. The tokens are kept in the user's own folder, apart from the campaign."""

import json
import re
import secrets
from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import Protocol

from cli.application.files.access import hero_of, holder_of, save_privately
from cli.application.files.switches import Switches
from ledger.errors import Refusal
from projections.view import View

# Any other holder is a character's id, with the hash of the entry that created the character.
JUDGE, PLAYERS = "judge", "players"
_TOKEN = re.compile(r"[0-9a-f]{32}")


def holders(view: View) -> dict[str, str]:
    """Every holder with its label, in the order that the links are printed."""
    found = {JUDGE: "Judge", PLAYERS: "Players (read only)"}
    for who in view.player_characters():
        listing = view.state.roster[who]
        found[holder_of(view, who)] = listing.name + (f" ({listing.player})" if listing.player else "")
    return found


def view_for(view: View, holder: str) -> View:
    """The players' view, with what only a link's own hero knows. Any other holder's is left as it is."""
    hero = hero_of(view, holder)
    return View(view.history, True, hero=hero) if hero else view


class Positions(Protocol):
    """Switches by name. A position is empty for off."""

    def get(self, name: str) -> str: ...

    def set(self, name: str, position: str) -> None: ...


class Keys(Protocol):
    """What a campaign's pages need to know of the addresses that lead to them."""

    @property
    def switches(self) -> Positions: ...

    def token(self, holder: str) -> str:
        """The first part of the holder's addresses."""

    def reread(self) -> object:
        """Catches up with what other processes have changed."""


class Keyring:
    """It follows its file, so a link that another process replaces stops working here too."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.unsaved = ""
        self._tokens: dict[str, str] = {}
        self._stamp: tuple[int, int] | None = None
        self._lock = RLock()
        # The Judge's token from before the campaign was replaced.
        self._first_judge = ""

    def move_to(self, path: Path) -> None:
        """Take up another campaign's links. The Judge's lasts, so that the new ones can be handed out."""
        with self._lock:
            if path != self.path:
                self._first_judge = self._first_judge or self.reread().get(JUDGE, "")
                self.path, self._tokens, self._stamp = path, {}, None
                self.reread()

    @property
    def switches(self) -> Switches:
        """What the links allow. They are kept with the links, so they belong to the same campaign."""
        return Switches(self.path.with_suffix(".switches"))

    def holder(self, token: str) -> str | None:
        self.reread()
        return self.last_known_holder(token)

    def last_known_holder(self, token: str) -> str | None:
        """Without a look at the file."""
        given = token.encode(errors="replace")
        known = [*self._tokens.items()]
        if self._first_judge:
            known.append((JUDGE, self._first_judge))
        return next((holder for holder, held in known if secrets.compare_digest(held.encode(), given)), None)

    def token(self, holder: str) -> str:
        with self._lock:
            if holder not in self.reread():
                self._save({**self._tokens, holder: secrets.token_hex(16)})
            return self._tokens[holder]

    def replace(self, holder: str | None = None) -> None:
        """Forget one holder's token, or all of them. New ones are made when they are asked for."""
        with self._lock:
            before = self.reread()
            self._save({name: token for name, token in before.items() if holder not in (None, name)})
            if self.unsaved and self._stamp:
                self._tokens = before
                raise Refusal(f"{self.unsaved}, so the old link still works. Mend that and try again.")
            if holder in (None, JUDGE):
                self._first_judge = ""

    def reread(self) -> dict[str, str]:
        with self._lock, suppress(OSError, ValueError, AttributeError, RecursionError):
            found = self.path.stat()
            if (stamp := (found.st_ino, found.st_mtime_ns)) != self._stamp:
                self._stamp = stamp
                stored = json.loads(self.path.read_bytes()).items()
                self._tokens = {
                    name: it for name, it in stored if isinstance(it, str) and _TOKEN.fullmatch(it)
                }
        return self._tokens

    def _save(self, tokens: dict[str, str]) -> None:
        self._tokens, self.unsaved = tokens, ""
        try:
            save_privately(self.path, tokens)
        except OSError as error:
            self.unsaved = f"The links cannot be kept in {self.path.parent} ({error.strerror})"
