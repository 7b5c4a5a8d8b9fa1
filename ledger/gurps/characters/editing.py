"""Attributes, skills and traits."""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from ledger.advice import advise, suggest
from ledger.command import Command
from ledger.common.characters import CharacterEdit, NewCharacter
from ledger.errors import Malformed, Refusal
from ledger.grammar import GROUPED, Items, Label, Signed, Wording, opt, ungrouped
from ledger.gurps.characters.fatigue import Injured
from ledger.gurps.state import FP, ROLLED_ATTRIBUTES, GurpsDecision, GurpsState, Sheet, SheetChange
from ledger.names import Names, key, pick, same
from ledger.release import RELEASE
from ledger.spans import FieldName, say

MOST_LABELS = 1000
BASED_ON = {"Will": "IQ", "Per": "IQ", "HP": "ST", "FP": "HT"}
ATTRIBUTES = ("ST", "DX", "IQ", "HT", *BASED_ON)

Score = Annotated[int, Field(ge=0, le=100_000), GROUPED] | None
Reserve = Annotated[int, Field(ge=1, le=100_000), GROUPED] | None
Labels = Annotated[tuple[Label, ...], Field(max_length=MOST_LABELS)]


class SheetWritten(SheetChange):
    kind = "sheet_written"

    attributes: dict[str, int]

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who] = Sheet(dict(self.attributes))

    def tell(self, names: Names) -> str:
        return ", ".join(f"{name} {score}" for name, score in self.attributes.items())


class AttributeAdjusted(SheetChange):
    kind = "attribute_adjusted"

    attribute: str
    by: int

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].attributes[self.attribute] += self.by

    def tell(self, names: Names) -> str:
        return f"{names[self.who]}'s {self.attribute} {'rises' if self.by > 0 else 'falls'} by {abs(self.by)}"


class SkillsLearned(SheetChange):
    kind = "skills_learned"
    writing = ("levels as skill",)

    levels: dict[str, int]

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].skills.update(self.levels)

    def tell(self, names: Names) -> str:
        return "Skills: " + ", ".join(f"{skill} {level}" for skill, level in self.levels.items())


class SkillDropped(SheetChange):
    kind = "skill_dropped"
    told = "{who} no longer has {skill}"
    dropping = ("skill",)

    skill: str

    def apply(self, state: GurpsState) -> None:
        del state.sheets[self.who].skills[self.skill]


class TraitsGained(SheetChange):
    kind = "traits_gained"
    writing = ("traits as trait",)

    traits: tuple[str, ...]

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].traits.extend(self.traits)

    def tell(self, names: Names) -> str:
        return "Traits: " + ", ".join(self.traits)


class TraitDropped(SheetChange):
    kind = "trait_dropped"
    told = "{who} no longer has {trait}"
    dropping = ("trait",)

    trait: str

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].traits.remove(self.trait)


def parse_levels(
    texts: Iterable[str], field: str, example: str, default: int | None = None, release: str = RELEASE
) -> dict[str, int]:
    """Read the `Name=N` values of a command's field. With a default, the number may be left out."""
    found: dict[str, tuple[str, int]] = {}
    for text in texts:
        if written := re.fullmatch(r"([^=].*?) ?= ?\+?(\d{1,6}|[1-9]\d{0,2},\d{3})%?", text):
            # Release 1.1.0 took the comma out of a number in the name too.
            name = ungrouped(written[1]) if release == "1.1.0" else written[1]
            number = int(ungrouped(written[2]))
        elif default is not None and "=" not in text:
            name, number = text, default
        else:
            raise Malformed(
                say(FieldName(field), f' takes a name and a whole number, such as "{example}", not "{text}".')
            )
        if key(name) in found:
            raise Refusal(f'"{name}" is given twice. Give it once.', field=field)
        found[key(name)] = name, number
    return dict(found.values())


def already_has(state: GurpsState, who: str, kind: str, held: str) -> Refusal:
    """`kind` is power or ability."""
    edit = suggest(f"{kind} edit", name=state.named(who), **{kind: held}).labelled(f"Edit {held}")
    return state.refusal(who, f"already has {held}.", advise("Change it instead", edit), field=kind)


