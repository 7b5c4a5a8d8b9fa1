"""The success roll: 3d6 at or under a target."""

from collections import Counter
from collections.abc import Iterable
from itertools import product
from typing import Annotated, Any, NamedTuple

from ledger.advice import Advice
from ledger.event import Personal
from ledger.grammar import Signed, Wording, opt
from ledger.gurps.state import GurpsDecision, GurpsState
from ledger.names import Names

Modifier = tuple[str, int]
Mod = Annotated[
    Signed, opt("A bonus or penalty for the situation, such as 2 or -4.", "N"), Wording("Modifier")
]

# How many of the 216 throws of 3d6 give each total.
WAYS = Counter(map(sum, product(range(1, 7), repeat=3)))
THROWS = WAYS.total()
# By (success, critical).
OUTCOMES = {
    (True, True): "CRITICAL SUCCESS",
    (True, False): "success",
    (False, False): "failure",
    (False, True): "CRITICAL FAILURE",
}


def outcome(state: GurpsState, total: int, target: int) -> tuple[bool, bool]:
    """Whether the total succeeds, and whether it is critical."""
    rule = state.number
    if total >= rule("roll.fumble"):
        return False, True
    if total <= rule("roll.critical"):
        return True, True
    if total >= rule("roll.always_fails"):
        return False, target < rule("roll.fumble_spared")
    if total <= target:
        return True, total <= rule("roll.critical_most") and target - total >= rule("roll.critical_margin")
    return False, total - target >= rule("roll.fumble_margin")


def ways_by_outcome(state: GurpsState, target: int) -> Counter[tuple[bool, bool]]:
    """How many of the 216 throws give each (success, critical)."""
    ways: Counter[tuple[bool, bool]] = Counter()
    for total, count in WAYS.items():
        ways[outcome(state, total, target)] += count
    return ways


def chances(state: GurpsState, target: int) -> tuple[int, int, int]:
    """Of the 216 throws: those that succeed, succeed critically, and fail critically."""
    if target < state.number("roll.least_target"):
        return 0, 0, 0
    ways = ways_by_outcome(state, target)
    return ways[True, True] + ways[True, False], ways[True, True], ways[False, True]


def as_percent(ways: int) -> str:
    return f"{ways / THROWS:.1%}"


def itemised(trait: str, base: int, modifiers: Iterable[Modifier]) -> str:
    """A target with its parts: Will 14, -3 for +30%, +2 Talent."""
    return ", ".join([f"{trait} {base}", *(f"{amount:+} {label}" for label, amount in modifiers)])


def steps_in(amount: int, step: int) -> int:
    """How many steps, counting a part of one."""
    return -(-amount // step)


class SuccessRolled(Personal):
    kind = "success_rolled"
    in_scene = True
    using = ("trait as skill",)

    purpose: str
    trait: str
    base: int
    modifiers: tuple[Modifier, ...] = ()
    # Out of 216, under the rules of the day.
    ways: int
    # Empty when the target was too low to roll against.
    faces: tuple[int, ...] = ()
    success: bool
    critical: bool = False

    @property
    def target(self) -> int:
        return self.base + sum(amount for _, amount in self.modifiers)

    @property
    def fumbled(self) -> bool:
        return self.critical and not self.success

    @property
    def verdict(self) -> str:
        """The outcome of a roll that was made, with its margin."""
        result, under = OUTCOMES[self.success, self.critical], self.target - sum(self.faces)
        margin = under if self.success else -under
        return f"{result} by {margin}" if margin > 0 else result

    def tell(self, names: Names) -> list[str]:
        sum_ = itemised(self.trait, self.base, self.modifiers)
        lines = [
            f"{names[self.who]}: {self.purpose}",
            f"{sum_}: needs {self.target} or less ({as_percent(self.ways)})",
        ]
        if not self.faces:
            return [*lines, "too low to roll: failure"]
        return [*lines, f"rolled {'+'.join(map(str, self.faces))} = {sum(self.faces)}  {self.verdict}"]

    def toned(self) -> str:
        return "good" if self.success else "bad"

    def as_roll(self) -> dict[str, Any]:
        return {
            "who": self.who,
            "purpose": self.purpose,
            "trait": self.trait,
            "base": self.base,
            "modifiers": [{"reason": label, "amount": amount} for label, amount in self.modifiers],
            "target": self.target,
            "odds": round(self.ways / THROWS, 4),
            "dice": list(self.faces),
            "total": sum(self.faces) or None,
            "success": self.success,
            "critical": self.critical,
        }


class Attempt(NamedTuple):
    """A roll that has been worked out and not yet made."""

    who: str
    purpose: str
    trait: str
    base: int
    # Including those that come to zero, which `modifiers` leaves out.
    all_modifiers: Iterable[Modifier] = ()

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        return tuple(modifier for modifier in self.all_modifiers if modifier[1])

    @property
    def target(self) -> int:
        return self.base + sum(amount for _, amount in self.all_modifiers)

    def shortfall(self, state: GurpsState) -> int:
        """How far the target is below the lowest that may be rolled against."""
        return max(0, state.number("roll.least_target") - self.target)

    def require_a_chance(self, decision: GurpsDecision, *advice: Advice | str) -> None:
        """Refuse a target that is too low to roll against."""
        if self.shortfall(decision.state):
            raise decision.state.refusal(
                self.who,
                f"cannot roll against {self.target} "
                f"({itemised(self.trait, self.base, self.modifiers)}): "
                f"a target is at least {decision.state.number('roll.least_target')}.",
                *advice,
            )

    def quote(self, decision: GurpsDecision, price: str = "", **figures: Any) -> None:
        """Tell a dry run the target, the odds and the price. `figures` join the quote's JSON."""
        ways, critical, fumble = chances(decision.state, self.target)
        lines = [
            f"{decision.name(self.who)}: {self.purpose}",
            f"{itemised(self.trait, self.base, self.modifiers)}: needs {self.target} or less",
            f"{as_percent(ways)} to succeed; "
            f"critical success {as_percent(critical)}, critical failure {as_percent(fumble)}",
        ]
        decision.quote(
            "\n".join([*lines, price] if price else lines),
            target=self.target,
            odds=round(ways / THROWS, 4),
            modifiers=[{"reason": label, "amount": amount} for label, amount in self.modifiers],
            **figures,
        )

    def roll(self, decision: GurpsDecision, secret: bool = False) -> SuccessRolled:
        """Roll and emit the result. A target that is too low fails without dice."""
        faces: tuple[int, ...] = ()
        success = critical = False
        if not self.shortfall(decision.state):
            faces = tuple(decision.roll(6, self.purpose, self.who, secret) for _ in range(3))
            success, critical = outcome(decision.state, sum(faces), self.target)
        rolled = SuccessRolled(
            who=self.who,
            purpose=self.purpose,
            trait=self.trait,
            base=self.base,
            modifiers=self.modifiers,
            ways=chances(decision.state, self.target)[0],
            faces=faces,
            success=success,
            critical=critical,
            secret=secret,
        )
        decision.emit(rolled)
        return rolled
