"""What a campaign remembers of a fight, and of each fighter's turn."""

from dataclasses import dataclass, field

HEROES, FOES = "heroes", "foes"
# The purpose of the roll that `attack` makes. Its stakes are the target and the damage.
ATTACK = "attack"


@dataclass(frozen=True, slots=True)
class Check:
    """An Endurance check that a blow calls for. `result` is kill, stun or slam; `occasion` is a Kill check's."""

    result: str
    occasion: str = ""
    edged: bool = False
    mental: bool = False


@dataclass(frozen=True, slots=True)
class Defense:
    """A dodge's `columns` or a block's `armor`. It holds while the clock still reads `at`."""

    form: str
    at: int
    columns: int = 0
    armor: int = 0


@dataclass(frozen=True, slots=True)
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


@dataclass(slots=True)
class Unfinished:
    """Those of a group who had yet to attack when entry number `entry` stopped, at the clock reading `at`."""

    attackers: list[str]
    terms: AttackTerms
    entry: int
    at: int


@dataclass(slots=True)
class Fight:
    # The clock reading at its start.
    began: int
    sides: dict[str, str] = field(default_factory=dict)
    # The side that won the initiative, or None before it is rolled.
    first: str | None = None
    # The order, if initiative was rolled for each.
    places: list[str] = field(default_factory=list)
    # Those whose latest action was an attack.
    attacked: list[str] = field(default_factory=list)
    unfinished: list[Unfinished] = field(default_factory=list)
    # Those who were down when they joined and have stayed down, whose fall is none of this fight's.
    joined_down: list[str] = field(default_factory=list)
    # By who fell, the heroes for whom that has been drafted or recorded already.
    counted: dict[str, list[str]] = field(default_factory=dict)

    def side(self, side: str) -> list[str]:
        """Its members, in the order of the roster."""
        return sorted((who for who, it in self.sides.items() if it == side), key=_when_added)

    @property
    def order(self) -> list[str]:
        """Whoever joined after initiative was rolled for each comes last."""
        first = self.first or HEROES
        return list(dict.fromkeys([*self.places, *self.side(first), *self.side(opposite(first))]))


def opposite(side: str) -> str:
    return FOES if side == HEROES else HEROES


def _when_added(who: str) -> tuple[int, ...]:
    return tuple(map(int, who.removeprefix("@").split(".")))
