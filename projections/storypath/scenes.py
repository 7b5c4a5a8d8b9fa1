"""The scene at a glance: the round, the order, what bears on each fighter, and the twists of Fate."""

from collections.abc import Iterator
from typing import Any

from ledger.storypath import derived
from ledger.storypath.rolls import momentum
from ledger.storypath.sheets import CharacterSheet
from ledger.storypath.state import ACTION, Scene, StorypathState
from projections.document import Block, Cell, Heading, Line, Report, Table
from projections.storypath import actions, characters
from projections.view import View


def scene_json(view: View[StorypathState]) -> dict[str, Any]:
    scene: Scene = view.state.scene
    return {
        "momentum": view.state.momentum,
        "momentum_limit": momentum.capacity(view.state),
        "scene": {"number": scene.number, "title": "" if view.conceals(scene.entry) else scene.title},
        "round": scene.round,
        "initiative": [view.name(who) for who in derived.turn_order(view.state)],
        "twists": [
            {"by": view.name(twist.who), "detail": twist.detail, "cost": twist.cost}
            for twist in scene.twists
            if view.sees(twist.who) and not view.conceals(twist.entry)
        ],
        "actions": [
            actions.sheet(view, who) for who in view.listed(ACTION) if view.state.actions[who].state == "open"
        ],
    }


def _fighters(view: View[StorypathState]) -> list[str]:
    """In the order of initiative, then as they were added."""
    present = view.in_play()
    return list(dict.fromkeys([*(who for who in derived.turn_order(view.state) if who in present), *present]))


def scene_page(view: View[StorypathState]) -> Iterator[Block]:
    data = scene_json(view)
    title = f' "{data["scene"]["title"]}"' * bool(data["scene"]["title"])
    round_ = f", round {data['round']}" * bool(data["round"])
    scene = f"Scene {data['scene']['number']}" if data["scene"]["number"] else "The opening scene"
    yield Heading(f"{scene}{title}{round_}")
    yield Line(f"Momentum {data['momentum']} of {data['momentum_limit']}")
    if data["initiative"]:
        yield Line(f"Initiative: {', '.join(data['initiative'])}")
    for twist in data["twists"]:
        yield Line(f"Twist of Fate, by {twist['by']}: {twist['detail']}")
    rows = [
        [view.name(who) * (place == 0), label, text]
        for who in _fighters(view)
        for place, (label, text) in enumerate(characters.circumstances(view, who))
    ]
    if rows:
        yield Table(["Who", "In this scene", "Detail"], rows)
    if data["actions"]:
        yield actions.progress(data["actions"])


def fight(view: View[StorypathState]) -> Report:
    fighters = [characters.sheet(view, who) for who in _fighters(view)]
    return Report({**scene_json(view), "fighters": fighters}, _fight_page(view, fighters))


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
