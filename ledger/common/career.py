"""A hero's lifetime figures, and how far off their goal is."""

import math
from collections.abc import Mapping
from typing import Any, TypedDict

from ledger.model.game import GameModel
from ledger.model.state import State
from ledger.model.story import Career
from ledger.names import counted


class LifetimeJson(TypedDict):
    """`earned` is gains less losses, without what the hero began with, luck, or what came from a pool.

    For players, what went in secret is `unexplained`, and counts as neither spent nor lost.
    """

    sessions: int
    earned: int
    per_session: float
    spent: int
    unexplained: int
    banked: int


class GoalJson(TypedDict):
    """`price` is None if the rules no longer allow it. `sessions_to_go` is None if the hero is earning nothing."""

    what: str
    reached: bool
    price: int | None
    held: int
    pace: float
    sessions_to_go: int | None
    text: str


def has_career(state: State, who: str) -> bool:
    return who in state.careers and not state.roster[who].npc


def unit_of(system: GameModel[Any]) -> str:
    """What heroes earn in this game."""
    return system.accounts[system.earnings]


def lifetime(system: GameModel[Any], state: State, who: str) -> LifetimeJson:
    career = state.careers[who]
    earned, spent, unexplained = sums(system, career)
    # A correction counts in full at once, although part of it may still be owed.
    earned -= state.owed.get(who, 0)
    return {
        "sessions": career.sessions,
        "earned": earned,
        "per_session": per_session(earned, career.sessions),
        "spent": spent,
        "unexplained": unexplained,
        "banked": state.balance(who, system.savings),
    }


def sums(system: GameModel[Any], career: Career) -> tuple[int, int, int]:
    """What was earned, spent and unexplained, in the unit that heroes earn."""

    def in_all(amounts: dict[str, int]) -> int:
        return sum(amount for name, amount in amounts.items() if system.unit_of(name) == unit_of(system))

    earned = career.earned.get(system.earnings, 0) + career.earned.get(system.savings, 0)
    return earned, in_all(career.spent), in_all(career.unexplained)


def per_session(earned: int, sessions: int) -> float:
    return (sessions and round(earned / sessions, 1)) or 0


def goal(system: GameModel[Any], state: State, who: str) -> GoalJson | None:
    aim = state.careers[who].goal if has_career(state, who) else None
    if not aim:
        return None
    what = aim.what if aim.to is None else f"{aim.what} {aim.to}"
    price = system.price_of_goal(state, who, aim)
    purse = system.purse(state)
    fee = system.fee_due(state, who)
    means = purse.held(state, who) - (0 if purse.counter else fee)
    held = min(price or 0, max(0, means))
    pace = state.careers[who].pace(purse.accounts[-1])
    short = (price or 0) - min(held, means) + state.debt(who, purse.counter)
    to_go = None
    if price in (0, held):
        to_go = 0
    elif price and pace > 0:
        to_go = math.ceil(short / pace)
    found: GoalJson = {
        "what": what,
        "reached": system.has_reached(state, who, aim),
        "price": price,
        "held": held,
        "pace": round(pace, 1),
        "sessions_to_go": to_go,
        "text": "",
    }
    opening = f"once a fund is opened for {fee:,} {unit_of(system)}" if fee else ""
    found["text"] = f"{what}: {_outlook(found, purse.unit, opening)}"
    return found


def _outlook(aim: GoalJson, unit: str, opening: str) -> str:
    """How far off a goal is, in words. `opening` is what must be done first, if anything."""
    price, held, to_go = aim["price"], aim["held"], aim["sessions_to_go"]
    if price is None or aim["reached"]:
        return "reached" if aim["reached"] else "it can no longer be bought"
    if held == price:
        return f"{price:,} {unit}, affordable {opening or 'now'}"
    so_far = f"{held:,} of {price:,} {unit} {opening}".rstrip()
    if to_go is None:
        return f"{so_far}, with nothing earned lately"
    return f"{so_far}, about {counted(to_go, 'session')} to go at {rate(aim['pace'])} a session"


def rate(number: float) -> str:
    return f"{number:,.1f}".removesuffix(".0")


def with_career(
    system: GameModel[Any], state: State, who: str, sheet: Mapping[str, Any]
) -> Mapping[str, Any]:
    """A game's sheet, with the keys that a hero has in every game."""
    if not has_career(state, who):
        return sheet
    return {**sheet, "lifetime": lifetime(system, state, who), "goal": goal(system, state, who)}
