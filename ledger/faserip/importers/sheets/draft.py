"""A sheet as it was understood, and the commands that put it into a campaign."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ledger.command import Command
from ledger.common.characters import Retire
from ledger.faserip.characters.adding import AddCharacter
from ledger.faserip.characters.editing import EditCharacter
from ledger.faserip.rolls.stunts import AddStunt
from ledger.faserip.state import ABILITIES, POPULARITY, RESOURCES, Faserip, Hero, Rating
from ledger.grammar import UNREAD
from ledger.importers import OPENING, Difference, IncomingSheet, Sections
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
# Stunts, attacks and tags grow in play, so paper that lacks one does not take it away.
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
    tags: list[str] = field(default_factory=list)
    gear: dict[str, int | None] = field(default_factory=dict)
    stunts: dict[str, DraftStunt] = field(default_factory=dict)
    # Each attack's form.
    attacks: dict[str, str] = field(default_factory=dict)
    # What follows a name in a command, such as a talent's tier, by list and name.
    details: dict[tuple[str, str], dict[str, Rating]] = field(default_factory=dict)
    # Under "armor" and "force_field".
    protection: dict[str, Rating] = field(default_factory=dict)
    # The kinds of damage that each power or item of gear stops.
    protects: dict[str, list[str]] = field(default_factory=dict)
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
        return [kind.capitalize() for kind in _DROPPED_IF_MISSING if kind in self.stated - self.partial]

    def sections(self) -> Sections:
        texts = {"Real name": self.real_name, "Player": self.player, "Ethos": self.ethos}
        figures = (name for name in (RESOURCES, POPULARITY) if name in self.traits)
        return {
            "Character": {label: text for label, text in texts.items() if text},
            "Abilities": {name: self.traits[name] for name in ABILITIES if name in self.traits},
            "Figures": {name: self.traits[name] for name in figures},
            "Powers": {name: self._shown("powers", name, number) for name, number in self.powers.items()},
            "Talents": {name: self._shown("talents", name) for name in self.talents},
            "Contacts": dict.fromkeys(self.contacts, ""),
            "Quirks": dict.fromkeys(self.quirks, ""),
            "Tags": dict.fromkeys(self.tags, ""),
            "Gear": {name: "" if number is None else number for name, number in self.gear.items()},
            "Attacks": {name: self._shown("attacks", name, form) for name, form in self.attacks.items()},
            "Stunts": {name: stunt.power for name, stunt in self.stunts.items()},
            "Protection": {_spaced(kind): self.number_of(rating) for kind, rating in self.protection.items()},
            "Protects against": {name: ", ".join(sorted(kinds)) for name, kinds in self.protects.items()},
            OPENING: {_OPENING_LABELS.get(name, name): value for name, value in self.opening.items()},
            "Description": {"About": plain(self.about)} if self.about else {},
        }

    def sections_here(self, state: Faserip, who: str) -> Sections:
        """Of a cost, a tier, the rank of gear and the like, only what the file states is compared."""
        hero = state.heroes[who]
        ranked_gear = [name for name, number in self.gear.items() if number is not None]
        here = Draft(
            state,
            player=state.roster[who].player,
            real_name=hero.real_name,
            ethos=hero.ethos,
            description=[hero.about],
            traits=hero.traits,
            powers={name: hero.traits[name] for name in hero.powers},
            talents=list(hero.talents),
            contacts=list(hero.contacts),
            quirks=list(hero.quirks),
            tags=list(hero.tags),
            gear={name: number if same(name, ranked_gear) else None for name, number in hero.gear.items()},
            attacks={name: attack.form or "none" for name, attack in hero.attacks.items()},
            stunts={name: DraftStunt(stunt.power) for name, stunt in hero.stunts.items()},
            protection={"armor": hero.rated(hero.armor), "force_field": hero.rated(hero.force_field)},
            protects={name: list(kinds) for name, kinds in hero.protections.items()},
        )
        for kind, name, details in _details_of(hero):
            details["note"] = hero.note(kind.removesuffix("s"), name)
            here.details[kind, key(name)] = {label: details[label] for label in self._details(kind, name)}
        return here.sections()

    def add(self, name: str, npc: bool) -> AddCharacter:
        roles = {"name": name, "npc": npc or self.npc, "minion": self.minion}
        return AddCharacter.of(self._options() | self.opening | roles)

    def after_adding(self, who: str) -> Iterator[Command]:
        yield from (self._add_stunt(who, name) for name in self.stunts)
        if self.retired:
            yield Retire.of({"who": (who,)})

    def edit(self, state: Faserip, who: str, differences: list[Difference]) -> Iterator[Command]:
        if changes := [change for change in differences if change.section != "Stunts"]:
            options = self._options()
            # Armor that follows a power goes on following it, while the number agrees.
            for kind in self.protection:
                if not any(change[:2] == ("Protection", _spaced(kind)) for change in changes):
                    del options[kind]
            if not any(change.section == "Attacks" for change in changes):
                del options["attack"]
            dropped = dict.fromkeys(change.label for change in changes if change.file is None)
            yield EditCharacter.of(options | {"name": who, "drop": list(dropped)})
        yield from (
            self._add_stunt(who, change.label) for change in differences if change.section == "Stunts"
        )

    def _options(self) -> dict[str, Any]:
        """The fields that adding and editing share."""
        texts = {"player": self.player, "real_name": self.real_name, "ethos": self.ethos, "about": self.about}
        return {
            "stats": " ".join(str(self.traits.get(ability, UNREAD)) for ability in ABILITIES),
            "resources": str(self.traits[RESOURCES]) if RESOURCES in self.traits else None,
            "popularity": self.traits.get(POPULARITY),
            "power": [self._typed("powers", name, number) for name, number in self.powers.items()],
            "talent": [self._typed("talents", name) for name in self.talents],
            "contact": [self._typed("contacts", name) for name in self.contacts],
            "quirk": [self._typed("quirks", name) for name in self.quirks],
            "tag": self.tags,
            "gear": [self._typed("gear", name, number) for name, number in self.gear.items()],
            "attack": [self._typed("attacks", name, form) for name, form in self.attacks.items()],
            "protection": [f"{name}={','.join(kinds)}" for name, kinds in self.protects.items()],
            **{kind: str(rating) for kind, rating in self.protection.items()},
            **{name: text for name, text in texts.items() if text},
        }

    def _typed(self, kind: str, name: str, value: Rating | None = None) -> str:
        """As it would be typed, such as `Mimicry=10,cost=3`."""
        head = name if value is None else f"{name}={value}"
        return ",".join([head, *(f"{label}={said}" for label, said in self._details(kind, name).items())])

    def _details(self, kind: str, name: str) -> dict[str, Rating]:
        return self.details.get((kind, key(name)), {})

    def _shown(self, kind: str, name: str, main: Rating = "") -> Rating:
        """Such as 30, or "30 (cost 2)". A tier or a cost of 1 goes without saying."""
        details = self._details(kind, name)
        if "damage" in details:
            details = details | {"damage": self.number_of(details["damage"])}
        said = ", ".join(f"{label} {value}" for label, value in details.items() if value not in (1, ""))
        if not said:
            return main
        return said if main == "" else f"{main} ({said})"

    def _add_stunt(self, who: str, name: str) -> AddStunt:
        power, successes, number = self.stunts[name]
        rank = None if number is None else str(number)
        return AddStunt.of({"name": who, "stunt": name, "power": power, "successes": successes, "rank": rank})


def _details_of(hero: Hero) -> Iterator[tuple[str, str, dict[str, Rating]]]:
    for name, cost in hero.powers.items():
        yield "powers", name, {"cost": cost}
    for name, talent in hero.talents.items():
        yield "talents", name, {"tier": talent.tier, "helps": talent.helps}
    for name, attack in hero.attacks.items():
        parts = {part: "yes" if value is True else value or "" for part, value in vars(attack).items()}
        yield "attacks", name, parts | {"damage": hero.damage_of(name) or 0}


def _spaced(kind: str) -> str:
    return kind.replace("_", " ").capitalize()
