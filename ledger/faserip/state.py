"""A FASERIP campaign's sheets and pools."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct

from ledger.faserip.fight_state import ATTACK, AttackTerms, Check, Defense, Fight, Threat
from ledger.faserip.ranks import Ladder, ladder_for
from ledger.model.archive import Archivable
from ledger.model.state import State
from ledger.names import NameOf, creation_order, same

ABILITIES = ("Fighting", "Agility", "Strength", "Endurance", "Reason", "Intuition", "Psyche")
PHYSICAL, MENTAL = ABILITIES[:4], ABILITIES[4:]
RESOURCES, POPULARITY = "Resources", "Popularity"
CIVILIAN = "Civilian Popularity"
POOL = "pool"
# A track's conditions.
WELL, UNCONSCIOUS, DYING, DEAD, INSANE = "well", "unconscious", "dying", "dead", "insane"
# The trait of an effect on every roll.
EVERY_ROLL = ""
# What a roll calls an effect that has no label, or a secret one.
AN_EFFECT = "an effect"
# What an effect may bar. Checks and an escape are never barred.
ATTACKS, ACTIONS = "attacks", "actions"

# A number, or the name of the trait or gear whose number it follows.
Rating = int | str


class Track(Struct):
    """The body's Health, or the mind's. Times are readings of the game clock."""

    points: int = 0
    negative_lost: int = 0
    condition: str = WELL
    # The number of Endurance, or Psyche, while ranks are lost.
    lowered: int | None = None
    # When the dying's turn began, or the week toward the next rank.
    since: int = 0
    holds: int = 0
    wakes_at: int | None = None
    must_roll_to_wake: bool = False
    healing_since: int = 0
    hurt_at: int | None = None
    recovered_on: int | None = None
    # A lasting loss of Endurance spares this recovery its penalty (H9).
    spared: bool = False


class Stunt(Struct):
    power: str
    columns: int = 0
    number: int | None = None
    successes: int = 0
    attempts: int = 0
    spent: int = 0
    forbidden: bool = False
    mastered: bool = False


@dataclass(slots=True)
class Talent:
    """A talent on a sheet. A `double` one counts as two."""

    tier: int = 1
    double: bool = False
    # The form of attack or the trait whose rolls it always shifts.
    helps: str = ""


@dataclass(frozen=True)
class Attack:
    """An attack on a sheet. Without a `damage` or a `trait` of its own, the rules of its form give them.

    One that is `resisted_by` a trait of its target's needs no `form`.
    """

    form: str
    damage: Rating | None = None
    trait: str = ""
    # A word that protection can name, such as fire, in lower case.
    kind: str = ""
    material: int | None = None
    mental: bool = False
    area: bool = False
    resisted_by: str = ""

    @property
    def qualities(self) -> list[str]:
        """Its unusual parts, in words."""
        parts = (
            self.kind,
            self.material is not None and f"material {self.material}",
            self.mental and "mental",
            self.area and "area",
            self.resisted_by and f"resisted by {self.resisted_by}",
        )
        return [part for part in parts if part]


@dataclass(frozen=True)
class Shift:
    """Columns gained or lost on a roll, and why. One that `sets` the rank only says how far that moved it."""

    cs: int
    why: str
    sets: bool = False

    @property
    def name(self) -> str:
        """Its cause, without the rank that it sets."""
        return self.why.rpartition(", to ")[0] if self.sets else self.why

    def unnamed(self) -> "Shift":
        return Shift(self.cs, AN_EFFECT + self.why.removeprefix(self.name), self.sets)


class Effect(Struct):
    """Whatever a character is under for a while. One that is `by` or `against` another ends when either falls."""

    trait: str
    label: str = ""
    columns: int = 0
    number: int | None = None
    # If that is the reading at which it began, it lasts until the clock moves.
    ends_at: int | None = None
    # Who holds the character in it.
    by: str = ""
    # It then counts only in attacks between the character and this one.
    against: str = ""
    # ATTACKS, ACTIONS or nothing.
    bars: str = ""
    # What it makes of the attacks of the one it is against: a miss, or at least a hit.
    forces: str = ""
    # It changes Health by so much `every` so many seconds, counted from when it `began`.
    health: int = 0
    every: int = 0
    began: int = 0

    @property
    def other(self) -> str:
        return self.by or self.against


@dataclass(frozen=True)
class RollStakes:
    """What a roll decides. It is stored with an open one, so that `pay` or `pass` can carry on."""

    purpose: str = "action"
    subject: str = ""
    amount: int = 0
    mental: bool = False
    # The traits still to be rolled for disability after this one, or an attack's further targets.
    rest: tuple[str, ...] = ()
    session: int | None = None
    # That of an attack, such as fire.
    kind: str = ""
    # For an attack on several: the column that the die is read on for each.
    columns: tuple[str, ...] = ()
    # The best color that counts, for a blow that is pulled.
    cap: str = ""
    # What a stunt leads to if it works.
    attack: AttackTerms | None = None
    threat: Threat | None = None

    @property
    def targets(self) -> tuple[str, ...]:
        """Those whom the roll's attack is on, if it has one."""
        if self.attack:
            return self.attack.target
        return (self.subject, *self.rest) if self.purpose == ATTACK else ()


