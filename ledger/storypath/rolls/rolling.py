"""Making a roll: Skill + Attribute against a Difficulty."""

from typing import Annotated, Any

from ledger.advice import TO_FILL, advise, retry
from ledger.command import Command
from ledger.errors import Refusal
from ledger.grammar import USUAL, Items, Label, NameArg, Wording, arg, opt
from ledger.names import counted, same
from ledger.storypath import next_steps
from ledger.storypath.characters.complications import ComplicationFaced
from ledger.storypath.characters.editing import Labels, SmallNumber, name_and_number
from ledger.storypath.characters.enhancement import usable_enhancement
from ledger.storypath.checks import check_able, check_alive
from ledger.storypath.derived import can_act, held_complications
from ledger.storypath.events import StorypathDecision, emit_all
from ledger.storypath.rolls import complex_actions, momentum, pools
from ledger.storypath.rolls.open_rolls import PoolRolled
from ledger.storypath.rolls.successes import apply_outcome, close_all
from ledger.storypath.state import ACTION, StorypathState

PoolArg = Annotated[
    Label,
    arg("Skill+Attribute", refers="pool-of-dice"),
    Wording(hint="A Skill and an Attribute, as in: Athletics+Dexterity", parts="pool"),
]
HIGHEST_COMPLICATION = 1000
# What a player may declare with a roll or an attack.
DECLARED = ("path", "specialty", "momentum", "toward", "helping")


def check_free(state: StorypathState, who: str) -> None:
    """Refuse someone who cannot act, or who has given up this turn."""
    check_able(state, who)
    if activity := state.fight(who).stance.committed:
        raise state.refusal(who, f"has given this turn to {activity}.", next_steps.ROUND_FIRST, field="name")


def begin_action(decision: StorypathDecision, who: str) -> None:
    """A new action closes the last, and what follows from that may leave them unable to take it."""
    state = decision.state
    check_free(state, who)
    facing = dict(roll.facing) if (roll := state.fight(who).open) else {}
    close_all(decision, who)
    if not can_act(state, who):
        buyoffs = [
            next_steps.buy_off(state, who, key, held.level)
            for key, held in facing.items()
            if held.consequence == "injury"
        ]
        raise Refusal(
            f"Closing the last roll would leave {decision.name(who)} Taken Out, so this one cannot be made.",
            advise("Buy off the Complication, or close that roll", *buyoffs, next_steps.done(state, who)),
            field="name",
        )


