"""What every campaign knows at one point in its log. A game system adds its sheets in a subclass."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypedDict, TypeVar

from msgspec import Struct

from ledger.advice import TO_FILL, Advice, Named, advise, suggest
from ledger.errors import Refusal
from ledger.event import Event
from ledger.model.archive import Archivable, loaded
from ledger.model.story import Career, Draft, Thread
from ledger.spans import say

CHARACTER = "character"
# Someone, somewhere or some organisation that is in the story and has no stats.
PERSON = "person"
# The index term of the entries that add one.
PEOPLE = "people"


def debtor(who: str, counter: str) -> str:
    return f"{who}:{counter}" if counter else who


class ListingJson(TypedDict):
    """The keys that begin every character's sheet."""

    name: str
    npc: bool
    player: str
    retired: bool
    absent: bool
    whereabouts: str


class Listing(Struct):
    """A named thing: a character, or whatever else a system names, such as a pool."""

    name: str
    sort: str = CHARACTER
    npc: bool = False
    player: str = ""
    minion: bool = False
    group: str = ""
    retired: bool = False
    absent: bool = False
    # For the retired: the game time at which their timers stand.
    stopped_at: int = 0
    # Whether it has had another name. Only then is the log asked which of its names players know.
    renamed: bool = False
    # Likewise whether it began as a person, and each of these is None until it is first set.
    late_stats: bool = False
    whereabouts: str | None = None
    about: str | None = None

    @property
    def is_offstage(self) -> bool:
        """Whether no rule goes through it, so that it may lie in the archive."""
        return self.retired or self.sort == PERSON

    def as_json(self) -> ListingJson:
        return {
            "name": self.name,
            "npc": self.npc,
            "player": self.player,
            "retired": self.retired,
            "absent": self.absent,
            "whereabouts": self.whereabouts or "",
        }


class Session(Struct):
    number: int
    title: str
    date: str
    open: bool = True
    # Who is absent from it, while it is interrupted.
    absent: tuple[str, ...] = ()
    # What each account held when it was interrupted.
    held: dict[str, int] = {}


