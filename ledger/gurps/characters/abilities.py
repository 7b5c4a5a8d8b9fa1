"""Abilities: what a character can do, and whether it is working."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Annotated, Any

from ledger.advice import advise, suggest
from ledger.command import Command
from ledger.common.characters import begin_edit
from ledger.common.clock import span
from ledger.errors import Refusal
from ledger.grammar import Amount, Count, Label, NameArg, arg, opt
from ledger.gurps.characters.editing import Lines, numbered
from ledger.gurps.state import Ability, GurpsState, SheetChange, Table
from ledger.names import Names, counted, key, pick, same

ATTACK = "attack"
SWITCHES = ("physical", "ongoing", "passive", "exotic")
AbilityArg = Annotated[Label, arg("ABILITY", refers="ability")]


class _Described(SheetChange):
    ability: str
    points: int
    power: str = ""
    level: int | None = None
    type: str = ""
    physical: bool = False
    ongoing: bool = False
    passive: bool = False
    exotic: bool = False
    enhancements: Mapping[str, int] = {}
    limitations: tuple[str, ...] = ()
    damage: str = ""
    fp_cost: int = 0
    uses: int | None = None

    def built(self) -> Ability:
        fields = self.model_dump(exclude={"who", "ability", "secret"})
        fields["limitations"] = list(self.limitations)
        return Ability(**fields)

    def summary(self) -> str:
        level = "" if self.level is None else f" {self.level}"
        return f"{self.ability}{level} ({', '.join(features(self.built()))})"


class AbilityGained(_Described):
    kind = "ability_gained"

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].abilities[self.ability] = self.built()

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} has {self.summary()}"


class AbilityRevised(_Described):
    kind = "ability_revised"

    def apply(self, state: GurpsState) -> None:
        abilities = state.sheets[self.who].abilities
        old, new = abilities[self.ability], self.built()
        new.used, new.offline_until = old.used, old.offline_until
        abilities[self.ability] = new

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} now has {self.summary()}"


class AbilityLost(SheetChange):
    kind = "ability_lost"

    ability: str

    def apply(self, state: GurpsState) -> None:
        sheet = state.sheets[self.who]
        del sheet.abilities[self.ability]
        sheet.stunts = {name: it for name, it in sheet.stunts.items() if it.ability != self.ability}

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} no longer has {self.ability}"


class WentOffline(SheetChange):
    kind = "went_offline"

    ability: str
    seconds: int

    def apply(self, state: GurpsState) -> None:
        ability = state.sheets[self.who].abilities[self.ability]
        ability.offline_until = max(ability.offline_until or 0, state.clock + self.seconds)

    def tell(self, names: Names) -> str:
        return f"{names[self.who]}'s {self.ability} is offline for {span(self.seconds)}"

    def tone(self) -> str:
        return "bad"


class CameOnline(SheetChange):
    kind = "came_online"

    ability: str

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].abilities[self.ability].offline_until = None

    def tell(self, names: Names) -> str:
        return f"{names[self.who]}'s {self.ability} works again"


def features(ability: Ability) -> list[str]:
    said = [
        ability.power,
        counted(ability.points, "point"),
        f"{ability.damage} {ability.type}".strip(),
        *(switch for switch in SWITCHES if getattr(ability, switch)),
        f"{ability.fp_cost} FP a use" if ability.fp_cost else "",
        f"{counted(ability.uses, 'use')} a day" if ability.uses else "",
    ]
    return [feature for feature in said if feature]


def require_working(state: GurpsState, who: str, name: str) -> None:
    sheet, owner = state.sheets[who], state.named(who)
    ability = sheet.abilities[name]
    if ability.power and (power := sheet.powers[ability.power]).crippled:
        length = "good" if power.crippled_until is None else span(power.crippled_until - state.clock)
        raise Refusal(
            f"{owner.name}'s {name} is unavailable: {ability.power} is crippled for {length}.",
            advise(
                "Use an ability of another power, or end the crippling",
                suggest("cripple", name=owner, power=ability.power, lift=True).labelled(
                    f"Restore {ability.power}"
                ),
            ),
            field="ability",
            about=[owner],
        )
    if ability.offline_until is not None:
        left = ability.offline_until - state.clock
        raise Refusal(
            f"{owner.name}'s {name} is offline for {span(left)}.",
            advise(
                "It works again when that time has passed",
                suggest("wait", count=left, unit="seconds").labelled(f"Wait {span(left)}"),
            ),
            field="ability",
            about=[owner],
        )


def require_available(state: GurpsState, who: str, name: str) -> None:
    require_working(state, who, name)
    if not state.sheets[who].available(name):
        raise Refusal(
            f"{state.name_of(who)} has no uses of {name} left today.",
            advise(
                "They refresh when the game day ends",
                suggest("wait", count=1, unit="days").labelled("Wait a day"),
            ),
            field="ability",
            about=[state.named(who)],
        )


class _Details(Command):
    section = "Characters"

    name: NameArg
    ability: AbilityArg
    power: Annotated[Label, opt("The power that it belongs to.", "POWER", refers="power")] = ""
    level: Annotated[Count | None, opt("Its level, if it comes in levels.", "N")] = None
    type: Annotated[Label, opt("Such as attack, defense or sense.", "TYPE", refers="type")] = ""
    physical: Annotated[bool, opt("Its stunts roll HT, not Will.")] = False
    ongoing: Annotated[bool, opt("Its stunts last a minute, not one use.")] = False
    passive: Annotated[bool, opt("It is always on.")] = False
    exotic: Annotated[bool, opt("It is exotic or supernatural.")] = False
    enhancements: Annotated[
        Lines, opt("A permanent one, with its level.", "NAME=N", flag="--enhancement", many=True)
    ] = ()
    limitations: Annotated[Lines, opt("A permanent one.", "TEXT", flag="--limitation", many=True)] = ()
    damage: Annotated[Label, opt("An attack's kind of damage, such as burning.", "KIND")] = ""
    fp_cost: Annotated[Count | None, opt("FP that each use costs.", "N")] = None
    uses: Annotated[Amount | None, opt("Uses in a game day, if limited.", "N")] = None

    def over(self, decision: Table, old: Ability) -> dict[str, Any]:
        """The fields of `old`, with whatever was given in their place."""
        fields = asdict(old)
        del fields["used"], fields["offline_until"]
        for name in ("level", "fp_cost", "uses"):
            if (number := getattr(self, name)) is not None:
                fields[name] = number
        for enhancement, level in numbered(self.enhancements, "enhancements", "Area Effect=2", 1).items():
            fields["enhancements"][same(enhancement, old.enhancements) or enhancement] = level
        return fields | {
            "power": decision.state.power_named(self.name, self.power) if self.power else old.power,
            "type": key(self.type) or old.type or (ATTACK if self.damage else ""),
            "damage": key(self.damage) or old.damage,
            "limitations": list(dict.fromkeys([*old.limitations, *self.limitations])),
            **{switch: True for switch in SWITCHES if getattr(self, switch)},
        }


class AddAbility(_Details):
    """Give a character an ability, as part of a power or on its own."""

    verb = "ability add"
    example = "ability add Ada Laser --power Light --points 40 --type attack --damage burning"

    points: Annotated[Count, opt("Its cost in character points, after modifiers.", "N")]

    def decide(self, decision: Table) -> None:
        sheet, owner = decision.state.sheets[self.name], decision.state.named(self.name)
        if held := same(self.ability, sheet.abilities):
            raise Refusal(
                f"{owner.name} already has {held}.",
                advise(
                    "Change it instead",
                    suggest("ability edit", name=owner, ability=held).labelled(f"Edit {held}"),
                ),
                field="ability",
                about=[owner],
            )
        if held := same(self.ability, sheet.stunts):
            raise Refusal(
                f"{owner.name} is improvising {held}.",
                advise("First use it", suggest("use", name=owner, ability=held).labelled(f"Use {held}")),
                advise("Then let time pass until the stunt ends", suggest("turn").labelled("Next turn")),
                field="ability",
                about=[owner],
            )
        decision.emit(
            AbilityGained(who=self.name, ability=self.ability, **self.over(decision, Ability(self.points)))
        )


class EditAbility(_Details):
    """Change an ability. What is not given stays as it is. Needs a --note."""

    verb = "ability edit"
    example = 'ability edit Ada Laser --points 50 --note "bought with 10 points"'

    points: Annotated[Count | None, opt("Its cost in character points, after modifiers.", "N")] = None
    drop: Annotated[
        Lines, opt("Remove an enhancement or limitation, or a switch such as passive.", "NAME", many=True)
    ] = ()

    def decide(self, decision: Table) -> None:
        name = decision.state.ability_named(self.name, self.ability)
        old = decision.state.sheets[self.name].abilities[name]
        fields = self.over(decision, old)
        if self.points is not None:
            fields["points"] = self.points
        for text in self.drop:
            optional = [it for it in (*SWITCHES, "power", "level", "uses") if fields[it]]
            part = pick(text, [*fields["enhancements"], *fields["limitations"], *optional], f"part of {name}")
            if part in fields["enhancements"]:
                del fields["enhancements"][part]
            elif part in fields["limitations"]:
                fields["limitations"].remove(part)
            else:
                fields[part] = getattr(Ability(0), part)
        if fields.items() <= asdict(old).items():
            raise Refusal(
                f"That would change nothing about {name}.",
                "Give the details that differ.",
                about=[decision.state.named(self.name)],
            )
        begin_edit(decision, self.name)
        decision.emit(AbilityRevised(who=self.name, ability=name, **fields))


class RemoveAbility(Command):
    """Take an ability off a sheet. Needs a --note."""

    verb = "ability remove"
    section = "Characters"
    example = 'ability remove Ada Laser --note "burned out"'

    name: NameArg
    ability: AbilityArg

    def decide(self, decision: Table) -> None:
        name = decision.state.ability_named(self.name, self.ability)
        begin_edit(decision, self.name)
        decision.emit(AbilityLost(who=self.name, ability=name))
