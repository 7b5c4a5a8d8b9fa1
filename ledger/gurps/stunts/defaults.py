"""Abilities at default: making one ability serve as another."""

from typing import Annotated, Literal

from ledger.advice import advise, retry, suggest
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.grammar import Amount, Count, Label, Wording, opt
from ledger.gurps.characters.abilities import ATTACK
from ledger.gurps.rolls import Attempt, Mod, steps_in
from ledger.gurps.state import GurpsDecision, GurpsState, SheetChange, Stunt, duration_text
from ledger.gurps.stunts.attempts import (
    IMPROVISE,
    ExtraFp,
    SkillOpt,
    StuntHistoryEvent,
    StuntRoll,
)
from ledger.gurps.stunts.guidelines import base_name
from ledger.gurps.stunts.tasks import Task, WithAbility
from ledger.names import Names, key, same
from ledger.spans import FieldName, say


class AbilityImprovised(SheetChange):
    kind = "ability_improvised"
    tone = "good"
    writing = ("name as stunt",)
    using = ("ability", "skill")

    ability: str
    name: str
    points: int
    type: str = ""
    how: str = ""
    extra_fp: int = 0
    skill: str = ""
    # None is one use.
    seconds: int | None = None

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].stunts[self.name] = Stunt(
            self.ability,
            points=self.points,
            type=self.type,
            how=self.how,
            extra_fp=self.extra_fp,
            skill=self.skill,
            until=None if self.seconds is None else state.clock + self.seconds,
        )

    def tell(self, names: Names) -> str:
        return f"{names[self.who]}'s {self.ability} serves as {self.name} for {duration_text(self.seconds)}"


class WarnedOff(StuntHistoryEvent):
    kind = "warned_off"
    told = "{who} sees that {ability} cannot serve as {name}, and spends nothing"
    tone = "warn"
    using = ("ability",)

    ability: str
    name: str


class ProvedFutile(Personal):
    """Always secret: the stunt seems to have worked."""

    kind = "proved_futile"
    told = "For the GM only: {name} is impossible, so the ability will have only its usual effects"
    tone = "warn"

    name: str

    def apply(self, state: GurpsState) -> None:
        state.sheets[self.who].stunts[self.name].futile = True


def improvised_roll(
    decision: GurpsDecision,
    task: Task,
    name: str,
    stunt: Stunt,
    mod: int,
    maintained: bool = False,
    any_cost: bool = False,
) -> StuntRoll:
    """The roll to make the task's ability serve as `name`. With `any_cost`, the excess adds no penalty."""
    rule, first = decision.state.number, task.ability
    if first.passive:
        raise Refusal(
            f"{task.name} is passive, and only an active ability can serve as another.",
            "Choose an active one.",
            field="ability",
        )
    too_dear = stunt.points > first.points
    if too_dear and not any_cost:
        # The ability may have been edited since a stunt began, and maintaining cannot change its worth.
        advice = advise("Improvise something that costs less, or from another ability.")
        if first.points and not maintained:
            less = retry(points=first.points).labelled(f"Try for {first.points} points")
            advice = advise("Ask for that much or less", less)
        raise Refusal(
            f"{name} cannot be worth more than {task.name}, which costs {first.points} points.",
            advice,
            field="ability" if maintained else "points",
        )
    share, whole = (1, 1) if too_dear else (stunt.points, first.points)
    quarters = steps_in(share * 100, whole * rule("improvise.step"))
    changed = (
        stunt.type != first.type
        or stunt.how == "reverse"
        or (stunt.how == "amplify" and first.type != ATTACK)
    )
    type_penalty = rule("improvise.other_type") if changed else 0
    penalties = (
        (f"for {stunt.points} of {first.points} points", -quarters * rule("improvise.penalty")),
        ("reversed" if stunt.how == "reverse" else "another type", -type_penalty),
    )
    purpose = f"using {task.name} as {name}"
    return StuntRoll(task, IMPROVISE, name, purpose, penalties, mod, stunt.extra_fp, stunt.skill, maintained)


