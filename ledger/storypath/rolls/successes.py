"""The life of a roll's successes: rolled, spent, and closed with a degree."""

from typing import Annotated, Any

from ledger.command import Command
from ledger.errors import Refusal
from ledger.event import Event, Hidden
from ledger.grammar import Label, NameArg, arg
from ledger.names import Names, counted, listed, pick
from ledger.storypath.characters.complications import capitalized, clear, is_faced, suffer
from ledger.storypath.characters.enhancement import EnhancementGained
from ledger.storypath.derived import check_able, held_complications
from ledger.storypath.events import CharacterEvent, StorypathDecision, emit_all
from ledger.storypath.rolls import complex_actions, momentum
from ledger.storypath.state import OpenRoll, StorypathState


def successes(count: int) -> str:
    return counted(count, "success", "successes")


class PoolRolled(CharacterEvent):
    kind = "pool_rolled"

    entry: int
    verb: str
    traits: tuple[str, ...]
    pool: int
    faces: tuple[int, ...]
    target_number: int
    difficulty: int
    successes: int
    success: bool
    botch: bool = False
    enhancement: int = 0
    momentum_dice: int = 0
    attack: str = ""
    weapon: str = ""
    qualities: tuple[str, ...] = ()
    path: bool = False
    specialty: bool = False
    toward: str = ""
    helping: str = ""

    @property
    def hits(self) -> int:
        """The successes of the dice alone."""
        return self.successes and self.successes - self.enhancement

    @property
    def threshold(self) -> int:
        return self.successes - self.difficulty if self.success else 0

    def involves(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.who, self.other, self.toward, self.helping)))

    def without_sheets(self, hidden: Hidden) -> Event | None:
        if hidden(self.who):
            return None
        return self.model_copy(update={"toward": ""}) if self.toward and hidden(self.toward) else self

    def apply(self, state: StorypathState) -> None:
        spent = {"difficulty": self.successes - self.threshold}
        roll = OpenRoll(
            *(self.entry, self.verb, self.traits, self.successes, self.success, self.threshold, spent),
            *(self.other, self.attack, self.weapon, list(self.qualities)),
            *(self.path, self.specialty, self.toward, self.helping),
        )
        roll.injuries_before = state.sheets[self.other].injuries if self.other else 0
        fight = state.fight(self.who)
        fight.stance.defended |= self.verb.endswith("defense")
        if self.verb == "defense":
            fight.guard = roll
            return
        roll.facing = {key: it for key, it in fight.complications.items() if not it.lasting}
        fight.complications = {key: it for key, it in fight.complications.items() if it.lasting}
        fight.open, fight.difficult = roll, 0
        fight.stance.acted |= self.verb != "roll"
        if self.attack == "close" and fight.cover_lasts:
            fight.cover, fight.cover_lasts = 0, False

    def tell(self, names: Names) -> list[str]:
        added = f" and {' '.join(map(str, self.faces[self.pool :]))}" * (len(self.faces) > self.pool)
        enhanced = f" + {self.enhancement} Enhancement" * bool(self.enhancement and self.successes)
        faces = f"{' '.join(map(str, self.faces[: self.pool]))}{added}{enhanced}"
        outcome = "BOTCH" if self.botch else "SUCCESS" if self.success else "FAILURE"
        if self.success and self.difficulty:
            outcome += f", {self.threshold} over"
        return [self._intent(names), f"rolled {faces} = {successes(self.successes)}  {outcome}"]

    def _intent(self, names: Names) -> str:
        deed = {
            "attack": f" attacks {names[self.other]} ({self.attack}{f', {self.weapon}' * bool(self.weapon)})",
            "recover": " tries to recover",
            "defense": " defends",
            "full-defense": " takes a full defense",
        }.get(self.verb, f" against {names[self.other]}" * bool(self.other))
        terms = ["+".join(self.traits), f"{counted(self.pool, 'die', 'dice')} at {self.target_number}+"]
        terms += [f"{self.momentum_dice} from Momentum"] * bool(self.momentum_dice)
        terms += [f"Difficulty {self.difficulty}"] * bool(self.difficulty)
        terms += [f"helping {names[self.helping]}"] * bool(self.helping)
        terms += [f"toward {names[self.toward]}"] * bool(self.toward)
        return f"{names[self.who]}{deed}: {', '.join(terms)}"

    def tone(self) -> str:
        return "good" if self.success else "bad" if self.botch else "warn"

    def as_roll(self) -> dict[str, Any]:
        shown = ("who", "pool", "target_number", "difficulty", "enhancement", "successes", "threshold")
        return {
            **{name: getattr(self, name) for name in (*shown, "success", "botch")},
            "traits": list(self.traits),
            "dice": list(self.faces),
        }


class OpenRollEvent(CharacterEvent):
    """Successes leave an open roll. `guard` tells a reflexive defense from the action beside it."""

    guard: bool = False

    def roll(self, state: StorypathState) -> OpenRoll:
        fight = state.fight(self.who)
        if roll := fight.guard if self.guard else fight.open:
            return roll
        raise LookupError("no roll is open")

    def pay(self, state: StorypathState, purpose: str, amount: int) -> None:
        roll = self.roll(state)
        if amount:
            roll.unspent -= amount
            roll.spent[purpose] = roll.spent.get(purpose, 0) + amount


class BuyoffPaid(OpenRollEvent):
    kind = "buyoff_paid"

    key: str
    cost: int

    def apply(self, state: StorypathState) -> None:
        self.pay(state, "complications", self.cost)

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} buys off {capitalized(self.key)} for {successes(self.cost)}"