@dataclass(slots=True, repr=False)
class State:
    """Nothing here may grow with the number of entries, or loading would slow with the years.

    Looking up one character is cheap. Going through a whole `Archivable` table reads everyone who ever retired,
    so a rule goes through `in_play` or `in_time` instead.
    """

    # The field of `character edit` that asks for a first sheet.
    first_stats: ClassVar[str] = "traits"

    name: str = ""
    seed: int | None = None
    # Replaced, never changed in place, so that tables derived from it can be kept.
    rules: dict[str, Any] = field(default_factory=dict)
    clock: int = 0
    # The latest game time that passed for the retired too.
    retired_clock: int = 0
    # The session that was recorded last, which a forgotten one may make other than the highest.
    session: Session | None = None
    # The latest session, while an earlier evening is being recorded late.
    interrupted: Session | None = None
    # The session numbers in use, as runs from a first to a last, in order.
    played: list[tuple[int, int]] = field(default_factory=list)
    # By session, where `session edit` overrides the day that its entries hold.
    redated: dict[int, str] = field(default_factory=dict)
    # Each entry that made two sessions change numbers, with those numbers. Earlier entries hold the old ones.
    swaps: list[tuple[int, int, int]] = field(default_factory=list)
    # By such an entry, the runs of entries that keep their numbers all the same: the rows of an old log.
    spared: dict[int, list[tuple[int, int]]] = field(default_factory=dict)
    # By day, the sessions that were played before the campaign was kept here. An old log may give only the day.
    dated: dict[str, int] = field(default_factory=dict)
    roster: Archivable[Listing] = field(default_factory=dict)
    ids: Archivable[str] = field(default_factory=dict)
    books: Archivable[int] = field(default_factory=dict)
    # By `debtor`.
    owed: dict[str, int] = field(default_factory=dict)
    marks: dict[str, int] = field(default_factory=dict)
    # By entry number, where `hide` or `reveal` overrides the entry's own flag.
    secrecy: dict[int, bool] = field(default_factory=dict)
    # By entry number, the heroes to whose players it has been revealed in a whisper since.
    told: dict[int, tuple[str, ...]] = field(default_factory=dict)
    # By entry number, the later entries that reword it.
    reworded: dict[int, tuple[int, ...]] = field(default_factory=dict)
    # By the entry that began each: the open threads, and the hero of each waiting request.
    threads: dict[int, Thread] = field(default_factory=dict)
    requests: dict[int, str] = field(default_factory=dict)
    # The same of each request whose answer its player has not dismissed yet.
    answered: dict[int, str] = field(default_factory=dict)
    # The latest drafts that wait, oldest first. Any others, up to entry `shelved`, are only in the log.
    drafts: list[Draft] = field(default_factory=list)
    shelved: int = 0
    # For everyone who has been a player character.
    careers: dict[str, Career] = field(default_factory=dict)

    def number(self, setting: str) -> int:
        value: int = self.rules[setting]
        return value

    def word(self, setting: str) -> str:
        value: str = self.rules[setting]
        return value

    def words(self, setting: str) -> list[str]:
        value: list[str] = self.rules[setting]
        return value

    def family(self, prefix: str) -> list[str]:
        """The names under a table of settings: `crimes` gives `robbery` for `crimes.robbery.worth`."""
        return list(dict.fromkeys(key.split(".")[1] for key in self.rules if key.startswith(prefix + ".")))

    def balance(self, who: str, account: str) -> int:
        return self.books.get(f"{who}:{account}", 0)

    def debt(self, who: str, counter: str = "") -> int:
        """What a correction left owing, of a counter or else of the game's own unit."""
        return self.owed.get(debtor(who, counter), 0)

    def current(self) -> dict[str, Listing]:
        """The roster without the retired and those without stats, in the order added."""
        return {who: listing for who, listing in loaded(self.roster).items() if not listing.is_offstage}

    def is_person(self, who: str) -> bool:
        return (listing := self.roster.get(who)) is not None and listing.sort == PERSON

    def has_sheet(self, who: str) -> bool:
        return (listing := self.roster.get(who)) is not None and listing.sort != PERSON

    def check_has_stats(self, who: str, field: str = "") -> None:
        if self.is_person(who):
            raise self.refusal(
                who, "has no stats.", self.giving_stats(who, "Write a sheet first"), field=field
            )

    def giving_stats(self, who: str, text: str) -> Advice:
        edit = suggest("character edit", name=self.named(who), **{self.first_stats: TO_FILL})
        return advise(text, edit.labelled("Give them stats"))

    def in_play(self) -> list[str]:
        """The characters who have not retired, in the order added. The absent and the dead are among them."""
        return [who for who, listing in self.current().items() if listing.sort == CHARACTER]

    @property
    def retired_in_time(self) -> bool:
        return self.rules.get("clock.retired", True) is True

    def in_time(self) -> list[str]:
        """The characters for whom turns, rounds and scenes pass: those in play, and by an older rule everyone."""
        if not self.retired_in_time:
            return self.in_play()
        return [who for who, listing in self.roster.items() if listing.sort == CHARACTER]

    def time_away(self, who: str) -> int:
        """The seconds by which a retired character's timers are behind the clock."""
        listing = self.roster.get(who)
        if not (listing and listing.retired) or listing.sort == PERSON:
            return 0
        return self.clock - max(listing.stopped_at, self.retired_clock)

    def clock_of(self, who: str) -> int:
        """The game time against which the timers on a sheet are read."""
        return self.clock - self.time_away(who)

    def absorb(self, event: Event) -> None:
        """Apply an event, and note who took part in it. Whatever folds events does it by this."""
        event.apply(self)
        if event.in_scene:
            self.note_actors(event.actors())

    def note_actors(self, actors: Iterable[str]) -> None:
        """These have acted or been acted on. A game that keeps track of that overrides it."""

    def postpone(self, who: str, seconds: int) -> None:
        """Move every game time on a sheet later. A game whose sheets hold such times overrides it."""

    def name_of(self, who: str) -> str:
        return self.roster[who].name

    def named(self, who: str) -> Named:
        return Named(who, self.roster[who].name)

    def refusal(self, who: str, predicate: str, *advice: Advice | str, field: str = "") -> Refusal:
        """A refusal about someone, whose name begins its cause: `refusal(who, "has retired.")`."""
        return Refusal(say(self.name_of(who), " ", predicate), *advice, field=field)

    def has_played(self, number: int) -> bool:
        return any(first <= number <= last for first, last in self.played)

    def session_now(self, number: int, entry: int, spared: bool = True) -> int:
        """The number that a session has now, given the one that it had at an entry."""
        for swapped_in, one, other in self.swaps:
            if (
                swapped_in > entry
                and number in (one, other)
                and not (spared and self.spares(swapped_in, entry))
            ):
                number = one + other - number
        return number

    def spares(self, swap: int, entry: int) -> bool:
        return any(first <= entry <= last for first, last in self.spared.get(swap, ()))

    @property
    def is_interrupted(self) -> bool:
        """Whether play goes on in another session once the open one ends."""
        return bool(self.interrupted and self.interrupted.open)

    @property
    def next_session(self) -> int:
        return self.played[-1][1] + 1 if self.played else 1

    @property
    def open_session(self) -> int | None:
        return self.session.number if self.session and self.session.open else None


S = TypeVar("S", bound=State)
