"""Weapons: gained, lost, emptied, dropped, sundered and made ready."""

from typing import ClassVar

from ledger.errors import Refusal
from ledger.names import Names, pick
from ledger.storypath.events import CharacterEvent
from ledger.storypath.state import StorypathState, Weapon

REMEDIES = {
    "empty": "Buy `reload` on another attack, or `ready` it.",
    "dropped": "Buy `reload` on another attack, or `ready` it.",
    "thrown": "Throw another, or `ready` one.",
    "loading": "It is Slow, so it is ready next `round`.",
    "sundered": "It is useless until the next `scene`.",
}


def own_weapon(state: StorypathState, who: str, text: str) -> str:
    if not (weapons := state.sheets[who].weapons):
        raise Refusal(
            f'{state.name_of(who)} has no weapon called "{text}". Add one with `character edit --weapon`.'
        )
    return pick(text, weapons, f"weapon of {state.name_of(who)}'s")


def weapons_that_are(state: StorypathState, who: str, *states: str) -> list[str]:
    return [name for name, weapon in state.sheets[who].weapons.items() if weapon.state in states]


def check_usable(state: StorypathState, who: str, weapon: str, attack: str) -> None:
    now = state.sheets[who].weapons[weapon].state
    if now != "ready" and (now, attack) != ("thrown", "thrown"):
        raise Refusal(f"{state.name_of(who)}'s {weapon} is {now}. {REMEDIES[now]}")


class WeaponGained(CharacterEvent):
    """For a weapon that is already on the sheet, it changes the tags."""

    kind = "weapon_gained"

    weapon: str
    qualities: tuple[str, ...] = ()

    def apply(self, state: StorypathState) -> None:
        state.sheets[self.who].weapons.setdefault(self.weapon, Weapon([])).tags = list(self.qualities)

    def tell(self, names: Names) -> str:
        tags = f" ({', '.join(self.qualities)})" if self.qualities else ""
        taken = f", taken from {names[self.other]}" if self.other else ""
        return f"{names[self.who]} carries {self.weapon}{tags}{taken}"


class WeaponDiscarded(CharacterEvent):
    kind = "weapon_discarded"

    weapon: str

    def apply(self, state: StorypathState) -> None:
        del state.sheets[self.who].weapons[self.weapon]

    def tell(self, names: Names) -> str:
        lost = f"loses {self.weapon} to {names[self.other]}" if self.other else f"gives up {self.weapon}"
        return f"{names[self.who]} {lost}"


class WeaponEvent(CharacterEvent):
    becomes: ClassVar[str]
    told: ClassVar[str]

    weapon: str

    def apply(self, state: StorypathState) -> None:
        state.sheets[self.who].weapons[self.weapon].state = self.becomes

    def tell(self, names: Names) -> str:
        return f"{names[self.who]}'s {self.weapon} {self.told}"


class WeaponThrown(WeaponEvent):
    kind, becomes, told = "weapon_thrown", "thrown", "is thrown"


class WeaponEmptied(WeaponEvent):
    kind, becomes, told = "weapon_emptied", "empty", "is empty"

    def apply(self, state: StorypathState) -> None:
        super().apply(state)
        if roll := state.fight(self.who).open:
            roll.emptied.append(self.weapon)


class WeaponDropped(WeaponEvent):
    kind, becomes, told = "weapon_dropped", "dropped", "is on the ground"


class WeaponSundered(WeaponEvent):
    kind, becomes, told = "weapon_sundered", "sundered", "is useless for the rest of the scene"


class LoadingBegan(WeaponEvent):
    kind, becomes, told = "loading_began", "loading", "is Slow, and will be ready next round"


class WeaponReadied(WeaponEvent):
    kind, becomes, told = "weapon_readied", "ready", "is ready"


class ArmorSundered(CharacterEvent):
    kind = "armor_sundered"

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).armor_sundered = True

    def tell(self, names: Names) -> str:
        return f"{names[self.who]}'s armor is useless for the rest of the scene"
