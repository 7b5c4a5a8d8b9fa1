"""A sheet as its form opens on it."""

from cli.common import present
from cli.verbs.present import Among, Holdings, Present, dropped_by_name, held
from ledger.storypath.characters.editing import WEAPON_KINDS
from ledger.storypath.derived import rating
from ledger.storypath.state import StorypathState
from projections.view import View


def _weapon(name: str, tags: list[str]) -> tuple[str, str, str]:
    kind = next((tag for tag in tags if tag in WEAPON_KINDS), "")
    return name, kind, ", ".join(tag for tag in tags if tag != kind)


def _sheet(view: View[StorypathState], who: str) -> Holdings:
    state, sheet = view.state, view.state.sheets[who]
    traits = [*state.words("traits.attributes"), *state.words("traits.skills")]
    weapons = (_weapon(name, weapon.tags) for name, weapon in sheet.weapons.items())
    return {
        **present.casting(view, who),
        "traits": held(*(rating(state, who, trait) for trait in traits)),
        "tier": held(sheet.tier),
        **{
            field: held(getattr(sheet, field), **{field: 0})
            for field in ("soft_armor", "hard_armor", "scale", "pool")
        },
        "weapons": dropped_by_name(weapons, "discard"),
        "discard": Among(),
    }


PRESENT = {**present.PRESENT, "character edit": Present(("name",), _sheet)}
