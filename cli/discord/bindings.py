"""Which channel a campaign plays in, who is who there, and how far the channel has been told."""

import secrets
from pathlib import Path
from threading import RLock
from typing import Any

from pydantic import BaseModel, ValidationError

from cli.application.files.access import save_privately
from ledger.errors import Refusal, Unavailable

# How many posts can be edited or deleted when their entries change.
POSTS_REMEMBERED = 300


class Telling(BaseModel, frozen=True):
    """What a post in the channel tells: the entries `after` one and up to a `seal`, in words with this fingerprint."""

    after: int
    seal: str
    words: str


class Sending(BaseModel, frozen=True):
    """A post that Discord may or may not have taken. `seal` is that of the last entry that it tells."""

    seal: str
    channel: int
    text: str
    direct: bool
    telling: Telling | None = None


class Binding(BaseModel, frozen=True):
    """Channels, members and messages go by Discord's ids. Until a channel is claimed they are 0."""

    guild: int = 0
    channel: int = 0
    judge: int = 0
    # Each member's hero, as `holder_of` names them.
    heroes: dict[int, str] = {}
    # The seal of the last entry that the channel has been told.
    told: str = ""
    # The same for direct messages, which go out apart from the channel's posts.
    told_directly: str = ""
    sending: Sending | None = None
    # The latest posts of entries, by their messages, the oldest first.
    posted: dict[int, Telling] = {}
    summary: int = 0
    # The messages that offer what is waiting to be decided, by a digest of what they offer.
    prompts: dict[str, int] = {}

    def has_seated(self, member: int) -> bool:
        return member == self.judge or member in self.heroes


class Bindings:
    """`now` can be read on the event loop. `change` writes the file, so it belongs in a thread."""

    def __init__(self, path: Path, new_code: bool = False) -> None:
        self.path = path
        self.now = _read(path, new_code)
        # It claims a channel once, and is never stored.
        self.code = secrets.token_bytes(6).hex("-", 2).upper() if new_code or not self.now.channel else ""
        self._lock = RLock()
        self.change()  # A folder that cannot be written is found out now, and not in mid-game.

    def change(self, **fields: Any) -> None:
        with self._lock:
            binding = self.now.model_copy(update=fields)
            save(self.path, binding.model_dump(mode="json"))
            self.now = binding

    def accepts(self, code: str) -> bool:
        typed = "".join(filter(str.isalnum, code)).upper().encode(errors="replace")
        return bool(self.code) and secrets.compare_digest(typed, self.code.replace("-", "").encode())

    def claim(self, code: str, guild: int, channel: int, judge: int, seal: str) -> bool:
        """False if the code is wrong or used. Members keep their heroes if the game stays on their server."""
        with self._lock:
            if not self.accepts(code):
                return False
            if channel == self.now.channel:
                self.change(judge=judge)
            else:
                heroes = self.now.heroes if guild == self.now.guild else {}
                fresh = Binding(guild=guild, channel=channel, judge=judge, heroes=heroes)
                self.change(**dict(fresh, told=seal, told_directly=seal))
            self.code = ""
            return True

    def give(self, holder: str, member: int | None) -> None:
        """A hero has one member, and a member one hero."""
        with self._lock:
            heroes = {other: held for other, held in self.now.heroes.items() if held != holder}
            if member:
                heroes[member] = holder
            self.change(heroes=heroes)


def save(path: Path, data: object) -> None:
    try:
        save_privately(path, data)
    except OSError as error:
        raise Unavailable(
            f"The bot's records cannot be kept in {path.parent} ({error.strerror}).",
            "Make that folder writable, or name another in XDG_STATE_HOME.",
        ) from None


def _read(path: Path, may_start_afresh: bool) -> Binding:
    try:
        return Binding.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return Binding()
    except (OSError, ValidationError):
        if may_start_afresh:
            return Binding()
        raise Refusal(
            f"{path} cannot be read, so the bot does not know its channel.",
            "Add --new-code, and claim the channel again. The campaign is not affected.",
        ) from None
