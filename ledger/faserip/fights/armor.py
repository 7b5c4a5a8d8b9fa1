"""What stops a blow (F4, F8)."""

from ledger.faserip.forms import ENERGY
from ledger.faserip.state import Faserip


def armor_against(state: Faserip, target: str, form: str) -> int:
    """The better of the sheet's armor and force field against this form, and a block on top of that."""
    hero, defense = state.heroes[target], state.defense_of(target)
    armor, force_field = hero.rated(hero.armor), hero.rated(hero.force_field)
    if form == ENERGY:
        armor -= state.number("armor.less_against_energy")
    else:
        force_field -= state.number("armor.field_less_otherwise")
    block = defense.armor if defense and form not in state.words("forms.unblocked") else 0
    return max(0, armor, force_field) + block
