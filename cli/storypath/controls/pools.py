"""Pools as buttons, and what can be declared before one is rolled."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cli.common.repeats import latest_commands
from cli.common.sheets import audiences
from cli.verbs.controls import Button, Group, Menu, Opens, Option
from ledger.advice import Suggestion, retry, suggest
from ledger.errors import Refusal
from ledger.names import counted
from ledger.storypath.derived import can_act, dice, rating
from ledger.storypath.rolls.pools import skill_and_attribute
from ledger.storypath.state import ACTION, StorypathState
from projections.view import View

# Followed by the Skill.
MENU = "skill "
MOST_USUAL = 4
Pool = tuple[str, str]


def pool_of(state: StorypathState, text: str) -> Pool | None:
    """None if this table has no such Skill and Attribute."""
    try:
        return skill_and_attribute(state, text)
    except Refusal:
        return None


def size(state: StorypathState, who: str, pool: Pool) -> str:
    return counted(dice(state, who, *pool), "die", "dice")


def usual_rolls(state: StorypathState, who: str, commands: Sequence[Mapping[str, Any]]) -> list[Button]:
    """`commands` are the character's latest."""
    roll = suggest("roll", name=state.named(who))
    return [_button(state, who, roll, pool) for pool in _usual(state, who, commands, "roll")]


def skills(state: StorypathState, who: str) -> list[Button]:
    """The trained ones first."""
    rated = {skill: rating(state, who, skill) for skill in state.words("traits.skills")}
    return [
        Button(Opens(MENU + skill, who, f"{skill} {rated[skill]}" if rated[skill] else skill))
        for skill in sorted(rated, key=lambda skill: not rated[skill])
    ]


def skill_menu(view: View[StorypathState], who: str, skill: str) -> Menu | None:
    state = view.state
    if skill not in state.words("traits.skills"):
        return None
    roll = suggest("roll", name=state.named(who))
    buttons = [_button(state, who, roll, (skill, trait), trait) for trait in state.words("traits.attributes")]
    return Menu(f"{view.name(who)}: {skill} and…", [Group("", buttons)], list(options(view, who)), rolls=True)


def recoveries(view: View[StorypathState], who: str) -> Menu:
    state = view.state
    usual = _usual(state, who, latest_commands(view, who), "recover", "Athletics+Dexterity")
    buttons = [_button(state, who, retry(), pool) for pool in usual]
    bonus = state.number("combat.recover_only")
    only = Option("The whole turn", [retry(only=True).labelled(f"The whole turn, for {bonus} Enhancement")])
    other = Button(retry().labelled("Another pool…"), form=True)
    return Menu("Recover with", [Group("", [*buttons, other])], [only], rolls=True)


def options(view: View[StorypathState], who: str) -> Iterator[Option]:
    state, npc = view.state, view.state.roster[who].npc
    price = state.number("momentum.die")
    bought = [
        retry(momentum=count).labelled(f"+{counted(count, 'die', 'dice')}", count * price)
        for count in (1, 2, 3)
        if count * price <= state.momentum and not npc
    ]
    yield Option("Momentum", bought)
    actions = [
        retry(toward=state.named(action)).labelled(f"Toward {view.name(action)}")
        for action in view.listed(ACTION)
        if _takes_part(state, action, who)
    ]
    yield Option("A complex action", actions)
    difficulties = [retry(difficulty=level).labelled(f"Difficulty {level}") for level in (2, 3, 4)]
    # In a fight it is usually the target's Defense.
    yield Option("Difficulty", difficulties, rare=bool(state.scene.round))
    enhancements = [retry(enhancement=count).labelled(f"Enhancement {count}") for count in (1, 2, 3)]
    yield Option("Enhancement", enhancements, rare=True)
    risks = [retry(complications=(f"Trouble={it}",)).labelled(f"Complication {it}") for it in (1, 2, 3)]
    yield Option("A Complication to buy off", risks, rare=True)
    yield Option("Path", [retry(path=True).labelled("Draws on a Path")], rare=True)
    yield Option("Specialty", [retry(specialty=True).labelled("A Specialty applies")], rare=True)
    allies = [it for it in view.in_play() if it != who and state.roster[it].npc == npc and can_act(state, it)]
    helping = [retry(helping=state.named(ally)).labelled(f"Helps {view.name(ally)}") for ally in allies]
    yield Option("Teamwork", helping, rare=True)
    yield audiences(view.state)


def _takes_part(state: StorypathState, action: str, who: str) -> bool:
    undertaking = state.actions[action]
    return undertaking.state == "open" and any(
        not side.exhausted and (who in side.members or not side.members) for side in undertaking.sides
    )


def _usual(
    state: StorypathState, who: str, commands: Sequence[Mapping[str, Any]], verb: str, *likely: str
) -> list[Pool]:
    """The pools lately rolled with a verb, then `likely` ones, then trained Skills with the best Attribute."""
    lately = [done["pool"] for done in commands if done["verb"] == verb and "pool" in done]
    found = [pool for text in dict.fromkeys((*lately, *likely)) if (pool := pool_of(state, text))]
    best = max(state.words("traits.attributes"), key=lambda trait: rating(state, who, trait), default="")
    for skill in sorted(state.words("traits.skills"), key=lambda skill: -rating(state, who, skill)):
        if rating(state, who, skill) and all(skill != used for used, _ in found):
            found.append((skill, best))
    return list(dict.fromkeys(found))[:MOST_USUAL]


def _button(state: StorypathState, who: str, command: Suggestion, pool: Pool, label: str = "") -> Button:
    filled = command.filled(pool="+".join(pool))
    return Button(filled.labelled(label or " + ".join(pool)), size(state, who, pool))