class OpenRoll(Struct):
    trait: str
    column: str
    die: int
    karma: int
    need: str | None
    attack: str
    pool: str
    stakes: RollStakes
    shifts: tuple[Shift, ...] = ()
    # The Karma that was declared: the most to pay, "ask", or None.
    declared: int | str | None = "ask"


class Strain(Struct, frozen=True):
    """What a force field has stopped while the clock read `at`."""

    at: int
    stopped: int


class Hero(Struct):
    """Any character's sheet. `traits` has the lasting numbers of abilities, Resources, Popularity and powers."""

    traits: dict[str, int]
    # Each power's cost per rank.
    powers: dict[str, int] = {}
    talents: dict[str, Talent] = {}
    contacts: dict[str, int | None] = {}
    quirks: list[str] = []
    ethos: str = "good"
    starting_karma: int | None = None
    body: Track = msgspec.field(default_factory=Track)
    mind: Track = msgspec.field(default_factory=Track)
    stunts: dict[str, Stunt] = {}
    # By `effect_key`.
    effects: dict[str, Effect] = {}
    # The game week in which each weekly deed was last rewarded.
    weekly: dict[str, int] = {}
    open_roll: OpenRoll | None = None
    real_name: str = ""
    about: str = ""
    # Each item's number, if it has a rank.
    gear: dict[str, int | None] = {}
    attacks: dict[str, Attack] = {}
    armor: Rating = 0
    force_field: Rating = 0
    due: Check | None = None
    defense: Defense | None = None
    # Words that a table's formulas can ask about.
    tags: list[str] = []
    # The game clock at each trait's last step, where the rules space them out.
    raised: dict[str, int] = {}
    # By trait or gear, the forms and the other kinds of damage that it stops.
    protections: dict[str, tuple[str, ...]] = {}
    strain: Strain | None = None
    # The game clock at the last Resources roll for gear.
    shopped_at: int | None = None
    # By sort (power, talent or gear), then by name. One that was taken off is empty.
    notes: dict[str, dict[str, str]] = {}

    def note(self, sort: str, name: str) -> str:
        return self.notes.get(sort, {}).get(name, "")

    def note_on_trait(self, name: str) -> str:
        """That of the power or the gear of this name."""
        return self.note("power", name) or self.note("gear", name)

    # Only someone with a secret identity has one. It is kept out of `traits`, so that no rule shows it by accident.
    civilian_popularity: int | None = None

    def track(self, mental: bool) -> Track:
        return self.mind if mental else self.body

    def maximum(self, mental: bool = False) -> int:
        """Full Health, of the body or the mind."""
        return sum(self.traits[ability] for ability in (MENTAL if mental else PHYSICAL))

    def current(self, trait: str) -> int:
        """The number of a trait or of gear, less any ranks that are lost for now."""
        if trait == "Endurance" and self.body.lowered is not None:
            return self.body.lowered
        if trait == "Psyche" and self.mind.lowered is not None:
            return self.mind.lowered
        if trait in self.traits:
            return self.traits[trait]
        return (self.civilian_popularity if self.is_civilian(trait) else self.gear[trait]) or 0

    def is_civilian(self, trait: str) -> bool:
        return trait == CIVILIAN and trait not in self.ranked

    def rated(self, rating: Rating) -> int:
        """The number that armor or an attack's damage stands at now."""
        return rating if isinstance(rating, int) else max(0, self.current(rating))

    def damage_of(self, attack: str) -> int | None:
        """An attack's own damage, or else that of the power or gear of its name, unless it has a material."""
        own, material = self.attacks[attack].damage, self.attacks[attack].material
        rating = same(attack, self.ranked) if own is None and material is None else own
        return None if rating is None else self.rated(rating)

    @property
    def ranked(self) -> list[str]:
        """The traits, and the gear that has a rank."""
        return [*self.traits, *(name for name, number in self.gear.items() if number is not None)]

    @property
    def luck(self) -> int:
        """The starting Karma, to which each adventure resets luck."""
        return self.maximum(mental=True) if self.starting_karma is None else self.starting_karma

    @property
    def status(self) -> str:
        """One word for the conditions of body and mind: the graver of the two."""
        body, mind = self.body.condition, self.mind.condition
        if DEAD in (body, mind):
            return "dead" if body == DEAD else "mindless"
        if DYING in (body, mind):
            return "dying" if body == DYING else "fading"
        if UNCONSCIOUS in (body, mind) or (self.due and not self.track(self.due.mental).points):
            return "unconscious"
        return "insane" if mind == INSANE else "conscious"

    @property
    def recovering(self) -> bool:
        """Whether rolls take the penalty for lost ranks or lost negative Health (H8)."""
        return any(
            (it.lowered is not None or it.negative_lost) and not it.spared for it in (self.body, self.mind)
        )


