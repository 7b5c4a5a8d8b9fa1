"""Pools of ten-sided dice: naming them, rolling them, and their odds."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ledger.errors import Refusal
from ledger.names import counted, pick, same
from ledger.storypath import derived
from ledger.storypath.events import StorypathDecision
from ledger.storypath.state import StorypathState

LARGEST_POOL = 1000
# Past this many successes the odds are not worked out.
ODDS_LIMIT = 100


class RolledDice(NamedTuple):
    faces: tuple[int, ...]
    target: int

    @property
    def hits(self) -> int:
        return sum(face >= self.target for face in self.faces)


def skill_and_attribute(state: StorypathState, text: str) -> tuple[str, str]:
    """They may be typed in either order."""
    skills, attributes = state.words("traits.skills"), state.words("traits.attributes")
    parts = [part.strip() for part in text.split("+")]
    if len(parts) == 2 and all(parts):
        for skill, attribute in (parts, parts[::-1]):
            try:
                if not (same(skill, attributes) or same(attribute, skills)):
                    return pick(skill, skills, "Skill"), pick(attribute, attributes, "Attribute")
            except Refusal:
                continue
        for part in parts:
            pick(part, [*skills, *attributes], "Skill or Attribute", field="pool")
    raise Refusal(
        f'A pool is one Skill and one Attribute, such as Athletics+Dexterity, not "{text}".', field="pool"
    )


def named_pool(state: StorypathState, who: str, text: str) -> tuple[tuple[str, ...], int]:
    """The traits that are rolled and how many dice they give. An NPC's may be a bare number, with no traits."""
    if not (text.isascii() and text.isdigit() and state.roster[who].npc):
        traits = skill_and_attribute(state, text)
        return traits, derived.dice(state, who, *traits)
    if not int(text):
        raise Refusal("A pool holds at least 1 die.", "Give a larger number.", field="pool")
    return (), int(text)


def called(traits: Sequence[str]) -> str:
    return "+".join(traits) or "plain pool"


def target_number(state: StorypathState, who: str) -> int:
    return state.number(f"target.{state.sheets[who].tier}")


def quote(
    decision: StorypathDecision, who: str, label: str, dice: int, difficulty: int = 1, enhancement: int = 0
) -> None:
    """State the pool and its odds before it is rolled."""
    target = target_number(decision.state, who)
    needed = max(1, difficulty - enhancement) if difficulty else 0
    chance = odds(dice, target, decision.state.number("roll.again"), needed)
    terms = [f"{counted(dice, 'die', 'dice')} at {target}+"]
    if enhancement:
        terms.append(f"{enhancement} Enhancement")
    terms.append(f"needs {counted(difficulty, 'success', 'successes')}")
    if chance is not None:
        terms.append(f"{chance:.0%} to succeed")
    decision.quote(
        f"{decision.name(who)}: {label}, {', '.join(terms)}",
        who=who,
        pool=dice,
        target=target,
        difficulty=difficulty,
        enhancement=enhancement,
        odds=chance,
    )


def throw(decision: StorypathDecision, who: str, label: str, dice: int) -> RolledDice:
    """The dice that high faces add come after the whole pool."""
    if dice > LARGEST_POOL:
        raise Refusal(f"A pool holds at most {LARGEST_POOL:,} dice, not {dice:,}.", "Use fewer.")
    again = decision.state.number("roll.again")
    faces: list[int] = []
    due = dice
    while len(faces) < due:
        faces.append(decision.roll(10, label if len(faces) < dice else f"{label}, added die", who))
        if faces[-1] >= again:
            due += 1
    return RolledDice(tuple(faces), target_number(decision.state, who))


@lru_cache(maxsize=4096)
def odds(dice: int, target: int, again: int, needed: int) -> float | None:
    """The exact chance of at least `needed` successes."""
    if needed > ODDS_LIMIT or dice > ODDS_LIMIT:
        return None
    # The chances of the four things that one face can do.
    hit_and_again = max(0, 11 - max(again, target)) / 10
    miss_and_again = max(0, target - again) / 10
    hit_and_stop = max(0, again - target) / 10
    miss_and_stop = (min(target, again) - 1) / 10
    # one_die[k]: the chance that one die, with all that it adds, gives exactly k successes.
    one_die: list[float] = []
    for k in range(needed):
        chance = miss_and_stop if k == 0 else hit_and_again * one_die[-1]
        if k == 1:
            chance += hit_and_stop
        one_die.append(chance / (1 - miss_and_again))
    # too_few[k]: the chance that the dice so far give exactly k successes.
    too_few = [1.0 if k == 0 else 0.0 for k in range(needed)]
    for _ in range(dice):
        too_few = [sum(too_few[i] * one_die[k - i] for i in range(k + 1)) for k in range(needed)]
    return round(max(0.0, 1 - sum(too_few)), 6)
