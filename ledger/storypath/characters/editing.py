"""Writing and editing sheets."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Field

from ledger.command import Command
from ledger.common.asking import PartlyRequested
from ledger.common.characters import CharacterEdit
from ledger.common.groups import NewCharacters
from ledger.errors import Malformed, Refusal
from ledger.event import Event, Personal
from ledger.grammar import GROUPED, USUAL, Items, Label, Wording, opt
from ledger.model.state import State
from ledger.names import Names, counted, pick, same
from ledger.storypath.characters.weapons import WeaponDiscarded, WeaponGained, own_weapon
from ledger.storypath.derived import rating
from ledger.storypath.events import StorypathDecision, emit_all
from ledger.storypath.state import Sheet, StorypathState

WEAPON_KINDS = ("melee", "ranged", "firearm", "thrown")

SmallNumber = Annotated[int, Field(ge=0, le=1000), GROUPED]
Labels = Annotated[tuple[Label, ...], Field(max_length=100)]


class SheetWritten(Personal):
    kind = "sheet_written"

    tier: str
    traits: dict[str, int]
    soft_armor: int = 0
    hard_armor: int = 0
    scale: int = 0
    pool: int = 0

    def apply(self, state: StorypathState) -> None:
        state.sheets[self.who] = Sheet(
            self.tier, dict(self.traits), self.soft_armor, self.hard_armor, self.scale, self.pool
        )

    def tell(self, names: Names) -> str:
        numbers = {"soft armor": self.soft_armor, "hard armor": self.hard_armor, "Scale": self.scale}
        figures = {"plain pool": self.pool} | self.traits | numbers
        rated = [f"{name} {value}" for name, value in figures.items() if value]
        return ", ".join([f"{self.tier.title()} tier", *rated])


class TraitChanged(Personal):
    kind = "trait_changed"
    told = "{who}'s {trait} goes from {old} to {new}"

    trait: str
    old: int
    new: int

    def apply(self, state: StorypathState) -> None:
        state.sheets[self.who].traits[self.trait] = self.new


class TierChanged(Personal):
    kind = "tier_changed"

    tier: str

    def apply(self, state: StorypathState) -> None:
        state.sheets[self.who].tier = self.tier

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} is of the {self.tier.title()} tier"


class ArmorChanged(Personal):
    kind = "armor_changed"

    soft: int
    hard: int

    def apply(self, state: StorypathState) -> None:
        sheet = state.sheets[self.who]
        sheet.soft_armor, sheet.hard_armor = self.soft, self.hard

    def tell(self, names: Names) -> str:
        return (
            f"{names[self.who]} has soft armor {self.soft} and {counted(self.hard, 'box', 'boxes')} of hard"
        )


class ScaleChanged(Personal):
    kind = "scale_changed"
    told = "{who} acts at Scale {scale}"

    scale: int

    def apply(self, state: StorypathState) -> None:
        state.sheets[self.who].scale = self.scale


class PlainPoolChanged(Personal):
    kind = "plain_pool_changed"

    dice: int

    def apply(self, state: StorypathState) -> None:
        state.sheets[self.who].pool = self.dice

    def tell(self, names: Names) -> str:
        pool = f"a plain pool of {counted(self.dice, 'die', 'dice')}" if self.dice else "no plain pool"
        return f"{names[self.who]} has {pool}"


def name_and_number(text: str, example: str, field: str) -> tuple[str, int]:
    if not (found := re.fullmatch(r"(.*?\S)\s*=\s*([-+]?\d{1,9})", text)):
        raise Malformed(f'Write a name and a whole number, such as {example}, not "{text}".', field=field)
    return found[1], int(found[2])


class SheetOptions(Command):
    """The options that adding and editing a character share."""

    traits: Annotated[
        Labels,
        opt(
            "An Attribute or Skill.",
            "TRAIT=N",
            flag="--trait",
            many=True,
            items=Items(valued=True),
            refers="trait",
        ),
        Wording("Attributes and Skills", usual=True, example="Dexterity=3", parts="dots"),
    ] = ()
    pool: Annotated[
        SmallNumber | None,
        opt("For a foe: the dice rolled with any Skill that the sheet does not give.", "N"),
        Wording("Plain dice pool", usual=True),
    ] = None
    tier: Annotated[
        Literal["origin", "hero", "demigod", "god", "dragon"] | None, opt("Origin if not given."), USUAL
    ] = None
    soft_armor: Annotated[
        SmallNumber | None, opt("What the first damage stunt of an attack must pay.", "N")
    ] = None
    hard_armor: Annotated[SmallNumber | None, opt("Injuries absorbed in each scene.", "N")] = None
    scale: Annotated[SmallNumber | None, opt("The Scale at which the character fights.", "N")] = None
    weapons: Annotated[
        Labels,
        opt("A weapon and its tags.", "NAME=TAG,TAG", flag="--weapon", many=True, items=Items(tagged=True)),
        Wording(usual=True, example="Pistol=lethal,firearm", parts="weapon"),
    ] = ()

    def ratings(self, state: StorypathState) -> dict[str, int]:
        attributes, most = state.words("traits.attributes"), state.number("traits.most")
        ratings = {}
        for text in self.traits:
            name, value = name_and_number(text, "Dexterity=3", "traits")
            trait = pick(name, [*attributes, *state.words("traits.skills")], "trait", field="traits")
            least = int(trait in attributes)
            if not least <= value <= most:
                raise Refusal(f"{trait} must be from {least} to {most}, not {value}.", field="traits")
            if trait in ratings:
                raise Refusal(f"{trait} is given twice.", "Keep one.", field="traits")
            ratings[trait] = value
        return ratings

    def weapon_tags(self) -> dict[str, tuple[str, ...]]:
        weapons: dict[str, tuple[str, ...]] = {}
        for text in self.weapons:
            name, _, tags = (part.strip() for part in text.partition("="))
            if not name:
                raise Malformed(
                    f'A weapon needs a name, as in "Sword=lethal,grapple", not "{text}".', field="weapons"
                )
            if same(name, weapons):
                raise Refusal(f'The weapon "{name}" is given twice.', "Keep one.", field="weapons")
            weapons[name] = tuple(dict.fromkeys(filter(None, map(str.strip, tags.lower().split(",")))))
        return weapons


class AddCharacter(SheetOptions, NewCharacters):
    """Add a character. Attributes that are not given are 1, and Skills 0.

    The name of a group that is in play adds to it.
    """

    verb = "character add"
    caption = "Add a character"
    example = 'character add Ilsa --tier hero --trait "Close Combat=3" --trait Might=3 --weapon Spear=lethal'

    def gives_stats(self) -> bool:
        return bool(self.traits or self.pool)

    def write_sheet(self, decision: StorypathDecision, who: str) -> None:
        state = decision.state
        model = state.sheets[self.like] if self.like else Sheet("origin", {})
        numbers: dict[str, Any] = {
            field: getattr(model, field) if (given := getattr(self, field)) is None else given
            for field in ("tier", "soft_armor", "hard_armor", "scale", "pool")
        }
        weapons = {name: tuple(weapon.tags) for name, weapon in model.weapons.items()}
        weapons |= {same(name, weapons) or name: tags for name, tags in self.weapon_tags().items()}
        decision.emit(SheetWritten(who=who, traits=model.traits | self.ratings(state), **numbers))
        for weapon, tags in weapons.items():
            decision.emit(WeaponGained(who=who, weapon=weapon, qualities=tags))


class EditCharacter(SheetOptions, CharacterEdit, PartlyRequested):
    """Change a sheet outside the rules."""

    verb = "character edit"
    caption = "Edit a sheet"
    example = 'character edit Ilsa --trait Might=4 --note "a Boon"'
    adding = AddCharacter
    requested_as = "a change to the sheet"
    requested_options = ("weapons", "soft_armor", "hard_armor", "discard")
    requested_caption = "Weapons or armor"

    discard: Annotated[
        Labels,
        opt("Take a weapon off the sheet.", "WEAPON", many=True, refers="weapon"),
        Wording("Weapons to remove"),
    ] = ()

    def requested_things(self, state: State) -> list[str]:
        weapons = self.weapon_tags().items()
        armor = {"soft": self.soft_armor, "hard": self.hard_armor}
        return [
            *(f"the weapon {name}" + (f" ({', '.join(tags)})" if tags else "") for name, tags in weapons),
            *(f"{kind} armor {number}" for kind, number in armor.items() if number is not None),
            *(f"{name} to be removed" for name in self.discard),
        ]

    def edit(self, decision: StorypathDecision) -> None:
        emit_all(decision, self._changed_numbers(decision.state))
        weapons = decision.state.sheets[self.name].weapons
        for text in self.discard:
            decision.emit(
                WeaponDiscarded(who=self.name, weapon=own_weapon(decision.state, self.name, text, "discard"))
            )
        for text, tags in self.weapon_tags().items():
            weapon = same(text, weapons) or text
            if weapon in weapons and decision.state.rules["sheets.keep"]:
                tags = _with_other_part(tags, weapons[weapon].tags)
            if weapon not in weapons or weapons[weapon].tags != list(tags):
                decision.emit(WeaponGained(who=self.name, weapon=weapon, qualities=tags))

    def _changed_numbers(self, state: StorypathState) -> Iterator[Event]:
        who, sheet = self.name, state.sheets[self.name]
        for trait, new in self.ratings(state).items():
            if new != (old := rating(state, who, trait)):
                yield TraitChanged(who=who, trait=trait, old=old, new=new)
        if self.tier and self.tier != sheet.tier:
            yield TierChanged(who=who, tier=self.tier)
        soft = sheet.soft_armor if self.soft_armor is None else self.soft_armor
        hard = sheet.hard_armor if self.hard_armor is None else self.hard_armor
        if (soft, hard) != (sheet.soft_armor, sheet.hard_armor):
            yield ArmorChanged(who=who, soft=soft, hard=hard)
        if self.scale is not None and self.scale != sheet.scale:
            yield ScaleChanged(who=who, scale=self.scale)
        if self.pool is not None and self.pool != sheet.pool:
            yield PlainPoolChanged(who=who, dice=self.pool)


def _with_other_part(given: tuple[str, ...], held: list[str]) -> tuple[str, ...]:
    """A weapon's tags are of two parts, its kind and the rest. A part that is not given stays."""
    parts_given = {tag in WEAPON_KINDS for tag in given}
    tags = (*given, *(tag for tag in held if (tag in WEAPON_KINDS) not in parts_given))
    return tuple(held) if set(tags) == set(held) else tags
