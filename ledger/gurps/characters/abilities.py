"""Abilities: what a character can do, and whether it is working."""

from collections.abc import Mapping
from typing import Annotated

from ledger.advice import Named, Suggestion, advise, suggest
from ledger.common.clock import span
from ledger.errors import Refusal
from ledger.grammar import Label, arg
from ledger.gurps.state import SWITCHES, Ability, GurpsState, SheetChange
from ledger.names import Names, counted

ATTACK = "attack"
AbilityArg = Annotated[Label, arg("ABILITY", refers="ability")]


class _AbilityEvent(SheetChange):
    writing = ("ability",)
    using = ("power",)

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

    def as_ability(self) -> Ability:
        fields = self.model_dump(exclude={"who", "ability", "secret"})
        fields["limitations"] = list(self.limitations)
        return Ability(**fields)

    def summary(self) -> str:
        level = "" if self.level is None else f" {self.level}"
        return f"{self.ability}{level} ({', '.join(features(self.as_ability()))})"


class AbilityGained(_AbilityEvent):
    kind = "ability_gained"

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].abilities[self.ability] = self.as_ability()

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} has {self.summary()}"


class AbilityRevised(_AbilityEvent):
    kind = "ability_revised"

    def apply(self, state: GurpsState) -> None:
        abilities = state.sheets[self.who].abilities
        old, new = abilities[self.ability], self.as_ability()
        new.used, new.offline_until = old.used, old.offline_until
        abilities[self.ability] = new

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} now has {self.summary()}"


class AbilityLost(SheetChange):
    kind = "ability_lost"
    told = "{who} no longer has {ability}"
    dropping = ("ability",)

    ability: str

    def apply(self, state: GurpsState) -> None:
        sheet = state.sheets[self.who]
        del sheet.abilities[self.ability]
        sheet.stunts = {name: stunt for name, stunt in sheet.stunts.items() if stunt.ability != self.ability}


class WentOffline(SheetChange):
    kind = "went_offline"
    tone = "bad"
    touching = ("ability",)

    ability: str
    seconds: int

    def apply(self, state: GurpsState) -> None:
        ability = state.sheets[self.who].abilities[self.ability]
        ability.offline_until = max(ability.offline_until or 0, state.clock + self.seconds)

    def tell(self, names: Names) -> str:
        return f"{names[self.who]}'s {self.ability} is offline for {span(self.seconds)}"


class CameOnline(SheetChange):
    kind = "came_online"
    told = "{who}'s {ability} works again"
    touching = ("ability",)

    ability: str

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].abilities[self.ability].offline_until = None


def features(ability: Ability) -> list[str]:
    """An ability's details, each as a short phrase."""
    said = [
        ability.power,
        counted(ability.points, "point"),
        f"{ability.damage} {ability.type}".strip(),
        *(switch for switch in SWITCHES if getattr(ability, switch)),
        f"{ability.fp_cost} FP a use" if ability.fp_cost else "",
        f"{counted(ability.uses, 'use')} a day" if ability.uses else "",
    ]
    return [feature for feature in said if feature]


def remedy(state: GurpsState, who: str, name: str) -> Suggestion:
    """What ends an ability's outage, or else its crippling, or else refreshes its uses."""
    ability = state.sheets[who].abilities[name]
    if ability.offline_until is not None:
        left = ability.offline_until - state.clock
        return suggest("wait", count=left, unit="seconds").labelled(f"Wait {span(left)}")
    if state.sheets[who].disabled(name):
        return _restore(state.named(who), ability.power)
    return suggest("wait", count=1, unit="days").labelled("Wait a day")


def _restore(owner: Named, power: str) -> Suggestion:
    return suggest("cripple", name=owner, power=power, lift=True).labelled(f"Restore {power}")


def require_working(state: GurpsState, who: str, name: str) -> None:
    """Refuse an ability that is offline or whose power is crippled."""
    sheet, owner = state.sheets[who], state.named(who)
    ability = sheet.abilities[name]
    if ability.power and (power := sheet.powers[ability.power]).crippled:
        length = "good" if power.crippled_until is None else span(power.crippled_until - state.clock)
        trouble = f"unavailable: {ability.power} is crippled for {length}"
        advice = advise(
            "Use an ability of another power, or end the crippling", _restore(owner, ability.power)
        )
    elif ability.offline_until is not None:
        trouble = f"offline for {span(ability.offline_until - state.clock)}"
        advice = advise("It works again when that time has passed", remedy(state, who, name))
    else:
        return
    raise Refusal(f"{owner.name}'s {name} is {trouble}.", advice, field="ability")


def require_available(state: GurpsState, who: str, name: str) -> None:
    """Refuse an ability that is not working or has no use left today."""
    require_working(state, who, name)
    if not state.sheets[who].available(name):
        advice = advise("They refresh when the game day ends", remedy(state, who, name))
        raise state.refusal(who, f"has no uses of {name} left today.", advice, field="ability")