class Pool(Struct):
    members: list[str] = []
    temporary: bool = False
    locked: bool = False
    dissolved: bool = False
    # Who has left during this adventure.
    left: list[str] = []


class Adventure(Struct):
    name: str
    entry: int


@dataclass(slots=True, repr=False)
class Faserip(State):
    """What FASERIP adds to the state: sheets, pools, and the adventure and the fight at hand."""

    first_stats = "stats"

    heroes: Archivable[Hero] = field(default_factory=dict)
    pools: dict[str, Pool] = field(default_factory=dict)
    adventure: Adventure | None = None
    # Those with an open roll, so that no command has to look at every sheet.
    undecided: list[str] = field(default_factory=list)
    # Likewise those with a check due.
    due: list[str] = field(default_factory=list)
    fight: Fight | None = None

    @property
    def ladder(self) -> Ladder:
        return ladder_for(self.rules)

    def postpone(self, who: str, seconds: int) -> None:
        hero = self.heroes[who]
        for track in (hero.body, hero.mind):
            track.since += seconds
            track.healing_since += seconds
            if track.wakes_at is not None:
                track.wakes_at += seconds
            if track.hurt_at is not None:
                track.hurt_at += seconds
        for effect in hero.effects.values():
            effect.began += seconds
            if effect.ends_at is not None:
                effect.ends_at += seconds
        for trait in hero.raised:
            hero.raised[trait] += seconds
        if hero.shopped_at is not None:
            hero.shopped_at += seconds

    def note_actors(self, actors: Iterable[str]) -> None:
        if fight := self.fight:
            for who in actors:
                if who in fight.sides:
                    fight.fought[who] = fight.sides[who]

    def fought(self, side: str) -> list[str]:
        """Those who count as having fought on this side of the fight that is on, in the order of the roster."""
        if not self.fight:
            return []
        sides = self.fight.fought | self.fight.sides
        counting = sides if self.rules["initiative.idle_fought"] else self.fight.fought
        return sorted((who for who in counting if sides[who] == side), key=creation_order)

    def is_up(self, who: str) -> bool:
        return self.heroes[who].status == "conscious"

    def barring(self, who: str, what: str = ACTIONS) -> Effect | None:
        """An effect that keeps the character from ATTACKS, or from all ACTIONS."""
        return next((it for it in self.heroes[who].effects.values() if it.bars in (what, ACTIONS)), None)

    def can_act(self, who: str, what: str = ACTIONS) -> bool:
        return self.is_up(who) and not self.barring(who, what)

    def forced(self, attacker: str, target: str) -> str:
        """What the target's evasion makes of this one's attacks, if anything."""
        effects = self.heroes[target].effects.values()
        return next((effect.forces for effect in effects if effect.forces and effect.against == attacker), "")

    def penalty(self, who: str) -> int:
        """The column shift on the character's rolls: negative while recovering, else 0."""
        return -self.number("health.penalty") if self.heroes[who].recovering else 0

    @property
    def fight_turn(self) -> int:
        """The turn of the fight, counted from 1, or 0 if there is none."""
        return (self.clock - self.fight.began) // self.number("clock.turn") + 1 if self.fight else 0

    def defense_of(self, who: str) -> Defense | None:
        """The dodge or block that is in force. It ends when the clock moves or its maker falls."""
        hero = self.heroes[who]
        holds = hero.defense and hero.defense.at == self.clock and hero.status == "conscious"
        return hero.defense if holds else None

    def strain_of(self, who: str) -> int:
        """What the character's force field has stopped this turn."""
        strain = self.heroes[who].strain
        return strain.stopped if strain and strain.at == self.clock else 0

    def stunt_needs(self, successes: int) -> str:
        """The color that an attempt needs after so many successes."""
        if successes >= self.number("stunts.green_from"):
            return "green"
        return "yellow" if successes >= self.number("stunts.yellow_from") else "red"

    def open_attack(self, who: str) -> OpenRoll | None:
        roll = self.heroes[who].open_roll
        return roll if roll and roll.stakes.purpose == ATTACK else None

    def spendable(self, owner: str) -> int:
        """The Karma that a character or a pool could put on a roll."""
        return self.balance(owner, "luck") + self.balance(owner, "earned")

    def pools_open_to(self, who: str) -> list[str]:
        return [pool for pool in self.pools_of(who) if not self.pools[pool].locked]

    def pools_of(self, who: str) -> list[str]:
        return [pool for pool, team in self.pools.items() if who in team.members]


def effect_key(trait: str, label: str, other: str = "") -> str:
    """An effect replaces one of the same key: its label or else its trait, and whom it is by or against."""
    return f"{label} {other}" if other else label or trait


def effect_title(label: str, by: str, against: str, name_of: NameOf) -> str:
    """Such as "burning", "held by Bo" or "evasion against Siren"."""
    return f"{label} by {name_of(by)}" if by else f"{label} against {name_of(against)}" if against else label


def stamina(mental: bool) -> str:
    """The ability that a track rests on."""
    return "Psyche" if mental else "Endurance"
