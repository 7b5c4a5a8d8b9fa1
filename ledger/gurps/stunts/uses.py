"""Using an ability, as it is or with a stunt on it."""

from contextlib import suppress
from typing import Any, cast

from ledger.advice import Named, advise, suggest
from ledger.audience import EVERYONE, Audience
from ledger.command import FollowUp, Past
from ledger.common.amending.secrecy import audience_of_latest
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.gurps.links.combining import extra_heavy_load
from ledger.gurps.state import GurpsDecision, GurpsState, SheetChange, Stunt, enhanced_by
from ledger.gurps.stunts.defaults import AbilityImprovised
from ledger.gurps.stunts.enhancements import AbilityEnhanced
from ledger.gurps.stunts.tasks import WithAbility
from ledger.names import Names, counted, pick, same


class AbilityUsed(Personal):
    kind = "ability_used"
    in_scene = True
    using = ("ability", "ability as stunt", "serving_as as stunt")

    ability: str
    serving_as: str = ""
    enhanced: str = ""
    level: int | None = None
    load: int | None = None
    penalty: int = 0

    def tell(self, names: Names) -> str:
        parts = [
            f"{names[self.who]} uses {self.ability}",
            "" if self.level is None else f" {self.level}",
            f" as {self.serving_as}" if self.serving_as else "",
            f", enhanced {self.enhanced}" if self.enhanced else "",
            "" if self.load is None else f", extra-heavy load {self.load:,} lb",
            f"; rolls to use it are at -{self.penalty}" if self.penalty else "",
        ]
        return "".join(parts)

    def extras(self) -> dict[str, Any]:
        return {} if self.level is None else {"level": self.level}


class UseCounted(SheetChange):
    kind = "use_counted"
    touching = ("ability",)

    ability: str

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].abilities[self.ability].used += 1


class UsesRefreshed(SheetChange):
    kind = "uses_refreshed"
    touching = ("ability",)

    ability: str
    uses: int

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].abilities[self.ability].used -= self.uses

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} regains {counted(self.uses, 'use')} of {self.ability}"


class StuntSpent(SheetChange):
    """It stays known until time passes, so that the roll to hit can come after the `use`."""

    kind = "stunt_spent"
    touching = ("name as stunt",)

    name: str

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].stunts[self.name].spent = True


class OnlyUsualEffects(Personal):
    """Always secret."""

    kind = "only_usual_effects"
    told = "For the GM only: the stunt was impossible, so {ability} has only its usual effects"
    tone = "warn"

    ability: str


def find_ability(state: GurpsState, who: str, text: str) -> tuple[str, str, Stunt | None]:
    """The name that was meant, the sheet's ability behind it, and any stunt filed under that name."""
    sheet = state.sheets[who]
    name = pick(text, [*sheet.abilities, *sheet.improvised()], f"ability of {state.name_of(who)}'s")
    stunt = sheet.stunts.get(name)
    return name, stunt.ability if stunt else name, stunt


def _run_out(owner: Named, name: str, stunt: Stunt) -> Refusal:
    if stunt.spent:
        again = suggest("improvise", name=owner, ability=stunt.ability, new=name, points=stunt.points)
        again = again.filled(type=stunt.type or None, how=stunt.how or None)
        advice = advise("Roll for it again", again.labelled(f"Improvise {name}"))
    else:
        advice = advise(
            "Keep it up", suggest("maintain", name=owner, ability=name).labelled(f"Maintain {name}")
        )
    return Refusal(f"{owner.name}'s {name} has run out.", advice, field="ability")


def audience_of_stunt(history: Past, who: str, name: str, stunt: Stunt) -> Audience:
    """Those who were told of the roll that began it."""
    if name == stunt.ability:
        return audience_of_latest(history, AbilityEnhanced, who, ability=name)
    return audience_of_latest(history, AbilityImprovised, who, name=name)


class Use(FollowUp, WithAbility):
    """Use an ability. It pays the FP cost and one of the day's uses, and never rolls."""

    verb = "use"
    caption = "Use an ability"
    example = "use Ada Laser"
    player_options = ()

    def audience_followed(self, history: Past) -> Audience:
        state = cast(GurpsState, history.state)
        with suppress(Refusal):
            name, _, stunt = find_ability(state, self.name, self.ability)
            if stunt and stunt.in_effect(state.clock):
                return audience_of_stunt(history, self.name, name, stunt)
        return EVERYONE

    def decide(self, decision: GurpsDecision) -> None:
        who = self.name
        name, first, stunt = find_ability(decision.state, who, self.ability)
        improvised = name != first
        if stunt and not stunt.in_effect(decision.state.clock):
            if improvised:
                raise _run_out(decision.state.named(who), name, stunt)
            stunt = None
        task = self.task(decision, first)
        cost, level = task.ability.fp_cost, None if improvised else task.level
        decision.quote(f"{name} costs {task.price_text(decision, cost)}", fp=cost)
        decision.emit(
            AbilityUsed(
                who=who,
                ability=first,
                serving_as=name if improvised else "",
                enhanced=enhanced_by(stunt.percent, stunt.enhancements) if stunt and not improvised else "",
                level=level,
                load=extra_heavy_load(decision.state, first, level),
                penalty=decision.state.number("improvise.unfamiliar") if improvised else 0,
            )
        )
        if stunt and stunt.futile:
            decision.emit(OnlyUsualEffects(who=who, ability=first, secret=True))
        if stunt and stunt.until is None:
            decision.emit(StuntSpent(who=who, name=name))
        for member in task.members:
            abilities = decision.state.sheets[member].abilities
            if (theirs := same(first, abilities)) and abilities[theirs].used < (abilities[theirs].uses or 0):
                decision.emit(UseCounted(who=member, ability=theirs))
        task.pay(decision, cost, "use", name)
