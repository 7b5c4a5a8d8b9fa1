"""What an effect does, in the words of a reply, a sheet and a card."""

from ledger.common.clock import span
from ledger.faserip.forms import MISS
from ledger.faserip.state import ACTIONS, Effect
from ledger.names import NameOf


def what_it_does(effect: Effect, turn: int, name_of: NameOf, at: str = "") -> list[str]:
    """A phrase for each thing. `turn` is a turn's seconds, and `at` comes before a shift."""
    does = []
    if effect.number is not None:
        does.append(f"{effect.trait} at {effect.number}")
    elif effect.columns:
        rolls = "the next attack on them" if effect.against else effect.trait or "all rolls"
        does.append(f"{rolls} {at}{effect.columns:+} CS")
    # It comes before the attacker's name, which would seem to be its subject.
    if effect.bars:
        does.append("can only try to escape" if effect.bars == ACTIONS else "cannot attack this turn")
    if effect.forces:
        does.append(f"{name_of(effect.against)} {'misses' if effect.forces == MISS else 'cannot miss'}")
    if effect.health:
        interval = span(effect.every, turn)
        often = interval.removeprefix("1 ") if interval.count(" ") == 1 else interval
        does.append(
            f"{'regains' if effect.health > 0 else 'loses'} {abs(effect.health)} Health every {often}"
        )
    return does
