"""The Universal Table's odds of each color, for `stats`."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from ledger.event import Event
from ledger.faserip.ranks import COLORS, Rank
from ledger.faserip.rolls.results import Rerolled, Rolled
from ledger.faserip.state import Faserip
from ledger.model.game import Odds


def of_rolls(events: Iterable[Event], state: Faserip) -> Iterator[Odds]:
    """The color of the bare die: Karma is not luck. A die that was paid for counts like any other."""
    for roll in events:
        if isinstance(roll, Rolled | Rerolled) and roll.who:
            column = state.ladder.named(roll.column)
            yield Odds(roll.who, column.color(roll.die), _chances(column))


@lru_cache(maxsize=64)
def _chances(column: Rank) -> dict[str, float]:
    bands = pairwise((1, *column.lowest[1:], 101))
    return {color: (above - least) / 100 for color, (least, above) in zip(COLORS, bands, strict=True)}
