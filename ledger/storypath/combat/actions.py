"""The actions of a fight: attacking, defending, recovering and readying a weapon."""

from typing import Annotated, Literal

from ledger.command import Command
from ledger.errors import Refusal
from ledger.grammar import Label, NameArg, arg, opt
from ledger.names import Names
from ledger.storypath.characters.complications import clear, clearable, suffer
from ledger.storypath.characters.weapons import (
    REMEDIES,
    WeaponDropped,
    WeaponReadied,
    WeaponThrown,
    check_usable,
    own_weapon,
)
from ledger.storypath.derived import check_able, check_alive, defense, rating
from ledger.storypath.events import CharacterEvent, StorypathDecision, emit_all
from ledger.storypath.rolls import pools
from ledger.storypath.rolls.rolling import Modifiers, PoolArg, begin_action, check_free
from ledger.storypath.rolls.successes import PoolRolled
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

    deed: str

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).stance.acted = True

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} takes an action to {self.deed}"


def _give_turn(decision: StorypathDecision, who: str, deed: str) -> None:
    if decision.state.fight(who).stance.acted:
        raise Refusal(
            f"{decision.name(who)} has acted this round, and {deed} takes the whole turn. Wait for `round`."
        )
    decision.emit(TurnGivenUp(who=who, deed=deed))


class Attack(Modifiers):
    """Roll against the target's Defense. Damage and every other effect is then bought with `stunt`."""

    verb = "attack"
    section = "Combat"
    example = 'attack Ilsa Draugr "Close Combat+Might" --weapon Spear'

    name: NameArg
    target: Annotated[str, arg("TARGET", refers="character")]
    pool: PoolArg
    kind: Annotated[Literal["close", "ranged", "thrown", "grapple"], opt("Close if not given.")] = "close"
    weapon: Annotated[Label, opt("Unarmed if not given.", "WEAPON", refers="weapon")] = ""

    def decide(self, decision: StorypathDecision) -> None:
        state, who = decision.state, self.name
        if self.target == who:
            raise Refusal(f"{decision.name(who)} cannot attack themselves. Name another target.")
        begin_action(decision, who)
        check_alive(state, self.target)
        if weapon := self.weapon and own_weapon(state, who, self.weapon):
            check_usable(state, who, weapon, self.kind)
        tags = tuple(state.sheets[who].weapons[weapon].tags) if weapon else ()
        kind = self._kind(decision, weapon, tags)
        usual = defense(state, self.target, who)
        self.make(decision, who, self.pool, usual, self.target, attack=kind, weapon=weapon, qualities=tags)
        if weapon and kind == "thrown":
            decision.emit((WeaponDropped if "single" in tags else WeaponThrown)(who=who, weapon=weapon))

    def _kind(self, decision: StorypathDecision, weapon: str, tags: tuple[str, ...]) -> str:
        name, other = decision.name(self.name), decision.state.fight(self.name).grappling
        if not other:
            if self.kind == "grapple":
                raise Refusal(f"{name} is not in a grapple. Make a close attack and buy `establish-grapple`.")
            return self.kind
        if other != self.target:
            raise Refusal(
                f"{name} is grappling {decision.name(other)} and can attack nobody else. Break free first."
            )
        if "grapple" not in tags and (weapon or self.kind in ("ranged", "thrown")):
            raise Refusal(
                f"{name} is in a grapple, where only weapons tagged grapple can be used.\n"
                "Attack bare-handed with --kind grapple, or break free."
            )
        return "grapple" if self.kind == "close" else self.kind


class Defend(Command):
    """Roll the best of Stamina, Resolve and Composure, once a round, for successes to spend on defensive stunts."""

    verb = "defend"
    section = "Combat"
    example = "defend Draugr"
    player_options = ("full",)

    name: NameArg
    full: Annotated[bool, opt("Give the turn to it: twice the dice, which can also `brace`.")] = False

    def decide(self, decision: StorypathDecision) -> None:
        state, who = decision.state, self.name
        check_able(state, who)
        if state.fight(who).stance.defended:
            raise Refusal(f"{decision.name(who)} has defended this round. Begin the next `round` first.")
        trait = max(state.words("combat.resilience"), key=lambda trait: rating(state, who, trait))
        dice = rating(state, who, trait)
        if self.full:
            begin_action(decision, who)
            _give_turn(decision, who, "a full defense")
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
    """Roll against the lowest Complication held, and clear it. `buyoff` clears further ones."""

    verb = "recover"
    section = "Combat"
    example = "recover Ilsa Athletics+Dexterity --only"
    player_options = ("difficulty", "enhancement", "complications", "path", "specialty", "momentum", "only")

    name: NameArg
    pool: PoolArg
    only: Annotated[bool, opt("Take no other action this turn, for 2 Enhancement.")] = False

    def decide(self, decision: StorypathDecision) -> None:
        state, who = decision.state, self.name
        if self.helping:
            raise Refusal(
                "A helper's successes go to the leader and clear nothing. Use `roll` with --helping."
            )
        begin_action(decision, who)
        fight = state.fight(who)
        if not (lowest := next(iter(clearable(fight)), "")):
            raise Refusal(
                f"{decision.name(who)} holds no Complication that can be recovered from. `show` lists them."
            )
        # Outside counted rounds there is no turn to give up.
        if self.only and state.scene.round:
            _give_turn(decision, who, "recovering")
        bonus = state.number("combat.recover_only") * self.only
        if self.make(decision, who, self.pool, fight.complications[lowest].level, bonus=bonus):
            emit_all(decision, clear(state, who, lowest))


class Ready(Command):
    """Reload or pick up a weapon, as an action of its own. With no roll, waiting Complications are suffered."""

    verb = "ready"
    section = "Combat"
    example = "ready Ilsa Spear"

    name: NameArg
    weapon: Annotated[Label, arg("WEAPON", refers="weapon")]

    def decide(self, decision: StorypathDecision) -> None:
        state, who = decision.state, self.name
        check_free(state, who)
        weapon = own_weapon(state, who, self.weapon)
        if (roll := state.fight(who).open) and any(it.item == weapon for it in roll.facing.values()):
            # The last action has yet to cost them this weapon.
            begin_action(decision, who)
            if weapon not in state.sheets[who].weapons:
                raise Refusal(
                    f"{decision.name(who)} loses {weapon} as the last roll closes. `buyoff` keeps it."
                )
        now = state.sheets[who].weapons[weapon].state
        if now in ("ready", "sundered"):
            raise Refusal(
                f"{decision.name(who)}'s {weapon} is {now}. {REMEDIES.get(now, '`attack` with it.')}"
            )
        if state.fight(who).grappling:
            raise Refusal(f"{decision.name(who)} is in a grapple and can only wrestle. Break free first.")
        decision.emit(ActionTaken(who=who, deed=f"ready {weapon}"))
        decision.emit(WeaponReadied(who=who, weapon=weapon))
        for key, complication in list(state.fight(who).complications.items()):
            # One with no consequence of its own burdens a roll, so it waits for one.
            if complication.consequence and not complication.lasting:
                emit_all(decision, suffer(state, who, key))
