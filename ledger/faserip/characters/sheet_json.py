"""The JSON of `show` for a character and for a team pool. `check` compares it with paper."""

from typing import TypedDict

from ledger.faserip.rolls.shifts import column_of
from ledger.faserip.state import ABILITIES, POPULARITY, RESOURCES, Attack, Effect, Faserip, Hero, effect_title
from ledger.model.state import ListingJson
from ledger.names import NameOf


class TraitJson(TypedDict):
    number: int
    rank: str


class AbilityJson(TraitJson):
    # The number when no ranks are lost.
    full: int


class PowerJson(TraitJson):
    cost: int
    note: str | None


class KarmaJson(TypedDict):
    luck: int
    earned: int
    advancement: int
    owed: int


class TalentJson(TypedDict):
    tier: int
    helps: str | None
    note: str | None


class GearJson(TypedDict):
    # Both are None for gear without a rank.
    number: int | None
    rank: str | None
    note: str | None


class AttackJson(TypedDict):
    # None for one that is only resisted.
    form: str | None
    # Each is None where the sheet leaves it to the form.
    damage: int | None
    trait: str | None
    kind: str | None
    material: int | None
    # Each is true or None.
    mental: bool | None
    area: bool | None
    resisted_by: str | None


class ProtectionJson(TypedDict):
    number: int
    against: list[str]


class StuntJson(TypedDict):
    power: str
    rank: str
    successes: int
    attempts: int
    # The color for the next attempt, or None once it is mastered.
    needs: str | None
    mastered: bool
    forbidden: bool


class EffectJson(TypedDict):
    # The trait's column under its effects, or None for an effect on every roll.
    column: str | None
    trait: str
    cs: int
    # The game time left, or None if it lasts until the Judge ends it.
    seconds: int | None
    # Who holds the character in it, and the one against whom alone it counts.
    by: str | None
    against: str | None
    # "attacks", or "actions" for all but an escape and checks.
    bars: str | None
    # The change of Health, and the seconds from one to the next.
    health: int | None
    every: int | None


class HeroJson(ListingJson):
    status: str
    ethos: str
    health: int
    max_health: int
    # These two are None under rules that do not have them.
    negative_health: int | None
    mental_health: int | None
    penalty: int
    abilities: dict[str, AbilityJson]
    resources: TraitJson
    popularity: int
    # None without a secret identity, and for the other players.
    civilian_popularity: int | None
    powers: dict[str, PowerJson]
    karma: KarmaJson
    talents: dict[str, TalentJson]
    contacts: list[str]
    quirks: list[str]
    tags: list[str]
    stunts: dict[str, StuntJson]
    effects: dict[str, EffectJson]
    pools: list[str]
    open_roll: bool
    # The check that waits for `resist`: kill, stun or slam.
    due: str | None
    real_name: str
    about: str
    gear: dict[str, GearJson]
    attacks: dict[str, AttackJson]
    armor: int
    force_field: int
    protections: dict[str, ProtectionJson]


class PoolJson(TypedDict):
    name: str
    balance: int
    luck: int
    earned: int
    members: list[str]
    temporary: bool
    locked: bool
    dissolved: bool


