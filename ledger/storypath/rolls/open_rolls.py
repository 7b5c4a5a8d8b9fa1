"""The events of a roll: it is made, its successes are spent, and it closes with a degree."""

from collections.abc import Iterable
from itertools import starmap
from typing import Any

from ledger.event import Event, Hidden
from ledger.names import Names, capitalized, counted
from ledger.spans import joined, say, term
from ledger.storypath.events import CharacterEvent
from ledger.storypath.rolls.pools import called
from ledger.storypath.state import OpenRoll, StorypathState


def successes(count: int) -> str:
    return counted(count, "success", "successes")


def without_armor(spent: dict[str, int]) -> dict[str, int]:
    """A roll's spending as players see it: what went on the target's armor counts as stunts."""
    shown = dict(spent)
    if armor := shown.pop("armor", 0):
        shown["stunts"] = shown.get("stunts", 0) + armor
    return shown


def spent_on(purpose: str, amount: int) -> str:
    return say(f"{amount} on ", term(purpose))


def roll_tag(who: str, guard: bool) -> str:
    """The index term of someone's defense rolls, or of their other rolls."""
    return f"{'guard' if guard else 'roll'}:{who}"


class PoolRolled(CharacterEvent):
    kind = "pool_rolled"
    in_scene = True
    leads = True
    parties = ("who", "other", "toward", "helping")
    using = ("weapon",)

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
        return self.successes - self.enhancement if self.successes else 0

    @property
    def threshold(self) -> int:
        return self.successes - self.difficulty if self.success else 0

    def tags(self) -> Iterable[str]:
        return (*super().tags(), roll_tag(self.who, self.verb == "defense"))

    def without_sheets(self, hidden: Hidden) -> Event | None:
        if hidden(self.who):
            return None
        return self.model_copy(update={"toward": ""}) if self.toward and hidden(self.toward) else self

    def apply(self, state: StorypathState) -> None:
        spent = {"difficulty": self.successes - self.threshold}
        roll = OpenRoll(
            entry=self.entry,
            verb=self.verb,
            traits=self.traits,
            successes=self.successes,
            success=self.success,
            unspent=self.threshold,
            spent=spent,
            target=self.other,
            attack=self.attack,
            weapon=self.weapon,
            tags=list(self.qualities),
            path=self.path,
            specialty=self.specialty,
            toward=self.toward,
            helping=self.helping,
        )
        roll.injuries_before = state.sheets[self.other].injuries if self.other else 0
        fight = state.fight(self.who)
        fight.stance.defended |= self.verb.endswith("defense")
        if self.verb == "defense":
            fight.guard = roll
            return
        roll.facing = {key: held for key, held in fight.complications.items() if not held.lasting}
        fight.complications = {key: held for key, held in fight.complications.items() if held.lasting}
        fight.open, fight.difficult = roll, 0
        fight.stance.acted |= self.verb != "roll"
        if self.attack == "close" and fight.cover_lasts:
            fight.cover, fight.cover_lasts = 0, False

    def tell(self, names: Names) -> list[str]:
        outcome = "BOTCH" if self.botch else "SUCCESS" if self.success else "FAILURE"
        if self.success and self.difficulty:
            outcome += f", {self.threshold} over"
        return [self._intent(names), f"{self.working()} = {successes(self.successes)}  {outcome}"]

    def working(self) -> str:
        faces = " ".join(map(str, self.faces[: self.pool]))
        if added := self.faces[self.pool :]:
            faces += f" and {' '.join(map(str, added))}"
        if self.enhancement and self.successes:
            faces += f" + {self.enhancement} Enhancement"
        return f"rolled {faces}"

    def _intent(self, names: Names) -> str:
        weapon = f", {self.weapon}" if self.weapon else ""
        action = {
            "attack": f" attacks {names[self.other]} ({self.attack}{weapon})",
            "recover": " tries to recover",
            "defense": " defends",
            "full-defense": " takes a full defense",
        }.get(self.verb, f" against {names[self.other]}" if self.other else "")
        terms = [called(self.traits), f"{counted(self.pool, 'die', 'dice')} at {self.target_number}+"]
        if self.momentum_dice:
            terms.append(f"{self.momentum_dice} from Momentum")
        if self.difficulty:
            terms.append(f"Difficulty {self.difficulty}")
        if self.helping:
            terms.append(f"helping {names[self.helping]}")
        if self.toward:
            terms.append(f"toward {names[self.toward]}")
        return f"{names[self.who]}{action}: {', '.join(terms)}"

    def toned(self) -> str:
        return "good" if self.success else "bad" if self.botch else "warn"

    def as_roll(self) -> dict[str, Any]:
        shown = ("who", "pool", "target_number", "difficulty", "enhancement", "successes", "threshold")
        return {
            **{name: getattr(self, name) for name in (*shown, "success", "botch")},
            "traits": list(self.traits),
            "dice": list(self.faces),
        }


class OpenRollEvent(CharacterEvent):
    """An event that changes an open roll: the reflexive defense if `guard` is set, or else the action."""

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
        self.roll(state)  # Raises if no such roll is open.
        fight = state.fight(self.who)
        if self.guard:
            fight.guard = None
        else:
            fight.open = None

    def without_sheets(self, hidden: Hidden) -> Event | None:
        return None if hidden(self.who) else self.model_copy(update={"spent": without_armor(self.spent)})

    def tell(self, names: Names) -> str:
        if not (self.declared or self.left or self.spoiled):
            return ""
        outcome = f"{self.degree} success" if self.degree else "failure"
        if self.spoiled:
            outcome += f", {capitalized(self.spoiled)}"
        closes = f"{names[self.who]}'s {'defense' if self.guard else 'roll'} closes: {outcome}"
        if not self.successes:
            return closes
        parts = [*starmap(spent_on, self.spent.items()), f"{self.left} left"]
        return say(f"{closes} ({self.successes} rolled: ", joined(", ", parts), ")")

    def extras(self) -> dict[str, Any]:
        return {"degree": self.degree} if self.declared else {}
