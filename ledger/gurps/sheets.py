"""The JSON of `show` for a character and for a link. `check` compares against it."""

from typing import NotRequired, TypedDict

from ledger.gurps.state import POINTS, ROLLED_ATTRIBUTES, GurpsState, Link, Power, Sheet, Stunt
from ledger.model.state import ListingJson
from ledger.names import NameOf


class PowerJson(TypedDict):
    source: str
    talent: int
    check_owed: bool
    crippled: bool
    crippled_seconds: int | None


# These two are written as calls because `with` and `from` are keywords.
EnhancedJson = TypedDict("EnhancedJson", {"percent": int, "with": list[str], "seconds": int | None})
ImprovisedJson = TypedDict(
    "ImprovisedJson", {"from": str, "how": str, "seconds": int | None, "impossible": NotRequired[bool]}
)


class AbilityJson(TypedDict):
    available: bool
    power: str
    points: int
    level: int | None
    type: str
    physical: bool
    ongoing: bool
    passive: bool
    exotic: bool
    enhancements: dict[str, int]
    limitations: list[str]
    damage: str
    fp_cost: int
    uses: int | None
    uses_left: int | None
    offline_seconds: int | None
    enhanced: EnhancedJson | None
    improvised: ImprovisedJson | None


class CharacterSheet(ListingJson):
    attributes: dict[str, int]
    fp: int
    max_fp: int
    hp: int
    max_hp: int
    tired: bool
    unconscious: bool
    points: int
    total_points: int
    owed: int
    skills: dict[str, int]
    traits: list[str]
    powers: dict[str, PowerJson]
    abilities: dict[str, AbilityJson]
    links: list[str]


class LinkSheet(TypedDict):
    name: str
    source: str
    members: list[str]
    bridges: list[str]
    remote: dict[str, str]
    via: dict[str, str]


def character_sheet(state: GurpsState, who: str, name_of: NameOf) -> CharacterSheet:
    sheet = state.sheets[who]
    now = state.clock_of(who)
    abilities = {name: _ability_json(now, sheet, name) for name in sheet.abilities}
    for name, stunt in sheet.improvised().items():
        if stunt.in_effect(now):
            abilities[name] = _improvised_json(now, sheet, stunt)
    return {
        **state.roster[who].as_json(),
        "attributes": {name: sheet.attributes[name] for name in ROLLED_ATTRIBUTES},
        "fp": state.fp(who),
        "max_fp": sheet.attributes["FP"],
        "hp": sheet.hp,
        "max_hp": sheet.attributes["HP"],
        "tired": state.tired(who),
        "unconscious": state.unconscious(who),
        "points": state.balance(who, POINTS),
        "total_points": state.balance(who, POINTS) + sheet.invested,
        "owed": state.owed.get(who, 0),
        "skills": dict(sheet.skills),
        "traits": list(sheet.traits),
        "powers": {name: power_json(now, power) for name, power in sheet.powers.items()},
        "abilities": abilities,
        "links": [name_of(link) for link in state.links_of(who)],
    }


def link_sheet(name: str, link: Link, name_of: NameOf) -> LinkSheet:
    return {
        "name": name,
        "source": link.source,
        "members": [name_of(who) for who in link.members],
        "bridges": [name_of(who) for who in link.bridges],
        "remote": {name_of(who): link.remote[who] for who in link.connected if who in link.remote},
        "via": {name_of(who): name_of(link.via[who]) for who in link.connected if who in link.via},
    }


def power_json(now: int, power: Power) -> PowerJson:
    return {
        "source": power.source,
        "talent": power.talent,
        "check_owed": power.check_owed,
        "crippled": power.crippled,
        "crippled_seconds": _seconds_left(now, power.crippled_until),
    }


def _seconds_left(now: int, until: int | None) -> int | None:
    return None if until is None else until - now


def _ability_json(now: int, sheet: Sheet, name: str) -> AbilityJson:
    ability, stunt = sheet.abilities[name], sheet.stunts.get(name)
    enhanced: EnhancedJson | None = None
    if stunt and stunt.in_effect(now):
        enhanced = {
            "percent": stunt.percent,
            "with": list(stunt.enhancements),
            "seconds": _seconds_left(now, stunt.until),
        }
    return {
        "available": sheet.available(name),
        "power": ability.power,
        "points": ability.points,
        "level": ability.level,
        "type": ability.type,
        "physical": ability.physical,
        "ongoing": ability.ongoing,
        "passive": ability.passive,
        "exotic": ability.exotic,
        "enhancements": dict(ability.enhancements),
        "limitations": list(ability.limitations),
        "damage": ability.damage,
        "fp_cost": ability.fp_cost,
        "uses": ability.uses,
        "uses_left": None if ability.uses is None else max(0, ability.uses - ability.used),
        "offline_seconds": _seconds_left(now, ability.offline_until),
        "enhanced": enhanced,
        "improvised": None,
    }


def _improvised_json(now: int, sheet: Sheet, stunt: Stunt) -> AbilityJson:
    """An ability at default keeps the first ability's power, limitations, cost and uses."""
    origin: ImprovisedJson = {
        "from": stunt.ability,
        "how": stunt.how,
        "seconds": _seconds_left(now, stunt.until),
    }
    if stunt.futile:
        origin["impossible"] = True
    return {
        **_ability_json(now, sheet, stunt.ability),
        "points": stunt.points,
        "level": None,
        "type": stunt.type,
        "ongoing": stunt.until is not None,
        "enhancements": {},
        "damage": "",
        "enhanced": None,
        "improvised": origin,
    }
