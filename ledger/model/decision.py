"""One command being decided: the state it sees, its dice, and the events it has emitted so far."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple

from ledger.audience import EVERYONE, Audience
from ledger.errors import Refusal
from ledger.event import Event, Personal
from ledger.model.accounts import DebtRepaid, GainStopped, NothingGained, Transfer, account_name, owner
from ledger.model.changes import ChangeTracker
from ledger.model.counters import counters, has_counters
from ledger.model.dice import MOST_DICE, Dice, Die, Unrolled, Wanted
from ledger.model.game import GameModel
from ledger.model.resolver import NameResolver
from ledger.model.state import S, State
from ledger.release import RELEASE


class Occasion(NamedTuple):
    """What a rule may know of the entry that it decides. `release` is the one under which it was first decided."""

    number: int
    note: str = ""
    session: int | None = None
    release: str = RELEASE
    audience: Audience = EVERYONE


class TimersPostponed(Personal):
    """Comes before anything that happens to a retired character, so that their time away does not count."""

    kind = "timers_postponed"

    def apply(self, state: State) -> None:
        state.postpone(self.who, state.time_away(self.who))
        state.roster[self.who].stopped_at = state.clock


class GameRules(GameModel[S]):
    """The points at which a common verb lets the game add events of its own."""

    def begin(self, decision: "Decision[S]") -> None:
        """Emit whatever a new campaign starts with."""

    def retire(self, decision: "Decision[S]", who: str) -> None:
        """Emit whatever leaving play brings with it."""

    def carry_out(self, decision: "Decision[S]", stored: Mapping[str, Any]) -> None:
        """Decide another command, given in its stored form, as part of this decision."""
        raise NotImplementedError


class Decision(Generic[S]):
    """Each event is applied as it is emitted, so the next rule sees its effect. A refusal rewinds them all."""

    def __init__(self, system: GameRules[S], state: S, occasion: Occasion, dice: Dice) -> None:
        self.system = system
        self.state = state
        self.number, self.note, self.session, self.release, self.audience = occasion
        self.events: list[Event] = []
        self.dice: list[Die] = []
        self.quotes: list[dict[str, Any]] = []
        self.tracker = ChangeTracker(system, state)
        # False spares the tracker's work, where nobody will be shown the numbers that changed.
        self.tracking = True
        self._supply = dice
        self._ids = 0

    @property
    def resolver(self) -> NameResolver:
        return NameResolver(self.system, self.state)

    def name(self, who: str) -> str:
        return self.state.roster[who].name

    def new_id(self) -> str:
        """An id for something that this entry creates: `@12`, then `@12.2` and so on."""
        self._ids += 1
        return f"@{self.number}" if self._ids == 1 else f"@{self.number}.{self._ids}"

    def emit(self, event: Event) -> None:
        for who in event.involves():
            if self.state.time_away(who):
                self._record(TimersPostponed(who=who))
        self._record(event)

    def _record(self, event: Event) -> None:
        if self.tracking:
            self.tracker.apply(event)
        else:
            self.state.absorb(event)
        self.events.append(event)

    def roll(self, sides: int, purpose: str, who: str = "", secret: bool = False) -> int:
        """One die's face, entered or rolled. The die is recorded in the entry."""
        if len(self.dice) == MOST_DICE:
            raise Refusal(f"One command can roll at most {MOST_DICE:,} dice.", "Split it up.")
        wanted = Wanted(sides, purpose, who)
        face, source = self._supply.draw(len(self.dice), wanted, self.number, self.state.seed)
        self.dice.append(Die(sides, face, purpose, source, who, secret))
        return face

    def has_face(self, sides: int, purpose: str, who: str = "") -> bool:
        """Whether the command came with a face for the die that `roll` would draw next."""
        return self._supply.has_face(len(self.dice), Wanted(sides, purpose, who))

    def quote(self, text: str, **figures: Any) -> None:
        """Say, before the dice, what a dry run should show: the price, the target, the odds."""
        self.quotes.append({"text": text, **figures})

    @contextmanager
    def separately(self) -> Iterator[None]:
        """Lets a dry run go on to quote the next character's roll."""
        try:
            yield
        except Unrolled:
            return

    def move(
        self, source: str, target: str, amount: int, cause: str, reason: str = "", **filing: Any
    ) -> None:
        """Transfer between accounts, unless the amount is zero. `filing` holds further fields of `Transfer`."""
        if amount:
            unit = self.system.unit_of(account_name(source if owner(source) else target))
            self.emit(
                Transfer(
                    source=source,
                    target=target,
                    amount=amount,
                    unit=unit,
                    cause=cause,
                    reason=reason,
                    **filing,
                )
            )

    def gain(self, who: str, amount: int, cause: str, reason: str, counter: str = "", **filing: Any) -> None:
        """An award, in a counter or else in the game's own unit, which some counters mirror."""
        mirrors = [name for name, it in counters(self.state).items() if it.mirrors and not counter]
        for name in (counter, *(mirrors if mirrors and has_counters(self.state, who) else ())):
            if not amount:
                unit = self.system.unit_of(name or self.system.earnings)
                self.emit(NothingGained(who=who, unit=unit, reason=reason))
            self.credit(f"sources:{cause}", who, amount, cause, reason, name, **filing)

    def credit(
        self, source: str, who: str, amount: int, cause: str, reason: str, counter: str = "", **filing: Any
    ) -> None:
        """Adds to someone's earnings or counter, as far as it has room. It first repays whatever is owed."""
        account, owed = f"{who}:{counter or self.system.earnings}", self.state.debt(who, counter)
        most = counters(self.state)[counter].most if counter else 0
        gained = min(amount, owed + max(0, most - self.state.balance(who, counter))) if most else amount
        self.move(source, account, gained, cause, reason, **filing)
        if gained < amount:
            self.emit(GainStopped(who=who, counter=counter, amount=amount - gained, most=most))
        if repaid := min(gained, owed):
            self.move(account, "losses:correction", repaid, "repayment", "owed after a correction", **filing)
            self.emit(DebtRepaid(who=who, amount=repaid, counter=counter))
