"""A sheet as it was understood, and the commands that put it into a campaign."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ledger.command import Command
from ledger.common.characters import Retire
from ledger.faserip.characters.adding import AddCharacter
from ledger.faserip.characters.editing import EditCharacter
from ledger.faserip.rolls.stunts import AddStunt
from ledger.faserip.state import ABILITIES, POPULARITY, RESOURCES, Faserip, Hero, Rating
from ledger.importers import OPENING, Difference, IncomingSheet, SheetField
from ledger.importers.files.cells import plain
from ledger.names import key, same

_OPENING_LABELS = {
    "health": "Health",
    "lost_ranks": "Lost Endurance ranks",
    "earned": "Earned Karma",
    "banked": "Advancement",
    "luck": "Luck",
    "starting_karma": "Starting Karma",
    "armor": "Armor",
}
# Stunts and attacks grow in play, so paper that lacks one does not take it away.
_DROPPED_IF_MISSING = ("powers", "talents", "contacts", "quirks", "gear")


class DraftStunt(NamedTuple):
    power: str
    successes: int = 0
    # Its number, if that is not its power's.
    number: int | None = None


@dataclass
class Draft(IncomingSheet):
    """An empty value is one that the file does not state."""

    campaign: Faserip
    player: str = ""
    npc: bool = False
    minion: bool = False
    retired: bool = False
    real_name: str = ""
    ethos: str = ""
    description: list[str] = field(default_factory=list)
    traits: dict[str, int] = field(default_factory=dict)
    powers: dict[str, int] = field(default_factory=dict)
    talents: list[str] = field(default_factory=list)
    contacts: list[str] = field(default_factory=list)
    quirks: list[str] = field(default_factory=list)
    gear: dict[str, int | None] = field(default_factory=dict)
    stunts: dict[str, DraftStunt] = field(default_factory=dict)
    # Each attack's form.
    attacks: dict[str, str] = field(default_factory=dict)
    # What follows a name in a command, such as a talent's tier, by list and name.
    details: dict[tuple[str, str], dict[str, Rating]] = field(default_factory=dict)
    # Under "armor" and "force_field".
    protection: dict[str, Rating] = field(default_factory=dict)
    # Fields of `character add` that only a new character takes.
    opening: dict[str, Rating] = field(default_factory=dict)
    # The lists that the file gives, and those of them that were not read in full.
    stated: set[str] = field(default_factory=set)
    partial: set[str] = field(default_factory=set)

    @property
    def about(self) -> str:
        return "\n".join(self.description).strip()

    def number_of(self, rating: Rating) -> int:
        if isinstance(rating, int):
            return rating
        return self.traits.get(rating) or self.powers.get(rating) or self.gear.get(rating) or 0

    def content(self) -> object:
        return self.traits, self.powers, self.talents, self.contacts

    def complete_sections(self) -> Collection[str]:
        return [it.capitalize() for it in _DROPPED_IF_MISSING if it in self.stated - self.partial]

    def fields(self) -> Iterator[SheetField]:
        texts = {"Real name": self.real_name, "Player": self.player, "Ethos": self.ethos}
        yield from (SheetField("Character", label, text) for label, text in texts.items() if text)
        yield from _trait_fields(self.traits)
        for name, number in self.powers.items():
            yield SheetField("Powers", name, _value(number, self._details("powers", name)))
        yield from (
            SheetField("Talents", it, _value("", self._details("talents", it))) for it in self.talents
        )
        yield from (SheetField("Contacts", it) for it in self.contacts)
        yield from (SheetField("Quirks", it) for it in self.quirks)
        yield from (SheetField("Gear", name, "" if it is None else it) for name, it in self.gear.items())
        for name, form in self.attacks.items():
            details = self._details("attacks", name)
            if "damage" in details:
                details = details | {"damage": self.number_of(details["damage"])}
            yield SheetField("Attacks", name, _value(form, details))
        yield from (SheetField("Stunts", name, it.power) for name, it in self.stunts.items())
        for kind, rating in self.protection.items():
            yield SheetField("Protection", _spaced(kind), self.number_of(rating))
        yield from (
            SheetField(OPENING, _OPENING_LABELS.get(name, name), it) for name, it in self.opening.items()
        )
        if self.about:
            yield SheetField("Description", "About", plain(self.about))

    def fields_here(self, state: Faserip, who: str) -> Iterator[SheetField]:
        """Of a cost, a tier and the like, only what the file states is compared."""
        hero = state.heroes[who]
        texts = {"Real name": hero.real_name, "Player": state.roster[who].player, "Ethos": hero.ethos}
        yield from (SheetField("Character", label, text) for label, text in texts.items() if text)
        yield from _trait_fields(hero.traits)
        for name, cost in hero.powers.items():
            yield SheetField(
                "Powers", name, _value(hero.traits[name], self._stated("powers", name, cost=cost))
            )
        for name, it in hero.talents.items():
            yield SheetField(
                "Talents", name, _value("", self._stated("talents", name, tier=it.tier, helps=it.helps))
            )
        yield from (SheetField("Contacts", it) for it in hero.contacts)
        yield from (SheetField("Quirks", it) for it in hero.quirks)
        for name, number in hero.gear.items():
            ranked = self.gear.get(same(name, self.gear) or "") is not None
            yield SheetField("Gear", name, number if ranked and number is not None else "")
        yield from (self._attack_here(hero, name) for name in hero.attacks)
        yield from (SheetField("Stunts", name, it.power) for name, it in hero.stunts.items())
        yield SheetField("Protection", "Armor", hero.rated(hero.armor))
        yield SheetField("Protection", "Force field", hero.rated(hero.force_field))
        if hero.about:
            yield SheetField("Description", "About", plain(hero.about))

    def add(self, name: str, npc: bool) -> AddCharacter:
        roles = {"name": name, "npc": npc or self.npc, "minion": self.minion}
        return AddCharacter.of(self._options() | self.opening | roles)

    def after_adding(self, who: str) -> Iterator[Command]:
        yield from (self._add_stunt(who, name) for name in self.stunts)
        if self.retired:
            yield Retire.of({"who": (who,)})

    def edit(self, state: Faserip, who: str, differences: list[Difference]) -> Iterator[Command]:
        if changes := [it for it in differences if it.section != "Stunts"]:
            options = self._options()
            # Armor that follows a power goes on following it, while the number agrees.
            for kind in self.protection:
                if not any(it[:2] == ("Protection", _spaced(kind)) for it in changes):
                    del options[kind]
            if not any(it.section == "Attacks" for it in changes):
                del options["attack"]
            dropped = dict.fromkeys(it.label for it in changes if it.file is None)
            yield EditCharacter.of(options | {"name": who, "drop": list(dropped)})
        yield from (self._add_stunt(who, it.label) for it in differences if it.section == "Stunts")

    def _options(self) -> dict[str, Any]:
        """The fields that adding and editing share."""
        texts = {"player": self.player, "real_name": self.real_name, "ethos": self.ethos, "about": self.about}
        return {
            "stats": " ".join(str(self.traits[ability]) for ability in ABILITIES),
            "resources": str(self.traits[RESOURCES]) if RESOURCES in self.traits else None,
            "popularity": self.traits.get(POPULARITY),
            "power": [self._typed("powers", name, number) for name, number in self.powers.items()],
            "talent": [self._typed("talents", name) for name in self.talents],
            "contact": [self._typed("contacts", name) for name in self.contacts],
            "quirk": [self._typed("quirks", name) for name in self.quirks],
            "gear": [self._typed("gear", name, number) for name, number in self.gear.items()],
            "attack": [self._typed("attacks", name, form) for name, form in self.attacks.items()],
            **{kind: str(rating) for kind, rating in self.protection.items()},
            **{name: text for name, text in texts.items() if text},
        }

    def _typed(self, kind: str, name: str, value: Rating | None = None) -> str:
        """As it would be typed, such as `Mimicry=10,cost=3`."""
        head = name if value is None else f"{name}={value}"
        return ",".join([head, *(f"{label}={it}" for label, it in self._details(kind, name).items())])

    def _details(self, kind: str, name: str) -> dict[str, Rating]:
        return self.details.get((kind, key(name)), {})

    def _stated(self, kind: str, name: str, **here: Rating) -> dict[str, Rating]:
        return {label: here[label] for label in self._details(kind, name)}

    def _attack_here(self, hero: Hero, name: str) -> SheetField:
        attack = hero.attacks[name]
        details = self._stated("attacks", name, damage=hero.damage_of(name) or 0, trait=attack.trait)
        return SheetField("Attacks", name, _value(attack.form, details))

    def _add_stunt(self, who: str, name: str) -> AddStunt:
        power, successes, number = self.stunts[name]
        rank = None if number is None else str(number)
        return AddStunt.of({"name": who, "stunt": name, "power": power, "successes": successes, "rank": rank})


def _trait_fields(traits: Mapping[str, int]) -> Iterator[SheetField]:
    yield from (SheetField("Abilities", name, traits[name]) for name in ABILITIES)
    yield from (
        SheetField("Figures", name, traits[name]) for name in (RESOURCES, POPULARITY) if name in traits
    )


def _value(main: Rating, details: Mapping[str, Rating]) -> Rating:
    """Such as 30, or "30 (cost 2)". A tier or a cost of 1 goes without saying."""
    said = ", ".join(f"{label} {it}" for label, it in details.items() if it not in (1, ""))
    if not said:
        return main
    return said if main == "" else f"{main} ({said})"


def _spaced(kind: str) -> str:
    return kind.replace("_", " ").capitalize()
