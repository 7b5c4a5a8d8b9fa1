"""The facts of a d100 on the Universal Table: rolled, and settled if it was left open."""

from collections.abc import Container, Iterator
from dataclasses import replace
from typing import Any

from ledger.command import Past
from ledger.common.amending.secrecy import HasSequels
from ledger.event import Event, Hidden
from ledger.faserip.fight_state import ATTACK
from ledger.faserip.forms import KILL
from ledger.faserip.rolls.intensity import ANY_DIE
from ledger.faserip.state import ABILITIES, Faserip, OpenRoll, RollStakes, Shift
from ledger.features import TOUCHES, USES, Feature
from ledger.names import Names
from ledger.spans import Result, Shorthand, say

_GAP = Shorthand("  ", " ")
# The purposes that a roll's line does not name.
_PLAIN = ("action", "deed", ATTACK, "defense")


def shifts_in_words(shifts: tuple[Shift, ...]) -> str:
    """The words that follow a column's name."""
    return f" ({', '.join(f'{shift.cs:+} {shift.why}' for shift in shifts)})" if shifts else ""


def need_in_words(color: str) -> str:
    return "automatic" if color == ANY_DIE else f"needs {color}"


def shifts_as_json(shifts: tuple[Shift, ...]) -> list[dict[str, Any]]:
    return [{"cs": shift.cs, "why": shift.why} for shift in shifts]


class RollResult(Event):
    """`need` is None where any color will do and green succeeds. `success` is None while the roll is open."""

    parties = ("who",)

    who: str = ""
    trait: str
    column: str
    die: int
    karma: int = 0
    total: int
    color: str
    need: str | None = None
    success: bool | None
    purpose: str = "action"
    result: str = ""
    shifts: tuple[Shift, ...] = ()

    def features(self) -> list[Feature]:
        """A shift does not say whether a talent or an effect made it, so its name is tried as both."""
        found = [] if self.trait in ABILITIES else [Feature(USES, "trait", self.trait)]
        for shift in self.shifts:
            found += (Feature(USES, "talent", shift.name), Feature(TOUCHES, "effect", shift.name))
        return found if self.who else []

    def without_features(self, unknown: Container[str]) -> Event:
        shifts = tuple(shift.unnamed() if shift.name in unknown else shift for shift in self.shifts)
        return self.model_copy(update={"shifts": shifts})

    @property
    def first_die(self) -> int:
        """The die of the roll that it makes or settles."""
        return self.die

    def holds(self) -> dict[str, bool]:
        return {self.who: True} if self.success is None else {}

    def as_roll(self) -> dict[str, Any]:
        roll = self.model_dump(include=set(RollResult.model_fields) - {"who", "secret"})
        return roll | {"shifts": shifts_as_json(self.shifts)}

    def tell(self, names: Names) -> list[str]:
        what = self.trait if self.purpose in _PLAIN else f"{self.trait} ({self.purpose})"
        column = self.column + shifts_in_words(self.shifts)
        head = ", ".join(filter(None, (what, column, self.need and need_in_words(self.need))))
        sum_ = f", +{self.karma} Karma = {self.total}" if self.karma else ""
        verdict = self.result or ("success" if self.success else "failure")
        if self.success is None:
            is_kill = self.purpose == ATTACK and self.result == KILL
            verdict = "kill, open: soften or pass" if is_kill else self._while_open()
        rolled = say(f"rolled {self.die}{sum_}", _GAP, Result(self.color.upper()), f", {verdict}")
        return [f"{names[self.who]}: {head}" if self.who else head, rolled]

    def _while_open(self) -> str:
        return "open: pay or pass"

    def toned(self) -> str:
        return self.color


class Rolled(RollResult, HasSequels):
    """Its own fields are stored only while the roll is open."""

    kind = "rolled"
    in_scene = True

    attack: str = ""
    pool: str = ""
    stakes: RollStakes | None = None
    # The Karma that was declared, if only a house rule keeps the roll open: the most to pay, or None.
    declared: int | str | None = "ask"

    def _while_open(self) -> str:
        return super()._while_open() if self.declared == "ask" else "open: mend it or pass"

    def without_sheets(self, hidden: Hidden) -> Event | None:
        if not (self.stakes and self.stakes.threat) or hidden(self.who):
            return super().without_sheets(hidden)
        stakes = replace(self.stakes, threat=self.stakes.threat.without_sheets(hidden))
        return self.model_copy(update={"stakes": stakes})

    def apply(self, state: Faserip) -> None:
        if state.fight and self.purpose in ("action", "stunt") and self.who in state.fight.attacked:
            state.fight.attacked.remove(self.who)
        if self.stakes:
            state.heroes[self.who].open_roll = OpenRoll(
                self.trait,
                self.column,
                self.die,
                self.karma,
                self.need,
                self.attack,
                self.pool,
                self.stakes,
                self.shifts,
                self.declared,
            )
            state.undecided.append(self.who)

    def sequels(self, history: Past, number: int) -> Iterator[int]:
        """The entries that settled this roll. They repeat its die, even if they were then undone."""
        if not self.stakes:
            return
        for entry in history.entries(number, tag=f"who:{self.who}", struck=True):
            rolls = [roll for roll in entry.events_of(RollResult) if roll.who == self.who]
            if (self.trait, self.die) in [
                (roll.trait, roll.first_die) for roll in rolls if not isinstance(roll, Rolled)
            ]:
                yield entry.number
            if any(not isinstance(roll, RollRaised) for roll in rolls) and history.stands(entry.number):
                return


class RollRaised(RollResult):
    """An attack has been paid up to a kill, and stays open to be softened (F7)."""

    kind = "roll_raised"

    def apply(self, state: Faserip) -> None:
        if not (roll := state.heroes[self.who].open_roll):
            raise KeyError("there is no open roll")
        roll.karma = self.karma


class RollSettled(RollResult):
    kind = "roll_settled"

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].open_roll = None
        state.undecided.remove(self.who)

    def holds(self) -> dict[str, bool]:
        return {self.who: False}


class Rerolled(RollSettled):
    """A new die was paid for in place of the `first`, and stands (U5)."""

    kind = "rerolled"

    first: int

    @property
    def first_die(self) -> int:
        return self.first
