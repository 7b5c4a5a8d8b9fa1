"""A GURPS sheet as it was understood, and the commands that add it or bring a character up to it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from ledger.command import Command
from ledger.gurps.characters.ability_editing import AddAbility, EditAbility, RemoveAbility
from ledger.gurps.characters.editing import AddCharacter, EditCharacter, parse_levels
from ledger.gurps.characters.powers import AddPower, EditPower
from ledger.gurps.importers.inference import Inference, InferredPower
from ledger.gurps.importers.points_record import Points, postings
from ledger.gurps.state import POINTS, SWITCHES, Ability, GurpsState
from ledger.importers import OPENING, Difference, IncomingSheet, Row, Sections
from ledger.importers.lowering import Tally, lower_to_sheet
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

    def sections(self) -> Sections:
        return {
            ATTRIBUTES: self.scores,
            SKILLS: self.skills,
            TRAITS: dict.fromkeys(self.inference.traits, ""),
            POWERS: {power.name: f"Talent {power.talent}" for power in self.inference.powers.values()},
            ABILITIES: {values["ability"]: _inferred(values) for values in self.inference.abilities.values()},
            "Points": {"total": self.points.total, "spent": self.points.spent},
            OPENING: self.current,
        }

    def sections_here(self, state: GurpsState, who: str) -> Sections:
        sheet, (total, spent) = state.sheets[who], _points_of(state, who)
        return {
            ATTRIBUTES: sheet.attributes,
            SKILLS: sheet.skills,
            TRAITS: dict.fromkeys(sheet.traits, ""),
            POWERS: {name: f"Talent {power.talent}" for name, power in sheet.powers.items()},
            ABILITIES: {
                name: _summary(held.points, held.level, [*held.enhancements, *held.limitations])
                for name, held in sheet.abilities.items()
            },
            # Points that were awarded or spent here are no difference to undo: `lower_points` sees to them.
            "Points": {"total": min(total, self.points.total), "spent": min(spent, self.points.spent)},
        }

    def complete_sections(self) -> Collection[str]:
        return SKILLS, TRAITS, ABILITIES

    def add(self, name: str, npc: bool) -> Command:
        values: dict[str, Any] = {"name": name, "npc": npc, "traits": self.inference.traits}
        values["skills"] = [f"{skill}={level}" for skill, level in self.skills.items()]
        values |= {attribute.lower(): score for attribute, score in self.scores.items()}
        values |= {f"current_{pool.lower()}": now for pool, now in self.current.items()}
        return AddCharacter.of(values | ({"player": self.player} if self.player else {}))

    def after_adding(self, who: str) -> list[Command]:
        return [
            *(_new_power(who, power) for power in self.inference.powers.values()),
            *(AddAbility.of({"name": who, **ability}) for ability in self.inference.abilities.values()),
            *postings(who, self.points),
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
        yield from postings(who, self.points, *_points_of(state, who))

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

    def lower_points(self, row: Row, who: str) -> None:
        stated = Tally(self.points.total, self.points.spent)
        listed = {(line.points, line.reason) for line in self.points.lines}
        lower_to_sheet(row, who, _points_of(row.intake.state, who), stated, listed)


def _points_of(state: GurpsState, who: str) -> Tally:
    """The total, and the part of it that is spent."""
    spent = state.sheets[who].invested
    return Tally(spent + state.balance(who, POINTS), spent)


def _new_power(who: str, power: InferredPower) -> Command:
    source = power.source or key(power.name)
    return AddPower.of({"name": who, "power": power.name, "source": source, "talent": power.talent})


def _enhancements(ability: dict[str, Any]) -> list[str]:
    return list(parse_levels(ability.get("enhancements", ()), "enhancements", "Area Effect=2"))


def _dropped(old: Ability, new: dict[str, Any]) -> list[str]:
    dropped = [it for it in old.enhancements if not same(it, _enhancements(new))]
    dropped += [it for it in old.limitations if it not in new.get("limitations", ())]
    return [*dropped, "level"] if old.level and "level" not in new else dropped


def _inferred(ability: dict[str, Any]) -> str:
    modifiers = [*_enhancements(ability), *ability.get("limitations", ())]
    return _summary(ability["points"], ability.get("level"), modifiers)


def _summary(points: int, level: int | None, modifiers: list[str]) -> str:
    cost = f"level {level} for {points} points" if level else f"{points} points"
    return f"{cost} ({'; '.join(sorted(modifiers))})" if modifiers else cost
