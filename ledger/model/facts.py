"""Values that are simply stated, such as a setting or a power's rank. A merge compares two copies by them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar, Generic

from ledger.event import Event
from ledger.model.state import S
from ledger.names import key


class Fact:
    """Such as `Fact("armor")`, `Fact("power", "Flight")` or its part `Fact("power", "Flight", "cost")`."""

    def __init__(self, sort: str, name: str = "", part: str = "") -> None:
        self.sort, self.name, self.part = sort, name, part
        # Two copies may have typed one name in different cases.
        self.folded = (sort, key(name), key(part))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fact) and self.folded == other.folded

    def __hash__(self) -> int:
        return hash(self.folded)

    @property
    def whole(self) -> "Fact":
        """The fact that says whether its item is on the sheet at all."""
        return Fact(self.sort, self.name)

    def __str__(self) -> str:
        return " ".join(filter(None, (self.sort, self.name, self.part and f"({self.part})")))


# What is not there has no key, or the value None.
Facts = Mapping[Fact, Any]
# A command as its verb and its fields.
Fields = dict[str, Any]


def items_in(facts: Iterable[Fact], sort: str) -> list[Fact]:
    """The whole items of one sort that these facts belong to."""
    return list(dict.fromkeys(fact.whole for fact in facts if fact.sort == sort))


class SheetFacts(Generic[S]):
    """A game's sheet as facts: all that its edits can change, and how to state each again."""

    # The game's own verbs that state facts, beside `character add` and `character edit`. The others are play.
    verbs: ClassVar[tuple[str, ...]] = ()
    # The play that pays for a fact.
    purchases: ClassVar[tuple[str, ...]] = ("advance",)
    # Running figures, such as a balance. Their value is what edits have added up to, apart from play.
    amounts: ClassVar[tuple[Fact, ...]] = ()

    def read(self, state: S, who: str) -> Facts:
        return {}

    def figures(self, state: S, who: str) -> Mapping[Fact, int]:
        """What the sheet shows for each amount, and for any other fact whose figure something else moves too."""
        return {}

    def added(self, event: Event, who: str) -> Iterable[tuple[Fact, int]]:
        """What an event of an edit adds to the `amounts`."""
        return ()

    def edits(self, state: S, who: str, wanted: Facts) -> Iterator[Fields]:
        """The commands that give these facts these values, and leave all others. An amount is to be added."""
        yield from ()

    def in_words(self, state: S, who: str, fact: Fact, value: Any) -> str:
        """A value that reads better than it is spelled. Otherwise it is empty."""
        return ""
