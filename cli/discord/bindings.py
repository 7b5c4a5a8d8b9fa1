"""Which channel a campaign plays in, who is who there, and how far the channel has been told."""

from collections.abc import Mapping
from threading import RLock
from typing import Any

from pydantic import BaseModel

from cli.application.files.channels import BINDING
from cli.application.files.records import Records
from ledger.errors import Unavailable

# How many posts can be edited or deleted when their entries change.
POSTS_REMEMBERED = 300


class Telling(BaseModel, frozen=True):
    """What a post tells: the entries `after` one and up to a `seal`, in words with this fingerprint."""

    after: int
    seal: str
    words: str
    # Of a report: its verb and values, and which of its messages this is.
    report: str = ""
    values: dict[str, Any] = {}
    part: int = 0
    # Of a whisper: the hero whose player it went to.
    hero: str = ""
    # The thread or the direct messages that hold it, if it is not in the game's channel.
    channel: int = 0


class Missed(BaseModel, frozen=True):
    """A direct message that a hero's player would not take: an entry, or else something for them to decide."""

    hero: str
    seal: str
    is_decision: bool = False
    # Whether the Judge has been told.
    reported: bool = False


class Sending(BaseModel, frozen=True):
    """A post that Discord may or may not have taken. `seal` is that of the last entry that it tells."""

    seal: str
    channel: int
    text: str
    direct: bool
    telling: Telling | None = None
    name: str = ""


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
    # The same for direct messages and recaps. An entry can have several, so those sent since are kept by name.
    told_directly: str = ""
    sent: tuple[str, ...] = ()
    missed: tuple[Missed, ...] = ()
    sending: Sending | None = None
    # The latest posts of entries, by their messages, the oldest first.
    posted: dict[int, Telling] = {}
    summary: int = 0
    # The bot that made those messages, which no other may edit or delete.
    bot: int = 0
    # The messages that offer what is waiting to be decided, by a digest of what they offer.
    prompts: dict[str, int] = {}

    def has_seated(self, member: int) -> bool:
        return member == self.judge or member in self.heroes

    def plays(self, member: int, hero: str) -> bool:
        """As far as can be told without the campaign."""
        return self.heroes.get(member, "").startswith(f"{hero}/")

    def owed_to(self, member: int) -> list[Missed]:
        """What their hero's player has missed, and for the Judge what they have not been told was missed."""
        is_judge = member == self.judge
        return [it for it in self.missed if self.plays(member, it.hero) or (is_judge and not it.reported)]


class Bindings:
    """`now` can be read on the event loop. The methods wait for a store, so they belong in a thread.

    A change holds only if nobody else has made one, and each post is recorded before it is sent.
    So a bot that has lost the lead, or whose channel was released, finds that out before it posts.
    """

    def __init__(self, records: Records) -> None:
        self.now = Binding()
        self._records = records
        self._stored: bytes | None = None
        self._lock = RLock()

    def reread(self) -> None:
        """Takes up what others have changed."""
        with self._lock:
            if (stored := self._records.get(BINDING)) != self._stored:
                self.now = Binding.model_validate_json(stored) if stored else Binding()
                self._stored = stored

    def change(self, **fields: Any) -> None:
        with self._lock:
            binding = self.now.model_copy(update=fields)
            if fields and not binding.channel:
                raise Unavailable("The channel was released.")
            stored = binding.model_dump_json().encode()
            if not self._records.swap(BINDING, "", self._stored, stored):
                self.reread()
                raise Unavailable("The channel's records were changed meanwhile.", "Try again.")
            self.now, self._stored = binding, stored

    def move(self, guild: int, channel: int, judge: int, place: str, seal: str) -> None:
        """Members keep their heroes if the game stays on their server."""
        with self._lock:
            if channel == self.now.channel:
                self.change(judge=judge, place=place)
            else:
                heroes = self.now.heroes if guild == self.now.guild else {}
                fresh = Binding(guild=guild, channel=channel, judge=judge, place=place, heroes=heroes)
                self.change(**dict(fresh, told=seal, told_directly=seal, missed=self.now.missed))

    def remember(self, posts: Mapping[int, Telling], **fields: Any) -> None:
        """By their messages. Other fields are changed in the same write."""
        with self._lock:
            posted = [*self.now.posted.items(), *posts.items()]
            self.change(posted=dict(posted[-POSTS_REMEMBERED:]), **fields)

    def miss(self, missed: Missed, name: str) -> None:
        """The post of this name is not tried again."""
        with self._lock:
            self.change(missed=(*self.now.missed, missed), sent=(*self.now.sent, name), sending=None)

    def hand_over(self, missed: Missed, member: int) -> None:
        """The member has now had it, if they are its player, or else word of it."""
        left = [] if self.now.plays(member, missed.hero) else [missed.model_copy(update={"reported": True})]
        with self._lock:
            kept = (kept for it in self.now.missed for kept in (left if it == missed else [it]))
            self.change(missed=tuple(kept))

    def give(self, holder: str, member: int | None) -> None:
        """A hero has one member, and a member one hero."""
        with self._lock:
            heroes = {other: held for other, held in self.now.heroes.items() if held != holder}
            if member:
                heroes[member] = holder
            self.change(heroes=heroes)
