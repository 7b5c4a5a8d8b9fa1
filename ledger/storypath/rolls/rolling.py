"""Making a roll: Skill + Attribute against a Difficulty."""

from typing import Annotated, Any

from ledger.command import Command
from ledger.errors import Refusal
from ledger.grammar import Label, NameArg, arg, opt
from ledger.names import counted, same
from ledger.storypath.characters.complications import ComplicationFaced
from ledger.storypath.characters.editing import Labels, SmallNumber, name_and_number
from ledger.storypath.characters.enhancement import usable_enhancement
from ledger.storypath.derived import can_act, check_able, check_alive, held_complications, rating
from ledger.storypath.events import StorypathDecision, emit_all
from ledger.storypath.rolls import complex_actions, momentum, pools
from ledger.storypath.rolls.successes import PoolRolled, apply_outcome, close_all
from ledger.storypath.state import ACTION, StorypathState

PoolArg = Annotated[Label, arg("Skill+Attribute", refers="pool-of-dice")]
HIGHEST_COMPLICATION = 1000


def check_free(state: StorypathState, who: str) -> None:
    check_able(state, who)
    if deed := state.fight(who).stance.committed:
        raise Refusal(f"{state.name_of(who)} has given this turn to {deed}. Begin the next `round` first.")


def begin_action(decision: StorypathDecision, who: str) -> None:
    """A new action closes the last, and what follows from that may leave them unable to take it."""
    check_free(decision.state, who)
    close_all(decision, who)
    if not can_act(decision.state, who):
        raise Refusal(
            f"Closing the last roll would leave {decision.name(who)} Taken Out, so this one cannot be made.\n"
            "Buy off the Complication, or close that roll with `done`."
        )


class Modifiers(Command):
    """The options that `roll`, `attack` and `recover` share."""

    difficulty: Annotated[SmallNumber | None, opt("Successes needed, if not the usual.", "N")] = None
    enhancement: Annotated[SmallNumber, opt("Successes added if the dice show any.", "N")] = 0
    complications: Annotated[
        Labels, opt("A Complication to buy off or suffer.", "NAME=N", flag="--complication", many=True)
    ] = ()
    path: Annotated[bool, opt("The roll draws on a Path, so it can twist Fate.")] = False
    specialty: Annotated[bool, opt("A Specialty applies, so failure gives more Momentum.")] = False
    momentum: Annotated[SmallNumber, opt("Dice bought with Momentum.", "N")] = 0
    toward: Annotated[str, opt("The complex action that a success advances.", "ACTION", refers=ACTION)] = ""
    helping: Annotated[str, opt("Give every success to this leader.", "NAME", refers="character")] = ""

    def make(
        self,
        decision: StorypathDecision,
        who: str,
        pool: str,
        usual: int,
        other: str = "",
        bonus: int = 0,
        **facts: Any,
    ) -> bool:
        """Roll against the `usual` Difficulty and say whether it succeeded. `facts` go to the event."""
        state = decision.state
        traits = pools.skill_and_attribute(state, pool)
        self._check(decision, who)
        difficulty = usual if self.difficulty is None else self.difficulty
        difficulty += state.fight(other).difficult if other not in ("", who) else 0
        difficulty *= not self.helping
        boosts = usable_enhancement(state, who, traits, other if self.verb == "attack" else "")
        enhancement = self.enhancement + bonus + sum(boost.amount for boost in boosts)
        dice = sum(rating(state, who, trait) for trait in traits) + self._bought_dice(decision, who)
        complications = self._complications(decision, who)
        pools.quote(decision, who, "+".join(traits), dice, difficulty or bool(self.helping), enhancement)
        throw = pools.throw(decision, who, "+".join(traits), dice)
        successes = throw.hits + enhancement if throw.hits else 0
        botch = not throw.hits and 1 in throw.faces
        success = successes >= (difficulty or bool(self.helping)) and not botch
        emit_all(decision, boosts)
        decision.emit(
            PoolRolled(
                **self.model_dump(include={"path", "specialty", "toward", "helping"}),
                **facts,
                who=who,
                other=other,
                entry=decision.number,
                verb=self.verb,
                traits=traits,
                pool=dice,
                faces=throw.faces,
                target_number=throw.target,
                difficulty=difficulty,
                enhancement=enhancement,
                momentum_dice=self.momentum,
                successes=successes,
                success=success,
                botch=botch,
            )
        )
        emit_all(decision, complications)
        if not success and self.verb != "recover":
            momentum.award_consolation(decision, who, self.specialty, botch)
        if (roll := state.fight(who).open) and not roll.doomed_by:
            apply_outcome(decision, who, roll, success)
        return success

    def _check(self, decision: StorypathDecision, who: str) -> None:
        if self.helping == who:
            raise Refusal(
                f"{decision.name(who)} cannot help their own roll. Name the leader after --helping."
            )
        if self.helping:
            check_able(decision.state, self.helping)
        if self.toward:
            complex_actions.check_roller(decision.state, self.toward, self.helping or who)

    def _bought_dice(self, decision: StorypathDecision, who: str) -> int:
        if self.momentum and decision.state.roster[who].npc:
            raise Refusal(
                f"Momentum belongs to the players, and {decision.name(who)} is an NPC. Leave --momentum out."
            )
        price = self.momentum * decision.state.number("momentum.die")
        momentum.spend(
            decision, price, "dice", f"{counted(self.momentum, 'die', 'dice')} for {decision.name(who)}"
        )
        return self.momentum

    def _complications(self, decision: StorypathDecision, who: str) -> list[ComplicationFaced]:
        taken = list(held_complications(decision.state.fight(who)))
        faced = []
        for text in self.complications:
            key, level = name_and_number(text, "Alarm=2")
            if not 1 <= level <= HIGHEST_COMPLICATION:
                raise Refusal(f"A Complication is from 1 to {HIGHEST_COMPLICATION:,}, not {level}.")
            if same(key, taken):
                raise Refusal(
                    f'{decision.name(who)} already faces "{key}". Give this Complication another name.'
                )
            taken.append(key)
            faced.append(ComplicationFaced(who=who, key=key, level=level))
        return faced


class Roll(Modifiers):
    """Roll Skill + Attribute. Successes past the Difficulty stay open for `stunt` and `buyoff` until `done`.

    With --dice, give the pool's faces first and those of the dice that 10s add last.
    """

    verb = "roll"
    section = "Rolls"
    example = "roll Ilsa Athletics+Might --difficulty 2 --complication Alarm=1"
    player_options = (
        "difficulty",
        "enhancement",
        "complications",
        "path",
        "specialty",
        "momentum",
        "toward",
        "helping",
    )

    name: NameArg
    pool: PoolArg
    target: Annotated[str, opt("Whom the action is against.", "NAME", refers="character")] = ""

    def decide(self, decision: StorypathDecision) -> None:
        begin_action(decision, self.name)
        if self.target:
            check_alive(decision.state, self.target)
        self.make(decision, self.name, self.pool, decision.state.number("roll.difficulty"), self.target)
