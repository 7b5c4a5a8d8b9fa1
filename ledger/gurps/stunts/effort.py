"""Extra effort: more of an ability's level for one feat."""

from typing import Annotated, Any

from ledger.advice import advise, retry
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.grammar import Amount, Wording, opt
from ledger.gurps.links.combining import extra_heavy_load
from ledger.gurps.rolls import Mod, steps_in
from ledger.gurps.state import GurpsDecision
from ledger.gurps.stunts.attempts import EFFORT, StuntRoll
from ledger.gurps.stunts.tasks import WithAbility
from ledger.names import Names
from ledger.spans import ARROW, say


class EffortMade(Personal):
    """The level holds for that one feat, so the sheet does not change."""

    kind = "effort_made"

    ability: str
    level: int
    gained: int
    load: int | None = None

    def tell(self, names: Names) -> str:
        lifts = "" if self.load is None else f", extra-heavy load {self.load:,} lb"
        if not self.gained:
            return f"{self.ability} stays at {self.level}{lifts}"
        return say(f"{self.ability} {self.level - self.gained}", ARROW, f"{self.level}{lifts}")

    def toned(self) -> str:
        return "good" if self.gained else ""

    def extras(self) -> dict[str, Any]:
        return {"level": self.level} | ({} if self.load is None else {"load": self.load})


class AbilityPushed(Personal):
    """Extra effort on an ability without levels. The GM says what there is more of."""

    kind = "ability_pushed"
    told = "{ability} has no level, so its range, area or duration is {percent}% greater"
    tone = "good"

    ability: str
    percent: int

    def extras(self) -> dict[str, Any]:
        return {"level": None}


class Effort(WithAbility):
    """Push an ability's level for one feat: Will plus Talent, at -1 for each 5%, for 1 FP."""

    verb = "effort"
    caption = "Extra effort"
    example = "effort Ada Telekinesis --percent 30"
    player_options = ("percent", "mod")

    percent: Annotated[Amount, opt("How much more.", "N"), Wording("Percent more")]
    mod: Mod = 0

    def decide(self, decision: GurpsDecision) -> None:
        task = self.task(decision, decision.state.ability_named(self.name, self.ability))
        if self.percent > (most := decision.state.number("effort.most")):
            raise Refusal(
                f"Extra effort adds at most {most}%.",
                advise("Try for that much or less", retry(percent=most).labelled(f"Try for +{most}%")),
            )
        aim = f"+{self.percent}%"
        penalty = (f"for {aim}", -steps_in(self.percent, decision.state.number("effort.step")))
        stunt_roll = StuntRoll(task, EFFORT, aim, f"extra effort on {task.name}, {aim}", (penalty,), self.mod)
        attempt = stunt_roll.prepare(decision)
        if task.level is None:
            if stunt_roll.run(decision, attempt).success:
                decision.emit(AbilityPushed(who=self.name, ability=task.name, percent=self.percent))
            return
        gain = task.level * self.percent // 100
        decision.quote(f"Success makes {task.name} {task.level + gain}", level=task.level + gain)
        gained = gain if stunt_roll.run(decision, attempt).success else 0
        level = task.level + gained
        decision.emit(
            EffortMade(
                who=self.name,
                ability=task.name,
                level=level,
                gained=gained,
                load=extra_heavy_load(decision.state, task.name, level),
            )
        )
