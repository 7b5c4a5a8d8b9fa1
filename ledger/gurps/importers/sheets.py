"""A GURPS sheet as it was understood, and the commands that add it or bring a character up to it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from ledger.command import Command
from ledger.gurps.characters.ability_editing import AddAbility, EditAbility, RemoveAbility
from ledger.gurps.characters.editing import AddCharacter, EditCharacter, parse_levels
from ledger.gurps.characters.powers import AddPower, EditPower
from ledger.gurps.importers.inference import Inference, InferredPower
from ledger.gurps.importers.points_record import Points, addressed, postings
from ledger.gurps.state import POINTS, SWITCHES, Ability, GurpsState
from ledger.importers import Row
from ledger.importers.report import Difference, SheetField
from ledger.importers.sheets import OPENING, IncomingSheet
from ledger.names import key, same

ATTRIBUTES, SKILLS, TRAITS, POWERS, ABILITIES = "Attributes", "Skills", "Traits", "Powers", "Abilities"


@dataclass(kw_only=True)
class GurpsSheet(IncomingSheet):
    inference: Inference
    points: Points
    player: str = ""
    scores: dict[str, int] = field(default_factory=dict)
    # FP and HP as they are now.
    current: dict[str, int] = field(default_factory=dict)
    skills: dict[str, int] = field(default_factory=dict)

    def fields(self) -> Iterator[SheetField]:
        yield from (SheetField(ATTRIBUTES, name, score) for name, score in self.scores.items())
        yield from (SheetField(SKILLS, name, level) for name, level in self.skills.items())
        yield from (SheetField(TRAITS, name) for name in self.inference.traits)
        yield from (
            SheetField(POWERS, it.name, f"Talent {it.talent}") for it in self.inference.powers.values()
        )
        for it in self.inference.abilities.values():
            modifiers = [*_enhancements(it), *it.get("limitations", ())]
            yield SheetField(ABILITIES, it["ability"], _summary(it["points"], it.get("level"), modifiers))
        yield SheetField("Points", "total", self.points.total)
        yield SheetField("Points", "spent", self.points.spent)
        yield from (SheetField(OPENING, pool, now) for pool, now in self.current.items())

    def fields_here(self, state: GurpsState, who: str) -> Iterator[SheetField]:
        sheet = state.sheets[who]
        yield from (SheetField(ATTRIBUTES, name, score) for name, score in sheet.attributes.items())
        yield from (SheetField(SKILLS, name, level) for name, level in sheet.skills.items())
        yield from (SheetField(TRAITS, name) for name in sheet.traits)
        yield from (SheetField(POWERS, name, f"Talent {it.talent}") for name, it in sheet.powers.items())
        for name, it in sheet.abilities.items():
            yield SheetField(
                ABILITIES, name, _summary(it.points, it.level, [*it.enhancements, *it.limitations])
            )
        # Points that were awarded or spent here are no difference to undo: `warn_of_points` tells of them.
        total, spent = _points_of(state, who)
        yield SheetField("Points", "total", min(total, self.points.total))
        yield SheetField("Points", "spent", min(spent, self.points.spent))

    def complete_sections(self) -> Collection[str]:
        return SKILLS, TRAITS, ABILITIES

    def add(self, name: str, npc: bool) -> Command:
        values: dict[str, Any] = {"name": name, "npc": npc, "traits": self.inference.traits}
        values["skills"] = [f"{skill}={level}" for skill, level in self.skills.items()]
        values |= {attribute.lower(): score for attribute, score in self.scores.items()}
        values |= {f"current_{pool.lower()}": now for pool, now in self.current.items()}
        return AddCharacter.of(values | ({"player": self.player} if self.player else {}))

    def after_adding(self) -> list[Command]:
        """The commands that follow `add`, for nobody yet."""
        return [
            *(_new_power("", power) for power in self.inference.powers.values()),
            *(AddAbility.of({"name": "", **ability}) for ability in self.inference.abilities.values()),
            *postings(self.points),
        ]

    def edit(self, state: GurpsState, who: str, differences: list[Difference]) -> Iterator[Command]:
        if changes := [it for it in differences if it.section in (ATTRIBUTES, SKILLS, TRAITS)]:
            kept = [it for it in changes if it.file is not None]
            # Every score is given, or those that follow an attribute would move with it.
            values: dict[str, Any] = {name.lower(): score for name, score in self.scores.items()}
            values["skills"] = [f"{it.label}={it.file}" for it in kept if it.section == SKILLS]
            values["traits"] = [it.label for it in kept if it.section == TRAITS]
            values["drop"] = [it.label for it in changes if it.file is None]
            yield EditCharacter.of({"name": who, **values})
        for it in differences:
            if it.section == POWERS:
                power = self.inference.powers[key(it.label)]
                revised = {"name": who, "power": power.name, "talent": power.talent}
                yield _new_power(who, power) if it.here is None else EditPower.of(revised)
            elif it.section == ABILITIES:
                yield self._ability_edit(state, who, it)
        yield from (addressed(it, who) for it in postings(self.points, *_points_of(state, who)))

    def _ability_edit(self, state: GurpsState, who: str, difference: Difference) -> Command:
        if difference.file is None:
            return RemoveAbility.of({"name": who, "ability": difference.label})
        values = {"name": who, **self.inference.abilities[key(difference.label)]}
        held = state.sheets[who].abilities
        if not (name := same(difference.label, held)):
            return AddAbility.of(values)
        # Switches were only inferred, so those that the Judge has set stand.
        values = {option: value for option, value in values.items() if option not in SWITCHES}
        return EditAbility.of(values | {"drop": _dropped(held[name], values)})

    def warn_of_points(self, row: Row, who: str) -> None:
        total, spent = _points_of(row.intake.state, who)
        if total > self.points.total or spent > self.points.spent:
            row.warn(
                f"the ledger has {spent:,} of {total:,} points spent and the sheet {self.points.spent:,} of "
                f"{self.points.total:,}, and an import takes none back"
            )


def _points_of(state: GurpsState, who: str) -> tuple[int, int]:
    """The total, and the part of it that is spent."""
    spent = state.sheets[who].invested
    return spent + state.balance(who, POINTS), spent


def _new_power(who: str, power: InferredPower) -> Command:
    source = power.source or key(power.name)
    return AddPower.of({"name": who, "power": power.name, "source": source, "talent": power.talent})


def _enhancements(ability: dict[str, Any]) -> list[str]:
    return list(parse_levels(ability.get("enhancements", ()), "enhancements", "Area Effect=2"))


def _dropped(old: Ability, new: dict[str, Any]) -> list[str]:
    dropped = [it for it in old.enhancements if not same(it, _enhancements(new))]
    dropped += [it for it in old.limitations if it not in new.get("limitations", ())]
    return [*dropped, "level"] if old.level and "level" not in new else dropped


def _summary(points: int, level: int | None, modifiers: list[str]) -> str:
    cost = f"level {level} for {points} points" if level else f"{points} points"
    return f"{cost} ({'; '.join(sorted(modifiers))})" if modifiers else cost
