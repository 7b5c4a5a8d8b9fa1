"""The state of a GURPS campaign: sheets, links, and the values derived from them."""

from dataclasses import dataclass, field
from typing import ClassVar

from msgspec import Struct

from ledger.common.clock import span
from ledger.event import Personal
from ledger.model.archive import Archivable
from ledger.model.decision import Decision
from ledger.model.state import State
from ledger.names import pick, same

LINK = "link"
FP, POINTS = "fp", "points"
# The fields of an `Ability` that are on or off.
SWITCHES = ("physical", "ongoing", "passive", "exotic")
ROLLED_ATTRIBUTES = ("ST", "DX", "IQ", "HT", "Will", "Per")


class Power(Struct):
    source: str
    talent: int
    check_owed: bool = False
    crippled: bool = False
    # None while crippled means for good.
    crippled_until: int | None = None


class Ability(Struct):
    points: int
    power: str = ""
    level: int | None = None
    type: str = ""
    physical: bool = False
    ongoing: bool = False
    passive: bool = False
    exotic: bool = False
    enhancements: dict[str, int] = {}
    limitations: list[str] = []
    damage: str = ""
    fp_cost: int = 0
    uses: int | None = None
    used: int = 0
    offline_until: int | None = None


class Stunt(Struct):
    """A temporary enhancement or an ability at default that has worked, with what `maintain` repeats."""

    ability: str
    percent: int = 0
    enhancements: list[str] = []
    points: int = 0
    type: str = ""
    how: str = ""
    extra_fp: int = 0
    skill: str = ""
    # None for a single use.
    until: int | None = None
    spent: bool = False
    # The GM's secret: it was impossible, and the hero does not know.
    futile: bool = False

    def in_effect(self, clock: int) -> bool:
        """Whether it is neither used up nor over."""
        return not self.spent and (self.until is None or clock < self.until)


def duration_text(seconds: int | None) -> str:
    return "one use" if seconds is None else span(seconds)


def enhanced_by(percent: int, enhancements: list[str]) -> str:
    return f"+{percent}%" + (f" ({', '.join(enhancements)})" if enhancements else "")


class Sheet(Struct):
    # HP and FP are the full values. Current FP is an account.
    attributes: dict[str, int]
    skills: dict[str, int] = {}
    traits: list[str] = []
    powers: dict[str, Power] = {}
    abilities: dict[str, Ability] = {}
    # An enhancement is filed under its ability's name, an ability at default under its own.
    stunts: dict[str, Stunt] = {}
    # Failures in a row, by what was attempted.
    failures: dict[str, int] = {}
    injury: int = 0
    # Seconds of rest that have not yet restored an FP.
    rested: int = 0
    # Character points spent.
    invested: int = 0

    @property
    def hp(self) -> int:
        return self.attributes["HP"] - self.injury

    def improvised(self) -> dict[str, Stunt]:
        """The abilities at default, by the names that they were given."""
        return {name: stunt for name, stunt in self.stunts.items() if name != stunt.ability}

    def working_powers(self, source: str) -> dict[str, Power]:
        """The powers of one source that are not crippled."""
        return {name: it for name, it in self.powers.items() if not it.crippled and same(source, [it.source])}

    def sources(self) -> list[str]:
        """Those of the powers that are not crippled, each once."""
        return list(dict.fromkeys(power.source for power in self.powers.values() if not power.crippled))

    def best_power(self, source: str) -> str:
        """The working power of a source with the highest Talent, or an empty string."""
        powers = self.working_powers(source)
        return max(powers, key=lambda name: powers[name].talent, default="")

    def talent(self, power: str) -> int:
        return self.powers[power].talent if power else 0

    def disabled(self, name: str) -> bool:
        """Whether an ability is offline or its power is crippled."""
        ability = self.abilities[name]
        return ability.offline_until is not None or bool(
            ability.power and self.powers[ability.power].crippled
        )

    def available(self, name: str) -> bool:
        """Whether an ability works and has a use left today."""
        ability = self.abilities[name]
        return not self.disabled(name) and (ability.uses is None or ability.used < ability.uses)


class Link(Struct):
    source: str
    # Members in mental contact, each one-way or two-way.
    remote: dict[str, str] = {}
    # Members who are connected only through another, and that other.
    via: dict[str, str] = {}
    members: list[str] = []
    # Those who failed to link, but still connect others.
    bridges: list[str] = []

    @property
    def connected(self) -> list[str]:
        return self.members + self.bridges


@dataclass(slots=True)
class GurpsState(State):
    first_stats = "skills"

    sheets: Archivable[Sheet] = field(default_factory=dict)
    links: dict[str, Link] = field(default_factory=dict)

    def postpone(self, who: str, seconds: int) -> None:
        sheet = self.sheets[who]
        for power in sheet.powers.values():
            if power.crippled_until is not None:
                power.crippled_until += seconds
        for ability in sheet.abilities.values():
            if ability.offline_until is not None:
                ability.offline_until += seconds
        for stunt in sheet.stunts.values():
            if stunt.until is not None:
                stunt.until += seconds

    def fp(self, who: str) -> int:
        return self.balance(who, FP)

    def missing_fp(self, who: str) -> int:
        return self.sheets[who].attributes["FP"] - self.fp(who)

    def tired(self, who: str) -> bool:
        return self.fp(who) * self.number("fatigue.tired_under") < self.sheets[who].attributes["FP"]

    def unconscious(self, who: str) -> bool:
        """Never true of someone with no FP at all, such as a golem."""
        full = self.sheets[who].attributes["FP"]
        return full > 0 and self.fp(who) <= -full

    def links_of(self, who: str) -> list[str]:
        """The links in which someone is a member, and not only a bridge."""
        return [link for link, group in self.links.items() if who in group.members]

    def links_through(self, who: str) -> list[str]:
        """The links in which someone is a member or a bridge."""
        return [link for link, group in self.links.items() if who in group.connected]

    def ability_named(self, who: str, text: str) -> str:
        return pick(text, self.sheets[who].abilities, f"ability of {self.name_of(who)}'s")

    def power_named(self, who: str, text: str) -> str:
        return pick(text, self.sheets[who].powers, f"power of {self.name_of(who)}'s")


GurpsDecision = Decision[GurpsState]


class SheetChange(Personal):
    """A change that players can see on their own sheets, even when its cause is secret."""

    withheld: ClassVar[tuple[str, ...]] = ()
