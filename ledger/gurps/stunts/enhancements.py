"""Temporary enhancements."""

from typing import Annotated

from pydantic import Field

from ledger.advice import advise, retry
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.grammar import Amount, Items, Label, Wording, opt
from ledger.gurps.rolls import Mod, steps_in
from ledger.gurps.state import GurpsDecision, GurpsState, SheetChange, Stunt, duration_text, enhanced_by
from ledger.gurps.stunts.attempts import ENHANCE, ExtraFp, SkillOpt, StuntRoll
from ledger.gurps.stunts.guidelines import objections
from ledger.gurps.stunts.tasks import Task, WithAbility
from ledger.names import Names


class AdviceOverruled(Personal):
    kind = "advice_overruled"
    tone = "warn"

    ability: str
    objections: tuple[str, ...]

    def tell(self, names: Names) -> str:
        return f"The GM allows it, although {'; '.join(self.objections)}"


class AbilityEnhanced(SheetChange):
    kind = "ability_enhanced"
    tone = "good"
    writing = ("ability as stunt",)
    using = ("ability", "skill")

    ability: str
    percent: int
    enhancements: tuple[str, ...] = ()
    extra_fp: int = 0
    skill: str = ""
    # None is one use.
    seconds: int | None = None

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].stunts[self.ability] = Stunt(
            self.ability,
            percent=self.percent,
            enhancements=list(self.enhancements),
            extra_fp=self.extra_fp,
            skill=self.skill,
            until=None if self.seconds is None else state.clock + self.seconds,
        )

    def tell(self, names: Names) -> str:
        gain = enhanced_by(self.percent, list(self.enhancements))
        return f"{names[self.who]}'s {self.ability} gains {gain} for {duration_text(self.seconds)}"


def enhancement_roll(
    decision: GurpsDecision, task: Task, stunt: Stunt, mod: int, maintained: bool = False
) -> StuntRoll:
    aim = enhanced_by(stunt.percent, stunt.enhancements)
    penalty = (f"for +{stunt.percent}%", -steps_in(stunt.percent, decision.state.number("enhance.step")))
    purpose = f"enhancing {task.name}, {aim}"
    return StuntRoll(task, ENHANCE, aim, purpose, (penalty,), mod, stunt.extra_fp, stunt.skill, maintained)


class Enhance(WithAbility):
    """Add temporary enhancements: Will (HT if physical) plus Talent, at -1 for each 10%, for 2 FP.

    Success gives one use, or a minute of an ongoing ability. A critical failure needs a fourth die.
    """

    verb = "enhance"
    example = 'enhance Ada Laser --percent 50 --with "Area Effect" --fp 2'
    player_options = ("percent", "enhancements", "fp", "skill", "mod")

    percent: Annotated[
        Amount, opt("What the enhancements are worth together.", "N"), Wording("Worth, in percent")
    ]
    enhancements: Annotated[
        tuple[Label, ...],
        Field(max_length=20),
        opt(
            "An enhancement, with its level.",
            "NAME[=N]",
            flag="--with",
            many=True,
            items=Items(),
            refers="enhancement",
        ),
        Wording(usual=True, example="Area Effect=1", parts="enhancement"),
    ] = ()
    fp: ExtraFp = 0
    skill: SkillOpt = ""
    allowed: Annotated[
        bool, opt("Go against the rulebook's advice. The audit lists it."), Wording("Allow it anyway")
    ] = False
    mod: Mod = 0

    def decide(self, decision: GurpsDecision) -> None:
        task = self.task(decision, decision.state.ability_named(self.name, self.ability))
        if against := objections(decision.state, task.name, task.ability, self.enhancements):
            if not self.allowed:
                raise Refusal(
                    f"That goes against the rulebook's advice: {'; '.join(against)}.",
                    advise("The GM may permit it anyway", retry(allowed=True).labelled("Allow it")),
                    field="enhancements" if self.enhancements else "ability",
                )
            decision.emit(AdviceOverruled(who=self.name, ability=task.name, objections=tuple(against)))
        stunt = Stunt(task.name, self.percent, list(self.enhancements), extra_fp=self.fp, skill=self.skill)
        stunt_roll = enhancement_roll(decision, task, stunt, self.mod)
        if stunt_roll.run(decision, stunt_roll.prepare(decision)).success:
            decision.emit(
                AbilityEnhanced(
                    who=self.name,
                    ability=task.name,
                    percent=self.percent,
                    enhancements=self.enhancements,
                    extra_fp=self.fp,
                    skill=self.skill,
                    seconds=decision.state.number("stunts.lasts") if task.ability.ongoing else None,
                )
            )
