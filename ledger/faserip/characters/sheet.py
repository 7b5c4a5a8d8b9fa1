"""The facts that write a sheet and add to it."""

from dataclasses import replace
from typing import Any

from ledger.event import Personal
from ledger.faserip.characters.equipment import DESCRIPTIONS, TEXT
from ledger.faserip.health.wounds import Wound
from ledger.faserip.state import Attack, Faserip, Hero, Rating, Talent
from ledger.features import WRITES, Feature
from ledger.names import Names, counted


class SheetWritten(Personal):
    """`traits` holds the numbers of the abilities, Resources, Popularity and powers; `powers` each one's cost."""

    kind = "sheet_written"
    writing = (
        "powers as trait",
        "gear as trait",
        "attacks as attack",
        "talents as talent",
        "contacts as contact",
        "quirks as quirk",
        "tagged as tag",
        "protections as protection",
    )

    traits: dict[str, int]
    powers: dict[str, int] = {}  # noqa: RUF012 (pydantic copies it)
    talents: tuple[str, ...] = ()
    contacts: tuple[str, ...] = ()
    quirks: tuple[str, ...] = ()
    ethos: str = "good"
    starting_karma: int | None = None
    # Those of the talents that have more than a name.
    talent_details: dict[str, Talent] = {}  # noqa: RUF012
    real_name: str = ""
    about: str = ""
    gear: dict[str, int | None] = {}  # noqa: RUF012
    attacks: dict[str, Attack] = {}  # noqa: RUF012
    armor: Rating = 0
    force_field: Rating = 0
    tagged: tuple[str, ...] = ()
    protections: dict[str, tuple[str, ...]] = {}  # noqa: RUF012

    def features(self) -> list[Feature]:
        return [*super().features(), *(Feature(WRITES, TEXT, field) for field in DESCRIPTIONS)]

    def may_hide(self) -> bool:
        return self.secret or bool(self.real_name)

    def apply(self, state: Faserip) -> None:
        hero = state.heroes[self.who] = Hero(
            dict(self.traits),
            dict(self.powers),
            {talent: replace(self.talent_details.get(talent, Talent())) for talent in self.talents},
            dict.fromkeys(self.contacts),
            list(self.quirks),
            self.ethos,
            self.starting_karma,
            real_name=self.real_name,
            about=self.about,
            gear=dict(self.gear),
            attacks=dict(self.attacks),
            armor=self.armor,
            force_field=self.force_field,
            tags=list(self.tagged),
            protections=dict(self.protections),
        )
        hero.body.points, hero.mind.points = hero.maximum(), hero.maximum(mental=True)


class HealthStated(Wound):
    """Health taken over from paper, rather than lost or regained in play. `points` is the outcome, for telling."""

    kind = "health_stated"

    change: int
    points: int
    opening: bool = False

    def apply(self, state: Faserip) -> None:
        track = self.track(state)
        track.points += self.change
        track.healing_since = state.clock

    def tell(self, names: Names) -> str:
        if self.opening:
            return f"{names[self.who]} opens with {self.points:,} Health (opening balance)"
        return f"{names[self.who]}'s Health is set to {self.points:,}"


class LostRanksStated(Wound):
    """Lost Endurance taken over from paper. It stands at `number`, `lost` ranks below the character's own."""

    kind = "lost_ranks_stated"

    lost: int
    rank: str
    number: int
    opening: bool = False

    def apply(self, state: Faserip) -> None:
        track = self.track(state)
        if track.lowered == 0:
            track.healing_since = state.clock  # Nothing heals at Shift 0, so that time does not count.
        track.lowered, track.since, track.spared = self.number if self.lost else None, state.clock, False

    def tell(self, names: Names) -> str:
        level = f"{self.rank} ({self.number})"
        if self.lost:
            level += f", {counted(self.lost, 'rank')} down"
        if self.opening:
            return f"{names[self.who]} opens with Endurance at {level} (opening balance)"
        return f"{names[self.who]}'s Endurance is set to {level}"


