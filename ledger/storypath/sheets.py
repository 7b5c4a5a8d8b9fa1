"""The JSON of `show` for a character, a complex action and the Momentum pool. `check` compares against it."""

from typing import TypedDict

from ledger.model.state import ListingJson
from ledger.names import NameOf
from ledger.storypath import derived
from ledger.storypath.rolls import momentum
from ledger.storypath.state import ComplexAction, Fight, OpenRoll, Side, StorypathState


class RollJson(TypedDict):
    kind: str
    pool: str
    target: str | None
    tags: list[str]
    successes: int
    spent: dict[str, int]
    unspent: int
    stunts: dict[str, int]


# Written as a call because `with` is a keyword.
GrappleJson = TypedDict("GrappleJson", {"with": str, "in_control": bool, "pinned": int})


class WeaponJson(TypedDict):
    tags: list[str]
    state: str


class CharacterSheet(ListingJson):
    tier: str
    status: str
    xp: int
    owed: int
    attributes: dict[str, int]
    skills: dict[str, int]
    scale: int
    pool: int
    defense: int
    difficult: int
    soft_armor: int
    hard_armor: int
    hard_armor_left: int
    cover: int
    injuries: int
    injury_slots: int
    conditions: list[str]
    severed: int
    unspent: int
    open_rolls: list[RollJson]
    enhancement: int
    complications: dict[str, int]
    grapple: GrappleJson | None
    moved: str | None
    weapons: dict[str, WeaponJson]


class SideJson(TypedDict):
    """`state` is the action's, or `lost` for a side that another has beaten."""

    state: str
    members: list[str]
    milestones: int
    intervals: int | None
    intervals_used: int
    rolled: list[str]


class ActionSheet(TypedDict):
    """The Milestones and intervals at the top are those of the leading side."""

    name: str
    state: str
    goal: int
    milestones: int
    intervals: int | None
    intervals_used: int
    winner: str | None
    sides: list[SideJson]


class PoolSheet(TypedDict):
    name: str
    momentum: int
    limit: int


def sheet_json(state: StorypathState, who: str, name_of: NameOf) -> CharacterSheet | ActionSheet | PoolSheet:
    if who == state.pool:
        return pool_sheet(state, name_of)
    if who in state.actions:
        return action_sheet(state, who, name_of)
    return character_sheet(state, who, name_of)


def pool_sheet(state: StorypathState, name_of: NameOf) -> PoolSheet:
    return {"name": name_of(state.pool), "momentum": state.momentum, "limit": momentum.capacity(state)}


def character_sheet(state: StorypathState, who: str, name_of: NameOf) -> CharacterSheet:
    sheet, fight = state.sheets[who], state.fight(who)
    slots = derived.injury_slots(state, who)
    return {
        **state.roster[who].as_json(),
        "tier": sheet.tier,
        "status": sheet.status,
        "xp": state.balance(who, "xp"),
        "owed": state.owed.get(who, 0),
        "attributes": _ratings(state, who, "traits.attributes"),
        "skills": _ratings(state, who, "traits.skills"),
        "scale": sheet.scale,
        "pool": sheet.pool,
        "defense": derived.defense(state, who),
        "difficult": fight.difficult,
        "soft_armor": derived.soft_armor(state, who),
        "hard_armor": sheet.hard_armor,
        "hard_armor_left": derived.hard_armor_left(state, who),
        "cover": fight.cover,
        "injuries": sheet.injuries,
        "injury_slots": len(slots),
        "conditions": slots[: sheet.injuries],
        "severed": sheet.severed,
        "unspent": derived.unspent(fight),
        "open_rolls": [roll_json(roll, name_of) for roll in derived.open_rolls(fight)],
        "enhancement": derived.waiting_enhancement(fight),
        "complications": {key: held.level for key, held in derived.held_complications(fight).items()},
        "grapple": grapple_json(fight, name_of),
        "moved": fight.moved or None,
        "weapons": {name: {"tags": list(it.tags), "state": it.state} for name, it in sheet.weapons.items()},
    }


def _ratings(state: StorypathState, who: str, setting: str) -> dict[str, int]:
    return {trait: derived.rating(state, who, trait) for trait in state.words(setting)}


def roll_json(roll: OpenRoll, name_of: NameOf) -> RollJson:
    return {
        "kind": roll.attack or roll.verb,
        "pool": "+".join(roll.traits),
        "target": name_of(roll.target) if roll.target else None,
        "tags": list(roll.tags),
        "successes": roll.successes,
        "spent": dict(roll.spent),
        "unspent": roll.unspent,
        "stunts": dict(roll.bought),
    }


def grapple_json(fight: Fight, name_of: NameOf) -> GrappleJson | None:
    if not fight.grappling:
        return None
    return {"with": name_of(fight.grappling), "in_control": derived.in_control(fight), "pinned": fight.pinned}


def action_sheet(state: StorypathState, who: str, name_of: NameOf) -> ActionSheet:
    action = state.actions[who]
    leading = max(action.sides, key=lambda side: side.milestones)
    winners = [] if action.winner is None else action.sides[action.winner].winners
    return {
        "name": name_of(who),
        "state": action.state,
        "goal": action.goal,
        "milestones": leading.milestones,
        "intervals": leading.allowed,
        "intervals_used": leading.used,
        "winner": ",".join(map(name_of, winners)) or None,
        "sides": [
            {
                "state": "lost" if _has_lost(action, side) else action.state,
                "members": [name_of(member) for member in side.members],
                "milestones": side.milestones,
                "intervals": side.allowed,
                "intervals_used": side.used,
                "rolled": [name_of(member) for member in side.rolled],
            }
            for side in _in_turn_order(state, action)
        ],
    }


def _has_lost(action: ComplexAction, side: Side) -> bool:
    if action.winner is not None:
        return side is not action.sides[action.winner]
    return action.state == "tied" and any(other.milestones > side.milestones for other in action.sides)


def _in_turn_order(state: StorypathState, action: ComplexAction) -> list[Side]:
    """A side goes when its quickest member does."""
    places = {who: place for place, who in enumerate(derived.turn_order(state))}
    return sorted(
        action.sides, key=lambda side: min((places.get(who, len(places)) for who in side.members), default=0)
    )