class Improvise(WithAbility):
    """Use an ability as a related one: Will (HT if physical) plus Talent, for 3 FP.

    The roll is at -2 for each quarter of the first ability's cost, and -2 for another type.
    With --impossible, the first three dice are the GM's secret IQ roll.
    """

    verb = "improvise"
    caption = "Use at default"
    example = "improvise Ada Laser --as Flash --points 10"
    player_options = ("new", "points", "type", "how", "fp", "skill", "mod")
    secret_fields = ("impossible", "rashness")
    hiding_the_note = ("impossible",)

    new: Annotated[Label, opt("What to call the new ability.", "NEW", flag="--as"), Wording("Use it as")]
    points: Annotated[
        Amount,
        opt("What it would cost in character points, up to the first ability's own cost.", "N"),
        Wording("Worth, in points"),
    ]
    type: Annotated[Label, opt("Its type, if not the same.", "TYPE", refers="type")] = ""
    how: Annotated[
        Literal["amplify", "moderate", "target", "broadcast", "reverse"] | None,
        opt("How it is done."),
        Wording("How it is done"),
    ] = None
    lasts: Annotated[
        Literal["use", "minute"] | None,
        opt("How long it lasts, if not as the first ability does."),
        Wording("Lasts for one"),
    ] = None
    fp: ExtraFp = 0
    skill: SkillOpt = ""
    impossible: Annotated[bool, opt("It cannot work. A secret IQ roll tells whether the hero sees that.")] = (
        False
    )
    rashness: Annotated[Count | None, opt("The penalty to that IQ roll, if not the usual.", "N")] = None
    mod: Mod = 0

    def decide(self, decision: GurpsDecision) -> None:
        who, sheet = self.name, decision.state.sheets[self.name]
        task = self.task(decision, decision.state.ability_named(who, self.ability))
        if held := same(self.new, sheet.abilities):
            use = suggest("use", name=decision.state.named(who), ability=held).labelled(f"Use {held}")
            advice = advise("Give the new ability another name, or use that one", use)
            raise decision.state.refusal(who, f"already has {held}.", advice, field="new")
        if self.rashness is not None and not self.impossible:
            raise Refusal(
                say(FieldName("rashness"), " changes the secret roll of an impossible stunt."),
                advise(
                    "Say that this one is impossible", retry(impossible=True).labelled("It is impossible")
                ),
            )
        name, type_ = same(self.new, sheet.stunts) or self.new, key(self.type) or task.ability.type
        stunt = Stunt(
            task.name, points=self.points, type=type_, how=self.how or "", extra_fp=self.fp, skill=self.skill
        )
        any_cost = self.impossible and decision.state.rules["impossible.any_cost"]
        stunt_roll = improvised_roll(decision, task, name, stunt, self.mod, any_cost=any_cost)
        insight = self._insight(decision) if self.impossible else None
        attempt = stunt_roll.prepare(decision)
        if insight and insight.roll(decision, secret=True).success:
            decision.emit(WarnedOff(who=who, ability=task.name, name=name))
        elif stunt_roll.run(decision, attempt).success:
            ongoing = self.lasts == "minute" if self.lasts else task.ability.ongoing
            decision.emit(
                AbilityImprovised(
                    who=who,
                    ability=task.name,
                    name=name,
                    points=self.points,
                    type=stunt.type,
                    how=stunt.how,
                    extra_fp=self.fp,
                    skill=self.skill,
                    seconds=decision.state.number("stunts.lasts") if ongoing else None,
                )
            )
            if insight:
                decision.emit(ProvedFutile(who=who, name=name, secret=True))

    def _insight(self, decision: GurpsDecision) -> Attempt:
        """The GM's secret IQ roll for whether the hero sees that the stunt is impossible."""
        sheet, rule = decision.state.sheets[self.name], decision.state.number
        # A sheet may list Common Sense among its abilities, and Bad Temper with its self-control number.
        held = {base_name(trait) for trait in (*sheet.traits, *sheet.abilities)}
        sensible, rash = (
            next((trait for trait in decision.state.words(setting) if base_name(trait) in held), "")
            for setting in ("impossible.sensible", "impossible.rash")
        )
        rashness = self.rashness
        if rashness is None:
            rashness = rule("impossible.rashness") if rash else 0
        modifiers = [(sensible, rule("impossible.sense") if sensible else 0), (rash or "rashness", -rashness)]
        attempt = Attempt(
            self.name, "secret roll to see that it is impossible", "IQ", sheet.attributes["IQ"], modifiers
        )
        attempt.require_a_chance(decision, say("Give a smaller ", FieldName("rashness"), "."))
        attempt.quote(decision, "success warns the player and costs nothing", fp=0, secret=True)
        return attempt