class PowerGained(Personal):
    kind = "power_gained"
    writing = ("power as trait",)

    power: str
    number: int
    cost: int = 1

    def apply(self, state: Faserip) -> None:
        hero = state.heroes[self.who]
        hero.traits[self.power], hero.powers[self.power] = self.number, self.cost

    def tell(self, names: Names) -> str:
        cost = "" if self.cost == 1 else f", cost {self.cost}"
        return f"{names[self.who]} has {self.power} at {self.number}{cost}"


class TalentLearned(Personal):
    kind = "talent_learned"
    writing = ("talent",)

    talent: str
    tier: int = 1
    double: bool = False
    helps: str = ""

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].talents[self.talent] = Talent(self.tier, self.double, self.helps)

    def tell(self, names: Names) -> str:
        tier = f", tier {self.tier}" if self.tier > 1 else ""
        helps = f", which helps {self.helps}" if self.helps else ""
        return f"{names[self.who]} has the talent {self.talent}{tier}{helps}"


class ContactMade(Personal):
    kind = "contact_made"
    told = "{who} has the contact {contact}"
    writing = ("contact",)

    contact: str
    resources: int | None = None

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].contacts[self.contact] = self.resources


class QuirkGained(Personal):
    kind = "quirk_gained"
    told = "{who} has the quirk {quirk}"
    writing = ("quirk",)

    quirk: str

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].quirks.append(self.quirk)


class Tagged(Personal):
    kind = "tagged"
    told = "{who} is tagged {tag}"
    writing = ("tag",)

    tag: str

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].tags.append(self.tag)


class Untagged(Personal):
    kind = "untagged"
    told = "{who} is no longer tagged {tag}"
    dropping = ("tag",)

    tag: str

    def apply(self, state: Faserip) -> None:
        hero = state.heroes[self.who]
        hero.tags = [tag for tag in hero.tags if tag != self.tag]


class FeatureDropped(Personal):
    """A power, stunt, talent, contact, quirk, attack or item of gear is taken off the sheet.

    Without a `sort`, so is everything else of that name.
    """

    kind = "feature_dropped"
    dropping = ("name as trait", "name as attack", "name as talent", "name as contact", "name as quirk")

    name: str
    sort: str = ""

    def apply(self, state: Faserip) -> None:
        hero = state.heroes[self.who]
        for sort, features in features_of(hero).items():
            if self.sort not in ("", sort) or self.name not in features:
                continue
            if isinstance(features, list):
                hero.quirks = [quirk for quirk in features if quirk != self.name]
            else:
                del features[self.name]
            hero.notes.get(sort, {}).pop(self.name, None)
            # A talent may share its name with an ability, which stays.
            if sort in ("power", "stunt"):
                hero.traits.pop(self.name, None)
                hero.raised.pop(self.name, None)
        if self.name not in hero.traits and self.name not in hero.gear:
            hero.effects = {key: effect for key, effect in hero.effects.items() if effect.trait != self.name}
            hero.protections.pop(self.name, None)

    def tell(self, names: Names) -> str:
        what = f"the {self.sort} {self.name}" if self.sort else self.name
        return f"{names[self.who]} no longer has {what}"


def features_of(hero: Hero) -> dict[str, dict[str, Any] | list[str]]:
    """What can be taken off a sheet, by sort."""
    return {
        "power": hero.powers,
        "stunt": hero.stunts,
        "talent": hero.talents,
        "contact": hero.contacts,
        "quirk": hero.quirks,
        "attack": hero.attacks,
        "gear": hero.gear,
    }


class EthosChanged(Personal):
    kind = "ethos_changed"
    told = "{who} is now {ethos}"

    ethos: str

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].ethos = self.ethos


class StartingKarmaSet(Personal):
    kind = "starting_karma_set"
    told = "{who}'s starting Karma is now {amount}"

    amount: int

    def apply(self, state: Faserip) -> None:
        state.heroes[self.who].starting_karma = self.amount
