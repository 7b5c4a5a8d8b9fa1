"""What every stunt shares: the roll, its price, and how long a success lasts."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from ledger.advice import advise, retry, suggest
from ledger.common.clock import span
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.grammar import Count, Label, Wording, opt
from ledger.gurps.repeats import count_attempt, repeat_penalty
from ledger.gurps.rolls import Attempt, Modifier, SuccessRolled
from ledger.gurps.state import Ability, GurpsDecision, GurpsState, SheetChange
from ledger.gurps.stunts.tasks import Task
from ledger.names import Names, key, pick

EFFORT, ENHANCE, IMPROVISE = "effort", "enhance", "improvise"
ExtraFp = Annotated[
    Count, opt("Each extra FP cancels 1 of the stunt's penalty.", "N"), Wording("Extra FP", usual=True)
]
SkillOpt = Annotated[Label, opt("Roll this skill, based on Will or HT.", "SKILL", refers="skill")]


class StuntHistoryEvent(Personal):
    """Something that belongs in a character's stunt history."""

    def tags(self) -> Iterable[str]:
        return (*super().tags(), "stunts", f"stunts:{self.who}")


class StuntTried(StuntHistoryEvent):
    """`fp` is the price to the whole group."""

    kind = "stunt_tried"
    in_scene = True
    using = ("ability",)

    stunt: str
    ability: str
    aim: str
    success: bool
    critical: bool = False
    fp: int = 0
    maintained: bool = False
    link: str = ""

    def tell(self, names: Names) -> str:
        return "No FP spent: a critical success is free" if self.success and self.critical else ""


class StuntMaintained(SheetChange):
    kind = "stunt_maintained"
    tone = "good"
    using = ("name as stunt",)

    name: str
    seconds: int

    def apply(self, state: GurpsState) -> None:
        stunt = state.sheets[self.who].stunts[self.name]
        stunt.until = (stunt.until or state.clock) + self.seconds

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} keeps up {self.name} for {span(self.seconds)} more"


class StuntLapsed(SheetChange):
    kind = "stunt_lapsed"
    dropping = ("name as stunt",)

    name: str
    # False for a single use that was used up, whose end is not worth a line.
    unused: bool = True

    def apply(self, state: GurpsState) -> None:
        del state.sheets[self.who].stunts[self.name]

    def tell(self, names: Names) -> str:
        return f"{names[self.who]}'s stunt with {self.name} ends" if self.unused else ""


def stunt_cost(state: GurpsState, stunt: str, extra_fp: int) -> int:
    """The FP for one attempt at a kind of stunt, unless it is a critical success."""
    return state.number(f"{stunt}.fp") + extra_fp


def repeat_key(stunt: str, ability: str) -> str:
    """What failures in a row are counted under."""
    return f"{stunt}:{key(ability)}"


def attribute_for(stunt: str, ability: Ability) -> str:
    return "HT" if ability.physical and stunt != EFFORT else "Will"


def open_to_stunts(state: GurpsState, ability: Ability) -> bool:
    return {"exotic": ability.exotic, "power": bool(ability.power)}.get(state.word("stunts.open_to"), True)


def require_stunts_allowed(state: GurpsState, task: Task) -> None:
    if not open_to_stunts(state, task.ability):
        kind = "exotic abilities" if state.word("stunts.open_to") == "exotic" else "the abilities of a power"
        allow = suggest("rules set", settings=("stunts.open_to=all",))
        raise Refusal(
            f"At this table stunts are only for {kind}, and {task.name} is not one.",
            advise(
                "Use another ability, or change the rule", allow.labelled("Allow stunts with every ability")
            ),
            field="ability",
        )


@dataclass(frozen=True, slots=True)
class StuntRoll:
    """The roll for a stunt, and its cost. `stunt` is EFFORT, ENHANCE or IMPROVISE, as in the settings."""

    task: Task
    stunt: str
    aim: str
    purpose: str
    penalties: tuple[Modifier, ...]
    mod: int
    extra_fp: int = 0
    skill: str = ""
    maintained: bool = False

    def prepare(self, decision: GurpsDecision) -> Attempt:
        """Work out and quote the roll. Whatever can be refused is refused here, before any die."""
        require_stunts_allowed(decision.state, self.task)
        penalty = -sum(amount for _, amount in self.penalties)
        if self.extra_fp > penalty:
            raise Refusal(
                f"Extra FP only cancel the penalty, which is -{penalty} here.",
                advise("Spend that many or fewer", retry(fp=penalty).labelled(f"Spend {penalty} extra FP")),
            )
        modifiers = [
            *self.penalties,
            ("extra FP", self.extra_fp),
            ("combined Talent" if self.task.link else "Talent", self.task.talent),
            repeat_penalty(decision.state, self.task.leader, repeat_key(self.stunt, self.task.name)),
            ("situation", self.mod),
        ]
        purpose = f"{self.purpose}, maintained" if self.maintained else self.purpose
        attempt = Attempt(self.task.leader, purpose, *self._trait(decision), modifiers)
        needed_fp = self.extra_fp + attempt.shortfall(decision.state)
        advice = advise("Try for less.")
        if self.stunt != EFFORT and needed_fp <= penalty:
            advice = advise(
                "Try for less, or spend extra FP", retry(fp=needed_fp).labelled(f"Spend {needed_fp} extra FP")
            )
        attempt.require_a_chance(decision, advice)
        cost = stunt_cost(decision.state, self.stunt, self.extra_fp)
        price = self.task.price_text(decision, cost)
        attempt.quote(decision, f"costs {price}; free on a critical success", fp=cost)
        return attempt

    def run(self, decision: GurpsDecision, attempt: Attempt) -> SuccessRolled:
        """Roll, apply a critical failure, and pay."""
        task, rolled = self.task, attempt.roll(decision)
        for who in task.members:
            count_attempt(decision, who, repeat_key(self.stunt, self.task.name), rolled.success)
        if rolled.fumbled:
            task.suffer_critical_failure(decision, self._outage(decision))
        cost = (
            0 if rolled.success and rolled.critical else stunt_cost(decision.state, self.stunt, self.extra_fp)
        )
        decision.emit(
            StuntTried(
                who=task.leader,
                stunt=self.stunt,
                ability=task.name,
                aim=self.aim,
                success=rolled.success,
                critical=rolled.critical,
                fp=cost,
                maintained=self.maintained,
                link=task.link,
            )
        )
        if cost:
            task.pay(decision, cost, self.stunt, self.purpose)
        return rolled

    def _trait(self, decision: GurpsDecision) -> tuple[str, int]:
        """The name and level of the attribute or skill that is rolled."""
        who = self.task.leader
        sheet = decision.state.sheets[who]
        attribute = attribute_for(self.stunt, self.task.ability)
        if not self.skill:
            return attribute, sheet.attributes[attribute]
        skill = pick(self.skill, sheet.skills, f"skill of {decision.name(who)}'s")
        level = sheet.skills[skill] - sheet.attributes["IQ"] + sheet.attributes[attribute]
        return f"{attribute}-based {skill}", level

    def _outage(self, decision: GurpsDecision) -> int:
        """Seconds that the ability is offline after a critical failure."""
        rule = decision.state.number
        if self.stunt == ENHANCE:
            return decision.roll(rule("enhance.outage_die"), "seconds offline", self.task.leader)
        return rule("improvise.outage") if self.stunt == IMPROVISE else 0