def hero_json(state: Faserip, who: str, name_of: NameOf) -> HeroJson:
    hero, ladder = state.heroes[who], state.ladder

    def trait(name: str) -> TraitJson:
        number = hero.current(name)
        return {"number": number, "rank": ladder.of(number).name}

    has_negative = state.word("health.when_down") == "negative-health"
    has_mental = state.word("health.mental") != "off"
    return {
        **state.roster[who].as_json(),
        "status": hero.status,
        "ethos": hero.ethos,
        "health": hero.body.points,
        "max_health": hero.maximum(),
        "negative_health": hero.maximum() - hero.body.negative_lost if has_negative else None,
        "mental_health": hero.mind.points if has_mental else None,
        "penalty": state.penalty(who),
        "abilities": {name.lower(): {**trait(name), "full": hero.traits[name]} for name in ABILITIES},
        "resources": trait(RESOURCES),
        "popularity": hero.traits[POPULARITY],
        "civilian_popularity": hero.civilian_popularity,
        "powers": {
            name: {**trait(name), "cost": cost, "note": hero.note("power", name) or None}
            for name, cost in hero.powers.items()
        },
        "karma": karma_json(state, who),
        "talents": {
            name: {
                "tier": talent.tier,
                "helps": talent.helps or None,
                "note": hero.note("talent", name) or None,
            }
            for name, talent in hero.talents.items()
        },
        "contacts": list(hero.contacts),
        "quirks": list(hero.quirks),
        "tags": list(hero.tags),
        "stunts": {name: stunt_json(state, who, name) for name in hero.stunts},
        "effects": dict(_effect_json(state, who, effect, name_of) for effect in hero.effects.values()),
        "pools": [name_of(pool) for pool in state.pools_of(who)],
        "open_roll": hero.open_roll is not None,
        "due": hero.due.result if hero.due else None,
        "real_name": hero.real_name,
        "about": hero.about,
        "gear": {
            name: {
                "number": number,
                "rank": None if number is None else ladder.of(number).name,
                "note": hero.note("gear", name) or None,
            }
            for name, number in hero.gear.items()
        },
        "attacks": {name: _attack_json(hero, name, attack) for name, attack in hero.attacks.items()},
        "armor": hero.rated(hero.armor),
        "force_field": hero.rated(hero.force_field),
        "protections": {
            name: {"number": hero.rated(name), "against": list(kinds)}
            for name, kinds in hero.protections.items()
        },
    }


def karma_json(state: Faserip, who: str) -> KarmaJson:
    return {
        "luck": state.balance(who, "luck"),
        "earned": state.balance(who, "earned"),
        "advancement": state.balance(who, "advancement"),
        "owed": state.owed.get(who, 0),
    }


def _attack_json(hero: Hero, name: str, attack: Attack) -> AttackJson:
    return {
        "form": attack.form or None,
        "damage": hero.damage_of(name),
        "trait": attack.trait or None,
        "kind": attack.kind or None,
        "material": attack.material,
        "mental": attack.mental or None,
        "area": attack.area or None,
        "resisted_by": attack.resisted_by or None,
    }


def _effect_json(state: Faserip, who: str, effect: Effect, name_of: NameOf) -> tuple[str, EffectJson]:
    title = effect_title(effect.label or effect.trait or "all", effect.by, effect.against, name_of)
    return title, {
        "column": column_of(state, who, effect.trait).name if effect.trait else None,
        "trait": effect.trait or "all",
        "cs": effect.columns,
        "seconds": None if effect.ends_at is None else effect.ends_at - state.clock_of(who),
        "by": name_of(effect.by) if effect.by else None,
        "against": name_of(effect.against) if effect.against else None,
        "bars": effect.bars or None,
        "health": effect.health or None,
        "every": effect.every or None,
    }


def stunt_json(state: Faserip, who: str, name: str) -> StuntJson:
    stunt = state.heroes[who].stunts[name]
    return {
        "power": stunt.power,
        "rank": column_of(state, who, name).name,
        "successes": stunt.successes,
        "attempts": stunt.attempts,
        "needs": None if stunt.mastered else state.stunt_needs(stunt.successes),
        "mastered": stunt.mastered,
        "forbidden": stunt.forbidden,
    }


def pool_json(state: Faserip, who: str, name_of: NameOf) -> PoolJson:
    pool, luck, earned = state.pools[who], state.balance(who, "luck"), state.balance(who, "earned")
    return {
        "name": name_of(who),
        "balance": luck + earned,
        "luck": luck,
        "earned": earned,
        "members": [name_of(member) for member in pool.members],
        "temporary": pool.temporary,
        "locked": pool.locked,
        "dissolved": pool.dissolved,
    }
