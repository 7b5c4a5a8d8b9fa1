"""What a weapon deals by its material (F17)."""

from ledger.faserip.forms import BARE_HANDS
from ledger.faserip.state import Faserip, Hero


def damage_with(state: Faserip, hero: Hero, form: str, material: int) -> int:
    """Never more than the weapon can bear. Swung, a stronger material lifts Strength into its next rank."""
    strength, ladder = hero.current("Strength"), state.ladder
    if material <= strength or form != BARE_HANDS:
        return min(material, strength)
    return max(strength, ladder.shifted(ladder.of(strength), 1).least)