class Modifiers(Command):
    """The options that `roll`, `attack` and `recover` share."""

    difficulty: Annotated[SmallNumber | None, opt("The successes needed, if not the usual.", "N"), USUAL] = (
        None
    )
    enhancement: Annotated[SmallNumber, opt("Successes added if the dice show any.", "N")] = 0
    complications: Annotated[
        Labels,
        opt(
            "A Complication to buy off or suffer.",
            "NAME=N",
            flag="--complication",
            many=True,
            items=Items(valued=True),
        ),
        Wording(example="Alarm=2", parts="complication"),
    ] = ()
    path: Annotated[
        bool, opt("The roll draws on a Path, so it can twist Fate."), Wording("Draws on a Path")
    ] = False
    specialty: Annotated[
        bool, opt("A Specialty applies, so failure gives more Momentum."), Wording("A Specialty applies")
    ] = False
    momentum: Annotated[
        SmallNumber, opt("Dice bought with Momentum.", "N"), Wording("Dice from Momentum")
    ] = 0
    toward: Annotated[str, opt("The complex action that a success advances.", "ACTION", refers=ACTION)] = ""
    helping: Annotated[str, opt("Give every success to this leader.", "NAME", refers="character")] = ""

    def roll_pool(
        self,
        decision: StorypathDecision,
        who: str,
        pool: str,
        usual: int,
        other: str = "",
        bonus: int = 0,
        **event_fields: Any,
    ) -> bool:
        """Roll against the `usual` Difficulty and say whether it succeeded."""
        state = decision.state
        traits, dice = pools.named_pool(state, who, pool)
        self._check(state, who)
        difficulty = usual if self.difficulty is None else self.difficulty
        if other not in ("", who):
            difficulty += state.fight(other).difficult
        needed = difficulty
        if self.helping:
            # A helper pays no Difficulty, but has to roll a success to give.
            difficulty, needed = 0, 1
        boosts = usable_enhancement(state, who, traits, other if self.verb == "attack" else "")
        enhancement = self.enhancement + bonus + sum(boost.amount for boost in boosts)
        dice += self._bought_dice(decision, who)
        complications = self._complications(state, who)
        pools.quote(decision, who, pools.called(traits), dice, needed, enhancement)
        throw = pools.throw(decision, who, pools.called(traits), dice)
        successes = throw.hits + enhancement if throw.hits else 0
        botch = not throw.hits and 1 in throw.faces
        success = successes >= needed and not botch
        emit_all(decision, boosts)
        decision.emit(
            PoolRolled(
                **self.model_dump(include={"path", "specialty", "toward", "helping"}),
                **event_fields,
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

    def _check(self, state: StorypathState, who: str) -> None:
        if self.helping == who:
            advice = advise("Choose whom they help", retry(helping=TO_FILL).labelled("Choose the leader"))
            raise state.refusal(who, "cannot help their own roll.", advice, field="helping")
        if self.helping:
            check_able(state, self.helping, "helping")
        if self.toward:
            complex_actions.check_open(state, self.toward, "toward")
            field = "helping" if self.helping else "name"
            complex_actions.check_interval_left(state, self.toward, self.helping or who, field)

    def _bought_dice(self, decision: StorypathDecision, who: str) -> int:
        if self.momentum and decision.state.roster[who].npc:
            raise Refusal(
                f"Momentum belongs to the players, and {decision.name(who)} is an NPC.",
                advise("Roll without it", retry(momentum=None).labelled("Roll without Momentum")),
            )
        price = self.momentum * decision.state.number("momentum.die")
        reason = f"{counted(self.momentum, 'die', 'dice')} for {decision.name(who)}"
        momentum.spend(decision, price, "dice", reason, "momentum")
        return self.momentum

    def _complications(self, state: StorypathState, who: str) -> list[ComplicationFaced]:
        taken = list(held_complications(state.fight(who)))
        faced = []
        for text in self.complications:
            key, level = name_and_number(text, "Alarm=2", "complications")
            if not 1 <= level <= HIGHEST_COMPLICATION:
                raise Refusal(
                    f"A Complication is from 1 to {HIGHEST_COMPLICATION:,}, not {level}.",
                    field="complications",
                )
            if same(key, taken):
                advice = "Give this Complication another name."
                raise state.refusal(who, f'already faces "{key}".', advice, field="complications")
            taken.append(key)
            faced.append(ComplicationFaced(who=who, key=key, level=level))
        return faced


class Roll(Modifiers):
    """Roll Skill + Attribute, or for an NPC a number of dice.

    Successes past the Difficulty stay open for `stunt` and `buyoff` until `done`.
    With --dice, give the pool's faces first and those of the dice that 10s add last.
    """

    verb = "roll"
    section = "Rolls"
    example = "roll Ilsa Athletics+Might --difficulty 2 --complication Alarm=1"
    player_options = ("difficulty", "enhancement", "complications", *DECLARED)

    name: NameArg
    pool: PoolArg
    target: Annotated[
        str, opt("Whom the action is against.", "NAME", refers="character"), Wording("Against")
    ] = ""

    def decide(self, decision: StorypathDecision) -> None:
        begin_action(decision, self.name)
        if self.target:
            check_alive(decision.state, self.target, "target")
        self.roll_pool(decision, self.name, self.pool, decision.state.number("roll.difficulty"), self.target)
