"""The actions of a fight: attacking, defending, recovering and readying a weapon."""

from typing import Annotated, Literal

from ledger.advice import advise, retry, suggest
from ledger.command import Command, Past
from ledger.errors import Refusal
from ledger.grammar import USUAL, Label, NameArg, Wording, arg, opt
from ledger.storypath import next_steps
from ledger.storypath.characters.complications import clear, clearable, suffer
from ledger.storypath.characters.editing import SmallNumber
from ledger.storypath.characters.weapons import (
    WeaponDropped,
    WeaponReadied,
    WeaponThrown,
    check_usable,
    own_weapon,
    weapon_refusal,
)
from ledger.storypath.checks import check_able, check_alive
from ledger.storypath.derived import defense, rating
from ledger.storypath.events import CharacterEvent, StorypathDecision, emit_all
from ledger.storypath.rolls import pools
from ledger.storypath.rolls.open_rolls import PoolRolled
from ledger.storypath.rolls.rolling import DECLARED, Modifiers, PoolArg, begin_action, check_free
from ledger.storypath.state import StorypathState


class TurnGivenUp(CharacterEvent):
    """The character takes no other action this round."""

    kind = "turn_given_up"

    deed: str

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).stance.committed = self.deed


class ActionTaken(CharacterEvent):
    """An action without a roll."""

    kind = "action_taken"
    in_scene = True
    told = "{who} takes an action to {deed}"

    deed: str

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).stance.acted = True


def _give_up_turn(decision: StorypathDecision, who: str, activity: str, field: str) -> None:
    if decision.state.fight(who).stance.acted:
        raise decision.state.refusal(
            who,
            f"has acted this round, and {activity} takes the whole turn.",
            advise("Make the ordinary roll", retry(**{field: None}).labelled("Make the ordinary roll")),
            advise("Or wait for the next round", next_steps.NEXT_ROUND),
            field=field,
        )
    decision.emit(TurnGivenUp(who=who, deed=activity))


class Attack(Modifiers):
    """Roll against the target's Defense. Damage and every other effect is then bought as a stunt."""

    verb = "attack"
    section = "Combat"
    example = 'attack Ilsa Draugr "Close Combat+Might" --weapon Spear'
    player_options = ("kind", "weapon", "enhancement", *DECLARED)

    name: NameArg
    target: Annotated[str, arg("TARGET", refers="character")]
    pool: PoolArg
    difficulty: Annotated[SmallNumber | None, opt("If not the target's Defense.", "N")] = None
    kind: Annotated[
        Literal["close", "ranged", "thrown", "grapple"],
        opt("Close, if none is chosen."),
        Wording("Kind of attack", usual=True),
    ] = "close"
    weapon: Annotated[Label, opt("Bare hands, if none is given.", "WEAPON", refers="weapon"), USUAL] = ""

    def decide(self, decision: StorypathDecision) -> None:
        state, who = decision.state, self.name
        if self.target == who:
            raise state.refusal(who, "cannot attack themselves.", "Choose another target.", field="target")
        begin_action(decision, who)
        check_alive(state, self.target, "target")
        if weapon := self.weapon and own_weapon(state, who, self.weapon):
            check_usable(state, who, weapon, self.kind)
        tags = tuple(state.sheets[who].weapons[weapon].tags) if weapon else ()
        kind = self._kind(decision, weapon, tags)
        usual = defense(state, self.target, who)
        self.roll_pool(
            decision, who, self.pool, usual, self.target, attack=kind, weapon=weapon, qualities=tags
        )
        if weapon and kind == "thrown":
            thrown = WeaponDropped if "single" in tags else WeaponThrown
            decision.emit(thrown(who=who, weapon=weapon))

    def _kind(self, decision: StorypathDecision, weapon: str, tags: tuple[str, ...]) -> str:
        """The kind of attack that is made: in a grapple, a close one is a grapple attack."""
        state = decision.state
        other = state.fight(self.name).grappling
        if not other:
            if self.kind == "grapple":
                close = retry(kind=None).labelled("Close attack")
                advice = advise("Make a close attack, then buy establish-grapple", close)
                raise state.refusal(self.name, "is not in a grapple.", advice, field="kind")
            return self.kind
        if other != self.target:
            opponent = state.named(other)
            raise Refusal(
                f"{decision.name(self.name)} is grappling {opponent.name} and can attack nobody else.",
                advise(
                    "Attack in the grapple to break free",
                    retry(target=opponent).labelled(f"Attack {opponent.name}"),
                ),
            )
        if "grapple" not in tags and (weapon or self.kind in ("ranged", "thrown")):
            unarmed = retry(kind="grapple", weapon=None) if weapon else retry(kind="grapple")
            raise state.refusal(
                self.name,
                "is in a grapple, where only weapons tagged grapple can be used.",
                advise("Attack bare-handed", unarmed.labelled("Attack bare-handed")),
                field="weapon" if weapon else "kind",
            )
        return "grapple" if self.kind == "close" else self.kind


