"""What has to hold after every entry."""

from collections.abc import Iterator

from ledger.storypath.derived import open_rolls
from ledger.storypath.state import GRAPPLED, StorypathState


def invariant_faults(state: StorypathState, who: str) -> Iterator[str]:
    if action := state.actions.get(who):
        for side in action.sides:
            if not 0 <= side.milestones <= action.goal or side.used > (side.allowed or side.used):
                yield f"{state.name_of(who)} has Milestones or intervals out of bounds"
    if not (sheet := state.sheets.get(who)):
        return
    name, fight = state.name_of(who), sheet.fight
    if min(sheet.injuries, fight.cover) < 0:
        yield f"{name} has injuries or cover below zero"
    for roll in open_rolls(fight):
        if roll.unspent < 0 or roll.unspent + sum(roll.spent.values()) != roll.successes:
            yield f"{name}'s successes do not add up"
    grappled = GRAPPLED in fight.complications
    if other := fight.grappling and state.fight(fight.grappling):
        if other.grappling != who or grappled == (GRAPPLED in other.complications):
            yield f"{name}'s grapple does not have two sides and one in control"
    elif grappled or fight.pinned:
        yield f"{name} is held without a grapple"