class HelpGiven(OpenRollEvent):
    kind = "help_given"

    amount: int

    def apply(self, state: StorypathState) -> None:
        self.pay(state, "help", self.amount)

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} passes {successes(self.amount)} to {names[self.other]}"


class RollClosed(OpenRollEvent):
    kind = "roll_closed"

    successes: int
    spent: dict[str, int]
    left: int
    # None for a roll that failed. `spoiled` names the Complication that made it fail.
    degree: str | None = None
    spoiled: str = ""
    # Closed by `done`, and not by whatever came next.
    declared: bool = False

    def apply(self, state: StorypathState) -> None:
        self.roll(state)
        fight = state.fight(self.who)
        fight.open, fight.guard = (fight.open, None) if self.guard else (None, fight.guard)

    def tell(self, names: Names) -> str:
        if not (self.declared or self.left or self.spoiled):
            return ""
        outcome = f"{self.degree} success" if self.degree else "failure"
        outcome += f", {capitalized(self.spoiled)}" * bool(self.spoiled)
        parts = [f"{amount} on {purpose}" for purpose, amount in self.spent.items()]
        account = f" ({self.successes} rolled: {', '.join([*parts, f'{self.left} left'])})"
        what = "defense" if self.guard else "roll"
        return f"{names[self.who]}'s {what} closes: {outcome}{account * bool(self.successes)}"

    def extras(self) -> dict[str, Any]:
        return {"degree": self.degree} if self.declared else {}


def apply_outcome(decision: StorypathDecision, who: str, roll: OpenRoll, success: bool) -> None:
    """What a roll was for, once nothing can make it fail any more."""
    if roll.helping and success and (amount := roll.unspent):
        decision.emit(HelpGiven(who=who, other=roll.helping, amount=amount))
        decision.emit(EnhancementGained(who=roll.helping, amount=amount, cause="help"))
    if roll.toward:
        complex_actions.count_roll(decision, roll.toward, who, success, helper=bool(roll.helping))


def close(decision: StorypathDecision, who: str, guard: bool = False, declared: bool = False) -> None:
    fight = decision.state.fight(who)
    if not (roll := fight.guard if guard else fight.open):
        return
    spoiled = roll.doomed_by
    for key in list(roll.facing):
        emit_all(decision, suffer(decision.state, who, key))
    degrees = decision.state.words("roll.degrees")
    decision.emit(
        RollClosed(
            who=who,
            guard=guard,
            successes=roll.successes,
            spent={purpose: amount for purpose, amount in roll.spent.items() if amount},
            left=roll.unspent,
            degree=degrees[min(roll.unspent, len(degrees) - 1)] if roll.success and not spoiled else None,
            spoiled=spoiled,
            declared=declared,
        )
    )
    if spoiled:
        if roll.verb in ("roll", "attack"):
            momentum.award_consolation(decision, who, roll.specialty, botch=False)
        apply_outcome(decision, who, roll, success=False)


def close_all(decision: StorypathDecision, who: str, declared: bool = False) -> None:
    close(decision, who, guard=True, declared=declared)
    close(decision, who, declared=declared)


def cannot_pay(state: StorypathState, who: str, what: str, price: int, roll: OpenRoll) -> Refusal:
    return Refusal(
        f"{state.name_of(who)} cannot pay {successes(price)} for {what}: {roll.unspent} open.\n"
        "`stunt list NAME` shows what they can buy, and `done NAME` closes the roll."
    )


def emit_purchase(decision: StorypathDecision, who: str, events: list[Event]) -> None:
    """Emit a purchase, and let an action go ahead if that has lifted what would have failed it."""
    roll = decision.state.fight(who).open
    doomed = roll and roll.doomed_by
    emit_all(decision, events)
    if roll and doomed and not roll.doomed_by:
        apply_outcome(decision, who, roll, success=True)


class Buyoff(Command):
    """Spend open successes to be rid of a Complication. It costs its level."""

    verb = "buyoff"
    section = "Rolls"
    example = "buyoff Ilsa Alarm"
    player_options = ()

    name: NameArg
    complication: Annotated[Label, arg("COMPLICATION", refers="complication")]

    def decide(self, decision: StorypathDecision) -> None:
        who, name, fight = self.name, decision.name(self.name), decision.state.fight(self.name)
        check_able(decision.state, who)
        if not (complications := held_complications(fight)):
            raise Refusal(f"{name} has no Complication to buy off. `done` closes a roll.")
        key = pick(self.complication, complications, "Complication")
        it, title = complications[key], capitalized(key)
        if it.held_down:
            raise Refusal(f"{name} stays {title} while the grapple holds. Break free first.")
        due = fight.open if it.lasting or is_faced(fight, key) else None
        if not (rolls := [roll for roll in (due, fight.guard) if roll]):
            ways = listed(["`roll`", "`attack`", "`recover`", "`defend`"], "or")
            raise Refusal(
                f"{name} has no successes open for {title}. It is bought off after their next {ways}."
            )
        roll = next((roll for roll in rolls if roll.unspent >= it.level), None)
        if roll is None:
            raise cannot_pay(decision.state, who, title, it.level, rolls[0])
        paid = BuyoffPaid(who=who, guard=roll is fight.guard, key=key, cost=it.level)
        emit_purchase(decision, who, [paid, *clear(decision.state, who, key)])


class Done(Command):
    """Close a roll. Complications not bought off are suffered, and the successes left give the degree."""

    verb = "done"
    section = "Rolls"
    example = "done Ilsa"
    player_options = ()

    name: NameArg

    def decide(self, decision: StorypathDecision) -> None:
        close_all(decision, self.name, declared=True)
        if not decision.events:
            raise Refusal(
                f"{decision.name(self.name)} has no roll open. `roll`, `attack` or `defend` makes one."
            )
