"""What a campaign remembers of a fight, and of each fighter's turn."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from msgspec import Struct

from ledger.names import creation_order

HEROES, FOES = "heroes", "foes"
# What a talent can help besides a form or a trait.
INITIATIVE = "initiative"
# The purpose of the roll that `attack` makes. Its stakes are the target and the damage.
ATTACK = "attack"
# The `result` of the check against an attack that has no roll to hit.
RESIST = "resist"


@dataclass(frozen=True)
class Threat:
    """An attack that its target resists with a `trait`. Failure brings the effect `label`, and any `damage`."""

    by: str
    label: str
    trait: str
    intensity: int
    damage: int = 0
    form: str = ""
    kind: str = ""

    def without_sheets(self, hidden: Callable[[str], bool]) -> "Threat":
        """Players learn what a foe's power is only if it takes effect."""
        return replace(self, label="", intensity=0, damage=0, kind="") if hidden(self.by) else self


@dataclass(frozen=True)
class Check:
    """A roll that an attack calls for. `result` is kill, stun, slam or resist; `occasion` is a Kill check's."""

    result: str
    occasion: str = ""
    edged: bool = False
    mental: bool = False
    threat: Threat | None = None


class Defense(Struct, frozen=True):
    """A dodge's `columns` or a block's `armor`. It holds while the clock still reads `at`."""

    form: str
    at: int
    columns: int = 0
    armor: int = 0


@dataclass(frozen=True)
class AttackTerms:
    """The fields of an `attack` besides its attackers."""

    target: tuple[str, ...]
    attack: str = ""
    form: str = ""
    damage: str | None = None
    cs: int = 0
    talent: str | None = None
    karma: int | None = None
    pool: str = ""
    need: str | None = None
    use: tuple[str, ...] = ()
    area: bool = False
    mental: bool = False
    resisted_by: str = ""
    pull: str | None = None
    first: bool = False


class Unfinished(Struct):
    """Those of a group who had yet to attack when entry number `entry` stopped, at the clock reading `at`."""

    attackers: list[str]
    terms: AttackTerms
    entry: int
    at: int


class Fight(Struct):
    # The clock reading at its start.
    began: int
    sides: dict[str, str] = {}
    # The side that won the initiative, or None before it is rolled.
    first: str | None = None
    # The order, if initiative was rolled for each.
    places: list[str] = []
    # Those whose latest action was an attack.
    attacked: list[str] = []
    unfinished: list[Unfinished] = []
    # Those who were down when they joined and have stayed down, whose fall is none of this fight's.
    joined_down: list[str] = []
    # By who fell, the heroes for whom that has been drafted or recorded already.
    counted: dict[str, list[str]] = {}

    # Each fighter's latest initiative, their own or their side's.
    totals: dict[str, int] = {}
    # Those who have acted or been acted on in it, with their sides. They may have left it since.
    fought: dict[str, str] = {}

    def side(self, side: str) -> list[str]:
        """Its members, in the order of the roster."""
        return sorted((who for who, own in self.sides.items() if own == side), key=creation_order)

    @property
    def order(self) -> list[str]:
        """Whoever joined after initiative was rolled for each comes last."""
        first = self.first or HEROES
        return list(dict.fromkeys([*self.places, *self.side(first), *self.side(opposite(first))]))


def opposite(side: str) -> str:
    return FOES if side == HEROES else HEROES
