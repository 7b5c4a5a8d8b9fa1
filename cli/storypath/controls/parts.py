"""Dots, pools, weapons and Complications, as plain inputs."""

from cli.verbs.parts import Part, Parts, choices_of
from ledger.storypath.characters.editing import WEAPON_KINDS
from ledger.storypath.state import StorypathState
from projections.view import View


def _dots(view: View[StorypathState], who: str | None) -> list[Part]:
    state = view.state
    return [
        Part(trait, trait + "={}", choices_of(range(least, state.number("traits.most") + 1)))
        for kind, least in (("attributes", 1), ("skills", 0))
        for trait in state.words(f"traits.{kind}")
    ]


def _pool(view: View[StorypathState], who: str | None) -> list[Part]:
    return [
        Part("Skill", "{}", choices_of(view.state.words("traits.skills")), needed=True),
        Part("Attribute", "+{}", choices_of(view.state.words("traits.attributes")), needed=True),
    ]


PARTS = {
    "dots": Parts(_dots),
    "pool": Parts(_pool),
    "weapon": Parts(
        lambda view, who: [
            Part("Weapon", needed=True),
            Part("Kind", "={}", choices_of(WEAPON_KINDS), needed=True),
            Part("Other tags", ",{}"),
        ],
        "Another weapon",
        "Tags such as lethal or grapple go with commas between.",
    ),
    "complication": Parts(
        lambda view, who: [
            Part("Complication", needed=True),
            Part("Its level", "={}", number=True, needed=True),
        ],
        "Another Complication",
    ),
}
