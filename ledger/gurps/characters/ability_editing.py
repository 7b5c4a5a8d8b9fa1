"""Adding, changing and removing abilities."""

from typing import Annotated, Any, ClassVar

from msgspec import to_builtins

from ledger.advice import advise, suggest
from ledger.command import Command
from ledger.common.characters import begin_edit
from ledger.errors import Refusal
from ledger.grammar import USUAL, WHY, Amount, Count, Items, Label, NameArg, Wording, opt
from ledger.gurps.characters.abilities import (
    ATTACK,
    AbilityArg,
    AbilityGained,
    AbilityLost,
    AbilityRevised,
)
from ledger.gurps.characters.editing import Labels, already_has, parse_levels
from ledger.gurps.state import SWITCHES, Ability, GurpsDecision
from ledger.names import key, pick, same


class _AbilityOptions(Command):
    section = "Characters"

    name: NameArg
    ability: AbilityArg
    power: Annotated[Label, opt("The power that it belongs to, if any.", "POWER", refers="power"), USUAL] = ""
    level: Annotated[Count | None, opt("Its level, if it comes in levels.", "N"), USUAL] = None
    type: Annotated[Label, opt("Such as attack, defense or sense.", "TYPE", refers="type"), USUAL] = ""
    physical: Annotated[bool, opt("Its stunts roll HT, not Will.")] = False
    ongoing: Annotated[bool, opt("Its stunts last a minute, not one use.")] = False
    passive: Annotated[bool, opt("It is always on.")] = False
    exotic: Annotated[bool, opt("It is exotic or supernatural.")] = False
    enhancements: Annotated[
        Labels,
        opt("A permanent one, with its level.", "NAME=N", flag="--enhancement", many=True, items=Items()),
        Wording(example="Area Effect=2", parts="enhancement"),
    ] = ()
    limitations: Annotated[Labels, opt("A permanent one.", "TEXT", flag="--limitation", many=True)] = ()
    damage: Annotated[
        Label, opt("An attack's kind of damage, such as burning.", "KIND"), Wording("Kind of damage")
    ] = ""
    fp_cost: Annotated[Count | None, opt("FP that each use costs.", "N"), Wording("FP a use")] = None
    uses: Annotated[Amount | None, opt("Uses in a game day, if limited.", "N"), Wording("Uses a day")] = None

    def merged_with(self, decision: GurpsDecision, old: Ability) -> dict[str, Any]:
        """The fields of `old`, with whatever was given in their place."""
        fields: dict[str, Any] = to_builtins(old)
        del fields["used"], fields["offline_until"]
        for name in ("level", "fp_cost", "uses"):
            if (number := getattr(self, name)) is not None:
                fields[name] = number
        levels = parse_levels(self.enhancements, "enhancements", "Area Effect=2", 1, decision.release)
        for enhancement, level in levels.items():
            fields["enhancements"][same(enhancement, old.enhancements) or enhancement] = level
        return fields | {
            "power": decision.state.power_named(self.name, self.power) if self.power else old.power,
            "type": key(self.type) or old.type or (ATTACK if self.damage else ""),
            "damage": key(self.damage) or old.damage,
            "limitations": list(dict.fromkeys([*old.limitations, *self.limitations])),
            **{switch: True for switch in SWITCHES if getattr(self, switch)},
        }


class AddAbility(_AbilityOptions):
    """Give a character an ability, as part of a power or on its own."""

    verb = "ability add"
    caption = "Add an ability"
    example = "ability add Ada Laser --power Light --points 40 --type attack --damage burning"

    points: Annotated[Count, opt("Its cost in character points, after modifiers.", "N")]

    def decide(self, decision: GurpsDecision) -> None:
        sheet, owner = decision.state.sheets[self.name], decision.state.named(self.name)
        if held := same(self.ability, sheet.abilities):
            raise already_has(decision.state, self.name, "ability", held)
        if held := same(self.ability, sheet.stunts):
            raise decision.state.refusal(
                self.name,
                f"is improvising {held}.",
                advise("First use it", suggest("use", name=owner, ability=held).labelled(f"Use {held}")),
                advise("Then let time pass until the stunt ends", suggest("turn").labelled("Next turn")),
                field="ability",
            )
        fields = self.merged_with(decision, Ability(self.points))
        decision.emit(AbilityGained(who=self.name, ability=self.ability, **fields))


class EditAbility(_AbilityOptions):
    """Change an ability, with a note of why. What is not given stays as it is."""

    verb = "ability edit"
    caption = "Edit an ability"
    remarks_wording: ClassVar = {"note": WHY}
    example = 'ability edit Ada Laser --points 50 --note "bought with 10 points"'

    points: Annotated[Count | None, opt("Its cost in character points, after modifiers.", "N"), USUAL] = None
    drop: Annotated[
        Labels,
        opt("Remove an enhancement or limitation, or a switch such as passive.", "NAME", many=True),
        Wording("Remove"),
    ] = ()

    def decide(self, decision: GurpsDecision) -> None:
        name = decision.state.ability_named(self.name, self.ability)
        old = decision.state.sheets[self.name].abilities[name]
        fields = self.merged_with(decision, old)
        if self.points is not None:
            fields["points"] = self.points
        for text in self.drop:
            optional = [field for field in (*SWITCHES, "power", "level", "uses") if fields[field]]
            part = pick(text, [*fields["enhancements"], *fields["limitations"], *optional], f"part of {name}")
            if part in fields["enhancements"]:
                del fields["enhancements"][part]
            elif part in fields["limitations"]:
                fields["limitations"].remove(part)
            else:
                fields[part] = getattr(Ability(0), part)
        if fields.items() <= to_builtins(old).items():
            raise Refusal(f"That would change nothing about {name}.", "Give the details that differ.")
        begin_edit(decision, self.name)
        decision.emit(AbilityRevised(who=self.name, ability=name, **fields))


class RemoveAbility(Command):
    """Take an ability off a sheet, with a note of why."""

    verb = "ability remove"
    caption = "Remove an ability"
    remarks_wording: ClassVar = {"note": WHY}
    section = "Characters"
    example = 'ability remove Ada Laser --note "burned out"'

    name: NameArg
    ability: AbilityArg

    def decide(self, decision: GurpsDecision) -> None:
        name = decision.state.ability_named(self.name, self.ability)
        begin_edit(decision, self.name)
        decision.emit(AbilityLost(who=self.name, ability=name))