class _SheetOptions(Command):
    st: Annotated[Score, opt("Strength.", "N"), Wording("ST", usual=True)] = None
    dx: Annotated[Score, opt("Dexterity.", "N"), Wording("DX", usual=True)] = None
    iq: Annotated[Score, opt("Intelligence.", "N"), Wording("IQ", usual=True)] = None
    ht: Annotated[Reserve, opt("Health.", "N"), Wording("HT", usual=True)] = None
    will: Annotated[Score, opt("Will, if not IQ.", "N")] = None
    per: Annotated[Score, opt("Perception, if not IQ.", "N")] = None
    hp: Annotated[Score, opt("Full Hit Points, if not the same as ST.", "N"), Wording("Full HP")] = None
    fp: Annotated[
        Score, opt("Full Fatigue Points, if not the same as HT. A machine has 0.", "N"), Wording("Full FP")
    ] = None
    skills: Annotated[
        Labels,
        opt("A skill and its level.", "NAME=N", flag="--skill", many=True, items=Items(valued=True)),
        Wording(usual=True, example="Stealth=13", parts="skill"),
    ] = ()
    traits: Annotated[
        Labels, opt("A trait, such as Common Sense.", "TRAIT", flag="--trait", many=True, items=Items())
    ] = ()

    def given(self) -> dict[str, int]:
        """The scores that were given, by attribute."""
        return {name: score for name in ATTRIBUTES if (score := getattr(self, name.lower())) is not None}

    def learn(self, decision: GurpsDecision, who: str) -> None:
        """Emit the skills and traits that are new or changed."""
        sheet = decision.state.sheets[who]
        spelling = {key(skill): skill for skill in sheet.skills}
        levels = {}
        for typed, level in parse_levels(
            self.skills, "skills", "Stealth=13", release=decision.release
        ).items():
            if attribute := same(typed, ROLLED_ATTRIBUTES):
                raise Refusal(
                    f"{attribute} is an attribute, not a skill.",
                    say("Give its score as ", FieldName(attribute.lower()), "."),
                    field="skills",
                )
            skill = spelling.get(key(typed), typed)
            if sheet.skills.get(skill) != level:
                levels[skill] = level
        if levels:
            decision.emit(SkillsLearned(who=who, levels=levels))
        held = set(map(key, sheet.traits))
        if traits := {key(trait): trait for trait in self.traits if key(trait) not in held}:
            decision.emit(TraitsGained(who=who, traits=tuple(traits.values())))


class AddCharacter(_SheetOptions, NewCharacter):
    """Add a character. ST, DX, IQ and HT are 10 unless given."""

    verb = "character add"
    caption = "Add a character"
    example = 'character add Ada --iq 12 --will 14 --skill "Meditation=13" --trait "Common Sense"'

    current_fp: Annotated[Signed | None, opt("Fatigue Points now, if not full.", "N"), Wording("FP now")] = (
        None
    )
    current_hp: Annotated[Signed | None, opt("Hit Points now, if not full.", "N"), Wording("HP now")] = None

    def gives_stats(self) -> bool:
        return bool(self.given() or self.skills or self.traits)

    def write_sheet(self, decision: GurpsDecision, who: str) -> None:
        given, scores = self.given(), dict[str, int]()
        for name in ATTRIBUTES:
            usual = (
                scores[BASED_ON[name]] if name in BASED_ON else decision.state.number("attributes.default")
            )
            scores[name] = given.get(name, usual)
        fp = scores["FP"] if self.current_fp is None else self.current_fp
        hp = scores["HP"] if self.current_hp is None else self.current_hp
        if abs(fp) > scores["FP"]:
            raise Refusal(
                say(FieldName("current_fp"), f" must be from -{scores['FP']} to {scores['FP']}."),
                say("Change it, or raise ", FieldName("fp"), "."),
            )
        if hp > scores["HP"]:
            raise Refusal(
                say(FieldName("current_hp"), f" can be at most {scores['HP']}."),
                say("Lower it, or raise ", FieldName("hp"), "."),
            )
        decision.emit(SheetWritten(who=who, attributes=scores))
        self.learn(decision, who)
        decision.move("sources:opening", f"{who}:{FP}", scores["FP"], "opening", "full")
        decision.move(f"{who}:{FP}", "losses:fatigue", scores["FP"] - fp, "fatigue", "already lost")
        if hp < scores["HP"]:
            decision.emit(Injured(who=who, amount=scores["HP"] - hp, reason="already lost"))


class EditCharacter(_SheetOptions, CharacterEdit):
    """Change a sheet, with a note of why. Will, Per, HP and FP move with their attributes unless given."""

    verb = "character edit"
    caption = "Edit a sheet"
    example = 'character edit Ada --iq 13 --note "miscopied"'
    adding = AddCharacter

    drop: Annotated[Labels, opt("Remove a skill or trait.", "NAME", many=True), Wording("Remove")] = ()

    def edit(self, decision: GurpsDecision) -> None:
        who, sheet = self.name, decision.state.sheets[self.name]
        moves = {name: score - sheet.attributes[name] for name, score in self.given().items()}
        if not sheet.attributes["FP"]:
            moves.setdefault("FP", 0)  # A machine gains none with its HT.
        for name, base in BASED_ON.items():
            lowest = 1 if name == "FP" else 0
            moves.setdefault(name, max(moves.get(base, 0), lowest - sheet.attributes[name]))
        for name, by in moves.items():
            if by:
                decision.emit(AttributeAdjusted(who=who, attribute=name, by=by))
        # FP already lost stay lost, down to the new floor.
        change = max(moves["FP"], -sheet.attributes["FP"] - decision.state.fp(who))
        decision.move("sources:edit", f"{who}:{FP}", max(change, 0), "edit", "full FP changed")
        decision.move(f"{who}:{FP}", "losses:edit", max(-change, 0), "edit", "full FP changed")
        for text in self.drop:
            line = pick(text, [*sheet.skills, *sheet.traits], f"skill or trait of {decision.name(who)}'s")
            is_skill = line in sheet.skills
            decision.emit(
                SkillDropped(who=who, skill=line) if is_skill else TraitDropped(who=who, trait=line)
            )
        self.learn(decision, who)
