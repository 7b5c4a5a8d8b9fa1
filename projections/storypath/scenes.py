"""The scene at a glance: the round, the order, what bears on each fighter, and the twists of Fate."""

from collections.abc import Iterator
from itertools import groupby
from typing import TypedDict

from ledger.storypath import derived
from ledger.storypath.rolls import momentum
from ledger.storypath.sheets import ActionSheet, CharacterSheet
from ledger.storypath.state import ACTION, StorypathState
from projections.document import Block, Cell, Heading, Lazy, Line, Report, Table
from projections.storypath import actions, characters
from projections.view import View


class SceneTitle(TypedDict):
    number: int
    title: str


class TwistJson(TypedDict):
    by: str
    detail: str
    cost: int


class SceneJson(TypedDict):
    """The keys that Storypath adds to `status`."""

    momentum: int
    momentum_limit: int
    scene: SceneTitle
    round: int
    initiative: list[str]
    twists: list[TwistJson]
    actions: list[ActionSheet]


class FightJson(SceneJson):
    fighters: list[CharacterSheet]


def scene_json(view: View[StorypathState]) -> SceneJson:
    scene = view.state.scene
    return {
        "momentum": view.state.momentum,
        "momentum_limit": momentum.capacity(view.state),
        "scene": {"number": scene.number, "title": scene.title},
        "round": scene.round,
        "initiative": [view.name(who) for who in derived.turn_order(view.state)],
        "twists": [
            {"by": view.name(twist.who), "detail": twist.detail, "cost": twist.cost} for twist in scene.twists
        ],
        "actions": [
            actions.sheet(view, who) for who in view.listed(ACTION) if view.state.actions[who].state == "open"
        ],
    }


def _fighters(view: View[StorypathState]) -> list[str]:
    """In the order of initiative, then as they were added."""
    present = view.in_play()
    return list(dict.fromkeys([*(who for who in derived.turn_order(view.state) if who in present), *present]))


def order(view: View[StorypathState]) -> list[list[str]]:
    """By initiative. In a fight that began without any, every round is the whole party's."""
    state = view.state
    if not state.scene.round:
        return []
    rolled = [who for who in derived.turn_order(state) if derived.can_act(state, who)]
    party = [who for who in view.resolver.party() if derived.can_act(state, who)]
    if not state.scene.initiative and party:
        return [party]
    return [list(run) for _, run in groupby(rolled, lambda who: state.roster[who].group or who)]


def scene_page(view: View[StorypathState]) -> Iterator[Block]:
    data = scene_json(view)
    number, title = data["scene"]["number"], data["scene"]["title"]
    heading = f"Scene {number}" if number else "The opening scene"
    if title:
        heading += f' "{title}"'
    if data["round"]:
        heading += f", round {data['round']}"
    yield Heading(heading)
    yield Line(f"Momentum {data['momentum']} of {data['momentum_limit']}")
    if data["initiative"]:
        yield Line(f"Initiative: {', '.join(data['initiative'])}")
    for twist in data["twists"]:
        yield Line(f"Twist of Fate, by {twist['by']}: {twist['detail']}")
    rows = [
        [view.name(who) if place == 0 else "", label, text]
        for who in _fighters(view)
        for place, (label, text) in enumerate(characters.circumstances(view, who))
    ]
    if rows:
        yield Table(["Who", "In this scene", "Detail"], rows)
    if data["actions"]:
        yield actions.progress(data["actions"])


def fight(view: View[StorypathState]) -> Report[FightJson]:
    fighters = [characters.sheet(view, who) for who in _fighters(view)]
    data: FightJson = {**scene_json(view), "fighters": fighters}
    return Report(data, Lazy(_fight_page, view, fighters))


def _fight_page(view: View[StorypathState], fighters: list[CharacterSheet]) -> Iterator[Block]:
    yield from scene_page(view)
    rows: list[list[str | Cell]] = [
        [
            data["name"],
            characters.health(view.state, who),
            *(str(data[key]) for key in ("defense", "soft_armor", "hard_armor_left")),
            ", ".join(name for name, weapon in data["weapons"].items() if weapon["state"] == "ready"),
        ]
        for who, data in zip(_fighters(view), fighters, strict=True)
    ]
    if rows:
        yield Table(["Fighter", "Injuries", "Defense", "Soft", "Hard", "Weapons ready"], rows, (2, 3, 4))
