"""Weapons: gained, lost, emptied, dropped, sundered and made ready."""

from typing import ClassVar

from ledger.advice import TO_FILL, Advice, advise, suggest
from ledger.errors import Refusal
from ledger.names import Names, pick
from ledger.storypath import next_steps
from ledger.storypath.events import CharacterEvent
from ledger.storypath.state import StorypathState, Weapon


def own_weapon(state: StorypathState, who: str, text: str, field: str = "weapon") -> str:
    """The weapon on the sheet of `who` that `text` names."""
    owner = state.named(who)
    if not (weapons := state.sheets[who].weapons):
        add = suggest("character edit", name=owner, weapons=(text,), note=TO_FILL).labelled(f"Add {text}")
        raise state.refusal(
            who, f'has no weapon called "{text}".', advise("Put it on the sheet first", add), field=field
        )
    return pick(text, weapons, f"weapon of {owner.name}'s", field=field)


def weapons_that_are(state: StorypathState, who: str, *states: str) -> list[str]:
    return [name for name, weapon in state.sheets[who].weapons.items() if weapon.state in states]


def check_usable(state: StorypathState, who: str, weapon: str, attack: str) -> None:
    """One that was thrown can be thrown again, because the character has others at hand."""
    now = state.sheets[who].weapons[weapon].state
    if now != "ready" and (now, attack) != ("thrown", "thrown"):
        raise weapon_refusal(state, who, weapon)


def weapon_refusal(state: StorypathState, who: str, weapon: str) -> Refusal:
    """Says what state the weapon is in, and what can be done about that."""
    now, ready = state.sheets[who].weapons[weapon].state, next_steps.ready(state, who, weapon)
    reload = advise("Buy reload on another attack, or take an action for it", ready)
    remedies = {
        "ready": Advice("Attack with it."),
        "empty": reload,
        "dropped": reload,
        "thrown": advise("Throw another, or take one in hand", ready),
        "loading": advise("It is Slow, so it is ready next round", next_steps.NEXT_ROUND),
        "sundered": Advice("It is useless until the next scene."),
    }
    return Refusal(f"{state.name_of(who)}'s {weapon} is {now}.", remedies[now], field="weapon")


class WeaponGained(CharacterEvent):
    """For a weapon that is already on the sheet, it changes the tags."""

    kind = "weapon_gained"
    writing = ("weapon",)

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
    dropping = ("weapon",)

    weapon: str

    def apply(self, state: StorypathState) -> None:
        del state.sheets[self.who].weapons[self.weapon]

    def tell(self, names: Names) -> str:
        lost = f"loses {self.weapon} to {names[self.other]}" if self.other else f"gives up {self.weapon}"
        return f"{names[self.who]} {lost}"


class WeaponEvent(CharacterEvent):
    touching = ("weapon",)

    becomes: ClassVar[str]

    weapon: str

    def apply(self, state: StorypathState) -> None:
        state.sheets[self.who].weapons[self.weapon].state = self.becomes


class WeaponThrown(WeaponEvent):
    kind = "weapon_thrown"
    becomes = "thrown"
    told = "{who}'s {weapon} is thrown"


class WeaponEmptied(WeaponEvent):
    kind = "weapon_emptied"
    becomes = "empty"
    told = "{who}'s {weapon} is empty"

    def apply(self, state: StorypathState) -> None:
        super().apply(state)
        if roll := state.fight(self.who).open:
            roll.emptied.append(self.weapon)


class WeaponDropped(WeaponEvent):
    kind = "weapon_dropped"
    becomes = "dropped"
    told = "{who}'s {weapon} is on the ground"


class WeaponSundered(WeaponEvent):
    kind = "weapon_sundered"
    becomes = "sundered"
    told = "{who}'s {weapon} is useless for the rest of the scene"


class LoadingBegan(WeaponEvent):
    kind = "loading_began"
    becomes = "loading"
    told = "{who}'s {weapon} is Slow, and will be ready next round"


class WeaponReadied(WeaponEvent):
    kind = "weapon_readied"
    becomes = "ready"
    told = "{who}'s {weapon} is ready"


class ArmorSundered(CharacterEvent):
    kind = "armor_sundered"
    told = "{who}'s armor is useless for the rest of the scene"

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).armor_sundered = True
