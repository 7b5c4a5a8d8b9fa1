"""The base of every stored fact."""

from collections.abc import Callable, Container, Iterable
from functools import cache
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from ledger.features import ACTS, Feature
from ledger.names import Names, listed

Hidden = Callable[[str], bool]


class Frozen(BaseModel):
    # A one-shot command is nearly all imports, so a validator is built only when it is first used.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Event(Frozen):
    """Something that happened. Fields at their defaults are not stored, so defaults are part of the format."""

    kind: ClassVar[str]
    # The fields that hold the ids of those whom it involves. Each holds one, a tuple of them, or none.
    parties: ClassVar[tuple[str, ...]] = ()
    # If players learn of it even when it is secret, the texts that are left blank for them.
    withheld: ClassVar[tuple[str, ...] | None] = None
    # Its line, with fields in braces. It is empty where another event of its entry says it all.
    told: ClassVar[str] = ""
    # How its last line is colored: good, bad or warn.
    tone: ClassVar[str] = ""
    # True for what anyone at the table would notice, even of an NPC.
    plain_sight: ClassVar[bool] = False
    # True if those whom it involves act or are acted on. That is what it takes to be seen, or to have fought.
    in_scene: ClassVar[bool] = False
    # True for what its entry is about, although the end of something earlier may be told first.
    leads: ClassVar[bool] = False
    # True for what only records how one character's amount was reached, for `Lens.explanations`.
    explains: ClassVar[bool] = False
    # True for what only keeps track of drafts. Players never see it, and JSON lists it apart.
    drafting: ClassVar[bool] = False
    # The fields that name features on the sheet of `who`, by what it does with them. Each holds a name, several
    # or none. Its name is their kind, unless it says otherwise, as in "gear as trait".
    writing: ClassVar[tuple[str, ...]] = ()
    using: ClassVar[tuple[str, ...]] = ()
    touching: ClassVar[tuple[str, ...]] = ()
    dropping: ClassVar[tuple[str, ...]] = ()

    secret: bool = False

    def apply(self, state: Any) -> None:
        """Change the state. It never rolls or consults a price, so mending a rule cannot alter history."""

    def tell(self, names: Names) -> str | list[str]:
        """The event in a line or a few. Override it where `told` will not do.

        A line is plain text, or made with `say` if it holds something that a medium draws in its own way.
        """
        values = vars(self).copy()
        for field in self.parties:
            held = values[field]
            values[field] = names[held] if isinstance(held, str) else listed(names[who] for who in held)
        return self.told.format_map(values)

    def toned(self) -> str:
        """Override it where the tone depends on the fields. It may also be a result's color."""
        return self.tone

    def involves(self) -> tuple[str, ...]:
        ids: tuple[str, ...] = ()
        for field in self.parties:
            if held := getattr(self, field):
                ids += (held,) if isinstance(held, str) else held
        return ids

    def actors(self) -> tuple[str, ...]:
        """Those who act or are acted on."""
        return self.involves() if self.in_scene else ()

    def tags(self) -> Iterable[str]:
        """The index terms under which reports look for this event's entry."""
        return (f"kind:{self.kind}", *map(scene_tag, self.actors()))

    def secret_tags(self) -> Iterable[str]:
        """Further terms, for an entry that is written as a secret."""
        return ()

    def features(self) -> list[Feature]:
        """Those that it names, on the sheet of the first whom it involves."""
        found = []
        for act, field, kind in _naming(type(self)):
            if held := getattr(self, field):
                found += [Feature(act, kind, name) for name in ((held,) if isinstance(held, str) else held)]
        return found

    def holds(self) -> dict[str, bool]:
        """Whom it leaves with a decision that holds up play (True), and whose decision it is (False)."""
        return {}

    def as_roll(self) -> dict[str, Any] | None:
        """The event's item in a reply's `rolls`, if it is a roll."""
        return None

    def extras(self) -> dict[str, Any]:
        """Keys that the event adds to a reply's JSON."""
        return {}

    def may_hide(self) -> bool:
        """Whether it holds something that may be kept from players even in a public entry."""
        return self.secret

    def without_sheets(self, hidden: Hidden) -> "Event | None":
        """What players may know of it, given whose sheets are kept from them."""
        seen = self.plain_sight or not any(map(hidden, self.involves()))
        return self if seen and not self.drafting else None

    def without_features(self, unknown: Container[str]) -> "Event | None":
        """What players may know of it, when it touches or drops features whose names they do not know."""
        return None

    def without_reason(self) -> "Event":
        """What players may know of it when it is struck, unless it holds other words."""
        return self.model_copy(update={"reason": ""}) if getattr(self, "reason", "") else self

    def without_cause(self) -> "Event | None":
        """What players may know of it when it is secret."""
        if self.withheld is None:
            return None
        return self.model_copy(update=dict.fromkeys(self.withheld, "")) if self.withheld else self

    def as_json(self) -> dict[str, Any]:
        return {"kind": self.kind, **self.model_dump(mode="json", exclude={"secret"})}


class Personal(Event):
    """An event that concerns one character or other named thing."""

    parties: ClassVar[tuple[str, ...]] = ("who",)

    who: str


def scene_tag(who: str) -> str:
    """The index term of the events in which someone acts or is acted on."""
    return f"scene:{who}"


def retold_tag(who: str) -> str:
    """That of those among them which may be filed under an earlier session."""
    return f"retold:{who}"


@cache
def _naming(event: type[Event]) -> list[tuple[str, str, str]]:
    declared = ((act, field.split(" as ")) for act in ACTS for field in getattr(event, act))
    return [(act, words[0], words[-1]) for act, words in declared]


def left_waiting(events: Iterable[Event]) -> list[str]:
    """Those whom an entry's events leave with a decision that holds up play."""
    held = {who: waits for event in events for who, waits in event.holds().items()}
    return [who for who, waits in held.items() if waits]
