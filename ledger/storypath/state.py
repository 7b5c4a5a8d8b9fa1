"""What a Storypath campaign knows: sheets, the scene being played, and complex actions."""

from dataclasses import dataclass, field

import msgspec
from msgspec import Struct

from ledger.model.archive import Archivable
from ledger.model.state import State

ACTION, POOL = "complex action", "pool"
ACTIVE, TAKEN_OUT, DEAD = "active", "taken-out", "dead"
PRONE, GRAPPLED = "prone", "grappled"


class Weapon(Struct):
    tags: list[str]
    # Or thrown (others are at hand), empty, loading, dropped, sundered.
    state: str = "ready"


class Complication(Struct):
    level: int
    source: str = ""
    lasting: bool = False
    # What follows unless it is bought off: injury, failure, dropped, taken, sundered or armor.
    consequence: str = ""
    item: str = ""
    # From a takedown: it cannot be bought off while the grapple holds.
    held_down: bool = False


class Boost(Struct):
    """Enhancement that waits for the next roll that it fits."""

    amount: int
    # enhance, help, feint or position.
    cause: str
    against: str = ""
    # It fits no roll that uses all of these traits.
    unless: tuple[str, ...] = ()


class OpenRoll(Struct):
    """A roll whose successes can still be spent. Those spent and those unspent add up to `successes`."""

    entry: int
    # roll, attack, recover, defense or full-defense.
    verb: str
    traits: tuple[str, ...]
    successes: int
    success: bool
    unspent: int
    # By purpose: difficulty, complications, stunts, armor or help.
    spent: dict[str, int]
    target: str = ""
    attack: str = ""
    weapon: str = ""
    tags: list[str] = []
    path: bool = False
    specialty: bool = False
    toward: str = ""
    helping: str = ""
    # The levels bought of each stunt.
    bought: dict[str, int] = {}
    # Whether a damage stunt was bought, and so the soft armor paid.
    wounded: bool = False
    # The target's, when the roll was made.
    injuries_before: int = 0
    emptied: list[str] = []
    # Complications that lapse when this roll closes.
    facing: dict[str, Complication] = {}

    @property
    def doomed_by(self) -> str:
        """The Complication that will fail this action unless it is bought off. Recovering needs no sight."""
        if self.verb == "recover" or not self.success:
            return ""
        return next((key for key, held in self.facing.items() if held.consequence == "failure"), "")


class Stance(Struct):
    """What lasts until the end of the round."""

    defended: bool = False
    defense: int = 0
    brace: int = 0
    acted: bool = False
    # What took the whole turn, if anything did.
    committed: str = ""


class Fight(Struct):
    """What lasts until the end of the scene at most."""

    open: OpenRoll | None = None
    # A reflexive defense does not close the action before it, so it has a place of its own.
    guard: OpenRoll | None = None
    stance: Stance = msgspec.field(default_factory=Stance)
    complications: dict[str, Complication] = {}
    boosts: list[Boost] = []
    # Added to the Difficulty of actions against the character.
    difficult: int = 0
    armor_filled: int = 0
    armor_sundered: bool = False
    cover: int = 0
    cover_lasts: bool = False
    # The other grappler's id.
    grappling: str = ""
    pinned: int = 0
    # The last movement that a stunt recorded.
    moved: str = ""


class Sheet(Struct):
    tier: str
    traits: dict[str, int]
    soft_armor: int = 0
    hard_armor: int = 0
    scale: int = 0
    # The plain pool, or 0.
    pool: int = 0
    weapons: dict[str, Weapon] = {}
    injuries: int = 0
    severed: int = 0
    status: str = ACTIVE
    fight: Fight = msgspec.field(default_factory=Fight)


class Side(Struct):
    """With no members, anyone may roll for it."""

    members: list[str]
    allowed: int | None
    milestones: int = 0
    used: int = 0
    # Who has rolled in this interval, and who has earned any Milestone.
    rolled: list[str] = []
    earners: list[str] = []

    @property
    def winners(self) -> list[str]:
        """Those who are named if it wins."""
        return self.members or self.earners

    @property
    def exhausted(self) -> bool:
        return self.allowed is not None and self.used >= self.allowed


class ComplexAction(Struct):
    goal: int
    sides: list[Side]
    state: str = "open"
    winner: int | None = None


class Twist(Struct):
    who: str
    detail: str
    cost: int
    entry: int


class Scene(Struct):
    # 0 before the first `scene`.
    number: int = 0
    title: str = ""
    entry: int = 1
    # 0 until rounds are being counted.
    round: int = 0
    initiative: dict[str, int] = {}
    twists: list[Twist] = []


@dataclass(slots=True)
class StorypathState(State):
    sheets: Archivable[Sheet] = field(default_factory=dict)
    actions: dict[str, ComplexAction] = field(default_factory=dict)
    scene: Scene = field(default_factory=Scene)
    # The id of the named thing that holds the Momentum.
    pool: str = ""

    def fight(self, who: str) -> Fight:
        return self.sheets[who].fight

    @property
    def momentum(self) -> int:
        return self.balance(self.pool, "momentum")