class Defend(Command):
    """Roll the best of Stamina, Resolve and Composure, once a round, for successes to spend on defensive stunts."""

    verb = "defend"
    section = "Combat"
    example = "defend Draugr"
    player_options = ("full",)

    name: NameArg
    full: Annotated[
        bool,
        opt("It takes the turn, rolls twice the dice and can brace."),
        Wording("Full defense", usual=True),
    ] = False

    def decide(self, decision: StorypathDecision) -> None:
        state, who = decision.state, self.name
        check_able(state, who)
        if state.fight(who).stance.defended:
            raise state.refusal(who, "has defended this round.", next_steps.ROUND_FIRST, field="name")
        trait = max(state.words("combat.resilience"), key=lambda trait: rating(state, who, trait))
        dice = rating(state, who, trait)
        if self.full:
            begin_action(decision, who)
            _give_up_turn(decision, who, "a full defense", "full")
            dice *= state.number("combat.full_defense")
        pools.quote(decision, who, trait, dice)
        throw = pools.throw(decision, who, "defense", dice)
        decision.emit(
            PoolRolled(
                who=who,
                entry=decision.number,
                verb="full-defense" if self.full else "defense",
                traits=(trait,),
                pool=dice,
                faces=throw.faces,
                target_number=throw.target,
                difficulty=0,
                successes=throw.hits,
                success=bool(throw.hits),
                botch=not throw.hits and 1 in throw.faces,
            )
        )


class Recover(Modifiers):
    """Roll against the lowest Complication held, and clear it. Further ones can then be bought off."""

    verb = "recover"
    section = "Combat"
    example = "recover Ilsa Athletics+Dexterity --only"
    player_options = ("difficulty", "enhancement", "complications", "path", "specialty", "momentum", "only")

    name: NameArg
    pool: PoolArg
    only: Annotated[
        bool, opt("Take no other action this turn, for 2 Enhancement."), Wording("The whole turn", usual=True)
    ] = False

    def check_for_player(self, history: Past) -> None:
        """At a Difficulty of their own choosing, a player could clear any Complication for nothing."""
        assert isinstance(history.state, StorypathState)
        lowest = next(iter(clearable(history.state.fight(self.name)).values()), None)
        if lowest and self.difficulty is not None and self.difficulty < lowest.level:
            raise Refusal(
                f"Only the Judge can make this easier than Difficulty {lowest.level}.",
                advise("Roll against that", retry(difficulty=None).labelled(f"Difficulty {lowest.level}")),
                field="difficulty",
            )

    def decide(self, decision: StorypathDecision) -> None:
        state, who = decision.state, self.name
        if self.helping:
            leader = state.named(self.helping)
            helping = suggest("roll", name=state.named(who), pool=self.pool, helping=leader)
            raise Refusal(
                "A helper's successes go to the leader and clear nothing.",
                advise("Help with an ordinary roll", helping.labelled("Roll to help")),
                field="helping",
            )
        begin_action(decision, who)
        fight = state.fight(who)
        if not (lowest := next(iter(clearable(fight)), "")):
            raise state.refusal(
                who,
                "holds no Complication that can be recovered from.",
                advise("The sheet lists their Complications", next_steps.show(state, who)),
                field="name",
            )
        # Outside counted rounds there is no turn to give up.
        if self.only and state.scene.round:
            _give_up_turn(decision, who, "recovering", "only")
        bonus = state.number("combat.recover_only") if self.only else 0
        if self.roll_pool(decision, who, self.pool, fight.complications[lowest].level, bonus=bonus):
            emit_all(decision, clear(state, who, lowest))


class Ready(Command):
    """Reload or pick up a weapon, as an action of its own. With no roll, waiting Complications are suffered."""

    verb = "ready"
    caption = "Ready a weapon"
    section = "Combat"
    example = "ready Ilsa Spear"

    name: NameArg
    weapon: Annotated[Label, arg("WEAPON", refers="weapon")]

    def decide(self, decision: StorypathDecision) -> None:
        state, who = decision.state, self.name
        check_free(state, who)
        weapon = own_weapon(state, who, self.weapon)
        facing = roll.facing if (roll := state.fight(who).open) else {}
        risks = {key: held.level for key, held in facing.items() if held.item == weapon}
        at_risk = [next_steps.buy_off(state, who, key, level) for key, level in risks.items()]
        if at_risk:
            # Closing the open roll makes them drop or lose this weapon, so that has to happen first.
            begin_action(decision, who)
            if weapon not in state.sheets[who].weapons:
                raise state.refusal(
                    who,
                    f"loses {weapon} as the last roll closes.",
                    advise("Buy off the Complication to keep it", *at_risk),
                    field="weapon",
                )
        now = state.sheets[who].weapons[weapon].state
        if now in ("ready", "sundered"):
            raise weapon_refusal(state, who, weapon)
        if state.fight(who).grappling:
            raise state.refusal(
                who, "is in a grapple and can only wrestle.", "Break free first.", field="name"
            )
        decision.emit(ActionTaken(who=who, deed=f"ready {weapon}"))
        decision.emit(WeaponReadied(who=who, weapon=weapon))
        for key, complication in list(state.fight(who).complications.items()):
            # A Complication with no consequence only matters to a roll, so it stays until there is one.
            if complication.consequence and not complication.lasting:
                emit_all(decision, suffer(state, who, key))
