"""What stops a blow: armor, a force field, protection and a block (F4, F8, F10, F15, F17)."""

from typing import NamedTuple

from ledger.faserip.forms import ENERGY
from ledger.faserip.health.harm import protection_against
from ledger.faserip.state import Faserip


class Cover(NamedTuple):
    """All that is taken off a blow. `field` is the part of it that wears a force field down."""

    armor: int
    field: int = 0
    # Whether all of it is a protection's.
    protected: bool = False


def cover_against(state: Faserip, target: str, form: str, kind: str = "", mental: bool = False) -> Cover:
    """The best of the target's armor, protection and force field, and a block on top of that."""
    hero, defense = state.heroes[target], state.defense_of(target)
    armor = 0 if mental else hero.rated(hero.armor)
    field = full = hero.rated(hero.force_field)
    if form == ENERGY:
        armor -= state.number("armor.less_against_energy")
    else:
        field -= state.number("armor.field_less_otherwise")
    field = min(field, full - state.strain_of(target))
    worn = max(armor, protection_against(hero, form, kind, "mental" if mental else ""))
    block = defense.armor if defense and not mental and form not in state.words("forms.unblocked") else 0
    wears = field > worn and state.rules["armor.field_fails"]
    protected = worn > max(armor, 0) and worn >= field and not block
    return Cover(max(worn, field) + block, field if wears else 0, protected)
