"""Which channel a campaign plays in, who is who there, and how far the channel has been told."""

from abc import ABC, abstractmethod
from pathlib import Path
from threading import RLock
from typing import Any

from pydantic import BaseModel, ValidationError

from cli.application.files.access import save_privately
from cli.application.files.channels import BINDING
from cli.application.files.records import Records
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
    # For a campaign's page: the channel and its Judge in words, and what keeps the bot from posting.
    place: str = ""
    trouble: str = ""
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


class Bindings(ABC):
    """`now` can be read on the event loop. The methods wait for a store, so they belong in a thread."""

    def __init__(self, now: Binding) -> None:
        self.now = now
        self._lock = RLock()

    @abstractmethod
    def reread(self) -> None:
        """Takes up what others have changed."""

    @abstractmethod
    def _save(self, binding: Binding) -> None: ...

    def change(self, **fields: Any) -> None:
        with self._lock:
            binding = self.now.model_copy(update=fields)
            self._save(binding)
            self.now = binding

    def move(self, guild: int, channel: int, judge: int, place: str, seal: str) -> None:
        """Members keep their heroes if the game stays on their server."""
        with self._lock:
            if channel == self.now.channel:
                self.change(judge=judge, place=place)
            else:
                heroes = self.now.heroes if guild == self.now.guild else {}
                fresh = Binding(guild=guild, channel=channel, judge=judge, place=place, heroes=heroes)
                self.change(**dict(fresh, told=seal, told_directly=seal))

    def give(self, holder: str, member: int | None) -> None:
        """A hero has one member, and a member one hero."""
        with self._lock:
            heroes = {other: held for other, held in self.now.heroes.items() if held != holder}
            if member:
                heroes[member] = holder
            self.change(heroes=heroes)


class FiledBindings(Bindings):
    def __init__(self, path: Path, may_start_afresh: bool) -> None:
        super().__init__(_read(path, may_start_afresh))
        self._path = path
        self.change()  # A folder that cannot be written is found out now, and not in mid-game.

    def reread(self) -> None:
        """Only this bot writes the file."""

    def _save(self, binding: Binding) -> None:
        save(self._path, binding.model_dump(mode="json"))


class RecordedBindings(Bindings):
    """A change holds only if nobody else has made one, and each post is recorded before it is sent.

    So a bot that has lost the lead, or whose channel was released, finds that out before it posts.
    """

    def __init__(self, records: Records) -> None:
        super().__init__(Binding())
        self._records = records
        self._stored: bytes | None = None

    def reread(self) -> None:
        with self._lock:
            if (stored := self._records.get(BINDING)) != self._stored:
                self.now = Binding.model_validate_json(stored) if stored else Binding()
                self._stored = stored

    def change(self, **fields: Any) -> None:
        with self._lock:
            if fields and not fields.get("channel", self.now.channel):
                raise Unavailable("The channel was released.")
            super().change(**fields)

    def _save(self, binding: Binding) -> None:
        stored = binding.model_dump_json().encode()
        if not self._records.swap(BINDING, "", self._stored, stored):
            self.reread()
            raise Unavailable("The channel's records were changed meanwhile.", "Try again.")
        self._stored = stored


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
