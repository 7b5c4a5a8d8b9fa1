"""Complications: inflicted, faced by a roll, then bought off or suffered."""

from collections.abc import Iterator

from ledger.event import Event
from ledger.names import Names, capitalized, same
from ledger.storypath.characters.grapples import release
from ledger.storypath.characters.injuries import injure
from ledger.storypath.characters.weapons import (
    ArmorSundered,
    WeaponDiscarded,
    WeaponDropped,
    WeaponGained,
    WeaponSundered,
)
from ledger.storypath.derived import held_complications
from ledger.storypath.events import CharacterEvent
from ledger.storypath.state import GRAPPLED, Complication, Fight, StorypathState


def describe_consequence(complication: Complication) -> str:
    """How long it lasts, and what follows."""
    if complication.lasting:
        return "while the grapple holds" if complication.held_down else "until it is bought off"
    item = complication.item or "an item"
    follows = {
        "injury": "take an injury",
        "failure": "the action fails",
        "dropped": f"drop {item}",
        "taken": f"lose {item}",
        "sundered": f"{item} is useless",
        "armor": "the armor is useless",
    }
    return f"buy it off or {follows.get(complication.consequence, 'suffer it')}"


class ComplicationGained(CharacterEvent):
    kind = "complication_gained"
    tone = "warn"

    key: str
    level: int
    lasting: bool = False
    consequence: str = ""
    item: str = ""
    held_down: bool = False

    @property
    def complication(self) -> Complication:
        return Complication(self.level, self.other, self.lasting, self.consequence, self.item, self.held_down)

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).complications[self.key] = self.complication

    def tell(self, names: Names) -> str:
        when = " " if self.lasting else " on their next action: "
        consequence = describe_consequence(self.complication)
        return f"{names[self.who]} is {capitalized(self.key)} {self.level}{when}{consequence}"


class ComplicationFaced(CharacterEvent):
    """One that the Storyguide set on the roll itself."""

    kind = "complication_faced"
    told = "Complication: {key} {level}"
    tone = "warn"

    key: str
    level: int

    def apply(self, state: StorypathState) -> None:
        if roll := state.fight(self.who).open:
            roll.facing[self.key] = Complication(self.level)


class ComplicationEnded(CharacterEvent):
    key: str
    level: int

    def apply(self, state: StorypathState) -> None:
        fight = state.fight(self.who)
        if fight.open and is_faced(fight, self.key):
            del fight.open.facing[self.key]
        else:
            del fight.complications[self.key]


class ComplicationCleared(ComplicationEnded):
    kind = "complication_cleared"
    tone = "good"

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} is rid of {capitalized(self.key)} {self.level}"


class ComplicationSuffered(ComplicationEnded):
    kind = "complication_suffered"
    tone = "bad"

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} suffers {capitalized(self.key)} {self.level}"


def is_faced(fight: Fight, key: str) -> bool:
    """Whether the Complication bears on the open roll, and so is suffered when that closes."""
    return bool(fight.open and key in fight.open.facing)


def unused_key(key: str, taken: dict[str, Complication]) -> str:
    numbered = (f"{key}-{number}" for number in range(2, len(taken) + 3))
    return next(candidate for candidate in (key, *numbered) if candidate not in taken)


def inflict(state: StorypathState, who: str, key: str, new: Complication, stacks: bool = False) -> Event:
    """Of two alike, the higher stands. One from another attacker or on another item is held beside it."""
    fight = state.fight(who)
    old = fight.complications.get(key)
    level, down = new.level, new.held_down
    if old and not stacks and (old.lasting or (old.source, old.item) == (new.source, new.item)):
        level, down = max(level, old.level), down or old.held_down
    else:
        key = unused_key(key, held_complications(fight))
    return ComplicationGained(
        who=who,
        other=new.source,
        key=key,
        level=level,
        lasting=new.lasting,
        consequence=new.consequence,
        item=new.item,
        held_down=down,
    )


def clearable(fight: Fight) -> dict[str, Complication]:
    """The Complications that can be bought off or recovered from, lowest first."""
    free = {key: held for key, held in held_complications(fight).items() if not held.held_down}
    return dict(sorted(free.items(), key=lambda pair: pair[1].level))


def clear(state: StorypathState, who: str, key: str) -> list[Event]:
    fight = state.fight(who)
    ending = release(state, who) if key == GRAPPLED and not is_faced(fight, key) else []
    return [ComplicationCleared(who=who, key=key, level=held_complications(fight)[key].level), *ending]


def suffer(state: StorypathState, who: str, key: str) -> Iterator[Event]:
    """The consequences of a Complication that was not bought off."""
    held = held_complications(state.fight(who))[key]
    yield ComplicationSuffered(who=who, key=key, level=held.level)
    if held.consequence == "injury":
        yield from injure(state, who, 1, held.source)
    elif held.consequence == "armor":
        yield ArmorSundered(who=who)
    elif (weapon := state.sheets[who].weapons.get(held.item)) and weapon.state != "sundered":
        if held.consequence == "taken":
            name = held.item
            while same(name, state.sheets[held.source].weapons):
                name = f"Another {name}"
            yield WeaponDiscarded(who=who, other=held.source, weapon=held.item)
            yield WeaponGained(who=held.source, other=who, weapon=name, qualities=tuple(weapon.tags))
        else:
            lost = WeaponDropped if held.consequence == "dropped" else WeaponSundered
            yield lost(who=who, weapon=held.item)
