"""What every campaign knows at one point in its log. A game system adds its sheets in a subclass."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

from ledger.advice import Named

CHARACTER = "character"


@dataclass(slots=True)
class Listing:
    """A named thing: a character, or whatever else a system names, such as a pool."""

    name: str
    sort: str = CHARACTER
    npc: bool = False
    player: str = ""
    minion: bool = False
    group: str = ""
    retired: bool = False
    absent: bool = False

    def as_json(self) -> dict[str, Any]:
        """The keys that begin every character's sheet."""
        return {
            "name": self.name,
            "npc": self.npc,
            "player": self.player,
            "retired": self.retired,
            "absent": self.absent,
        }


@dataclass(slots=True)
class Session:
    number: int
    title: str
    date: str
    open: bool = True


@dataclass(slots=True)
class State:
    """Nothing here may grow with the number of entries, or loading would slow with the years."""

    name: str = ""
    seed: int | None = None
    # Replaced, never changed in place, so that tables derived from it can be kept.
    rules: dict[str, Any] = field(default_factory=dict)
    clock: int = 0
    session: Session | None = None
    roster: dict[str, Listing] = field(default_factory=dict)
    ids: dict[str, str] = field(default_factory=dict)
    books: dict[str, int] = field(default_factory=dict)
    owed: dict[str, int] = field(default_factory=dict)
    marks: dict[str, int] = field(default_factory=dict)
    # By entry number, where `hide` or `reveal` overrides the entry's own flag.
    secrecy: dict[int, bool] = field(default_factory=dict)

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

    def name_of(self, who: str) -> str:
        return self.roster[who].name

    def named(self, who: str) -> Named:
        return Named(who, self.roster[who].name)

    @property
    def open_session(self) -> int | None:
        return self.session.number if self.session and self.session.open else None


S = TypeVar("S", bound=State)
