"""Initiative, rounds and scenes, and what ends with each."""

from collections.abc import Iterable
from typing import Annotated, Any, cast

from ledger.command import Command, Past
from ledger.common import waiting
from ledger.common.amending.secrecy import Continuation
from ledger.entry import Entry
from ledger.event import Event, Personal
from ledger.grammar import Label, WhoArg, Wording, arg
from ledger.names import Names, pick
from ledger.storypath import derived
from ledger.storypath.characters.weapons import WeaponReadied, weapons_that_are
from ledger.storypath.checks import check_able
from ledger.storypath.events import CharacterEvent, StorypathDecision
from ledger.storypath.rolls import pools
from ledger.storypath.rolls.open_rolls import successes
from ledger.storypath.rolls.successes import close, close_all
from ledger.storypath.state import Fight, Scene, Stance, StorypathState


class InitiativeRolled(CharacterEvent):
    kind = "initiative_rolled"

    traits: tuple[str, ...]
    faces: tuple[int, ...]
    successes: int

    def apply(self, state: StorypathState) -> None:
        state.scene.initiative[self.who] = self.successes

    def tell(self, names: Names) -> str:
        rolled = f"{' '.join(map(str, self.faces))} = {successes(self.successes)}"
        return f"{names[self.who]}: initiative, {'+'.join(self.traits)}, rolled {rolled}"

    def as_roll(self) -> dict[str, Any]:
        return {
            "who": self.who,
            "traits": list(self.traits),
            "dice": list(self.faces),
            "successes": self.successes,
            "threshold": 0,
            "success": None,
            "botch": False,
        }


class RoundsCounted(Event):
    """The round being played becomes the first."""

    kind = "rounds_counted"

    def apply(self, state: StorypathState) -> None:
        state.scene.round = 1


class RoundBegan(Event):
    kind = "round_began"
    leads = True
    told = "Round {number} begins"

    number: int

    def apply(self, state: StorypathState) -> None:
        _start_round(state, self.number)


class RoundsEnded(Event):
    kind = "rounds_ended"
    told = "The round ends, and rounds are no longer counted"

    def apply(self, state: StorypathState) -> None:
        _start_round(state, 0)


def _start_round(state: StorypathState, number: int) -> None:
    state.scene.round = number
    for who in state.in_time():
        sheet = state.sheets[who]
        sheet.fight.stance = Stance()
        if not sheet.fight.cover_lasts:
            sheet.fight.cover = 0


def _clear_fight(state: StorypathState, who: str) -> None:
    state.sheets[who].fight = Fight()
    for weapon in state.sheets[who].weapons.values():
        weapon.state = "ready"


class SceneLeft(Personal):
    """No new scene reaches the retired, so what would last until one ends when they go."""

    kind = "scene_left"

    def apply(self, state: StorypathState) -> None:
        _clear_fight(state, self.who)


def leave_scene(decision: StorypathDecision, who: str) -> None:
    sheet = decision.state.sheets[who]
    engaged = sheet.fight != Fight() or any(weapon.state != "ready" for weapon in sheet.weapons.values())
    if engaged and not decision.state.retired_in_time:
        decision.emit(SceneLeft(who=who))


class SceneBegan(Event):
    kind = "scene_began"
    leads = True
    withheld = ("title",)

    number: int
    entry: int
    title: str = ""

    def apply(self, state: StorypathState) -> None:
        state.scene = Scene(self.number, self.title, self.entry)
        for who in state.in_time():
            _clear_fight(state, who)

    def tell(self, names: Names) -> str:
        return f"Scene {self.number} begins: {self.title}" if self.title else f"Scene {self.number} begins"


def _rounds_played(state: StorypathState) -> int:
    """A fight may begin without initiative, and its first blows are then round 1."""
    if state.scene.round:
        return state.scene.round
    return 1 if any(state.fight(who).stance != Stance() for who in state.in_time()) else 0


def _end_round(decision: StorypathDecision, ending: RoundBegan | RoundsEnded) -> None:
    for who in decision.state.in_time():
        sheet = decision.state.sheets[who]
        close(decision, who, guard=True)
        if sheet.fight.open and sheet.fight.open.verb == "full-defense":
            close(decision, who)
    decision.emit(ending)
    for who in decision.state.in_time():
        for weapon in weapons_that_are(decision.state, who, "loading"):
            decision.emit(WeaponReadied(who=who, weapon=weapon))


class Initiative(Command):
    """Roll Cunning + a Skill for each.

    `status` shows the order, which is not enforced.
    """

    verb = "initiative"
    section = "Combat"
    example = 'initiative Ilsa,Draugr "Close Combat"'

    who: WhoArg
    skill: Annotated[Label, arg("Skill", refers="skill"), Wording("Skill to roll")]

    def decide(self, decision: StorypathDecision) -> None:
        state = decision.state
        skill = pick(self.skill, state.words("traits.skills"), "Skill", field="skill")
        traits = (skill, state.word("combat.initiative"))
        if not state.scene.round:
            decision.emit(RoundsCounted())
        for who in self.who:
            check_able(state, who, "who")
            dice = derived.dice(state, who, *traits)
            with decision.separately():
                pools.quote(decision, who, "initiative", dice)
                throw = pools.throw(decision, who, "initiative", dice)
                decision.emit(
                    InitiativeRolled(who=who, traits=traits, faces=throw.faces, successes=throw.hits)
                )


class FightStep(Continuation):
    def told_in(self, history: Past) -> Iterable[Entry]:
        scene = cast(StorypathState, history.state).scene
        return history.entries(scene.entry, tag=f"kind:{InitiativeRolled.kind}") if scene.round else ()


class Round(FightStep):
    """Begin the next round. Defensive stunts end, and everyone may defend again."""

    verb = "round"
    caption = "Next round"
    section = "Combat"

    def decide(self, decision: StorypathDecision) -> None:
        _end_round(decision, RoundBegan(number=_rounds_played(decision.state) + 1))
        turn = decision.state.number("clock.turn")
        waiting.move_clock(decision, turn, turn)


class NewScene(Command):
    """Begin a scene. Open rolls close, and all is cleared but Momentum, injuries and complex actions."""

    verb = "scene"
    caption = "New scene"
    section = "Combat"
    example = 'scene "The flooded crypt"'

    title: Annotated[Label, arg("TITLE"), Wording(hint="It may stay blank.")] = ""

    def decide(self, decision: StorypathDecision) -> None:
        for who in decision.state.in_time():
            close_all(decision, who)
        decision.emit(
            SceneBegan(number=decision.state.scene.number + 1, entry=decision.number, title=self.title)
        )


class Passing(waiting.Passing):
    """In a fight, a turn of the clock is a round. Time given in other units stops the counting of rounds."""

    def pass_time(self, decision: StorypathDecision, seconds: int, turn: int) -> None:
        played, length = _rounds_played(decision.state), decision.state.number("clock.turn")
        if played and decision.state.clock % length + seconds >= length:
            _end_round(decision, RoundBegan(number=played + seconds // turn) if turn else RoundsEnded())
        super().pass_time(decision, seconds, turn)


class Wait(Passing, waiting.Wait):
    """Move the game clock by turns, seconds, minutes, hours, days or weeks. In a fight, the round ends."""

    verb = "wait"


class Turn(FightStep, Passing, waiting.Turn):
    """Move the game clock by one turn. In a fight, the round ends."""

    verb = "turn"
