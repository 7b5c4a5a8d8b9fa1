"""The chance that each pool had, for `stats`."""

from collections.abc import Iterable, Iterator

from ledger.event import Event
from ledger.model.game import Odds
from ledger.model.state import State
from ledger.storypath.rolls.open_rolls import PoolRolled
from ledger.storypath.rolls.pools import odds


def of_rolls(events: Iterable[Event], state: State) -> Iterator[Odds]:
    """A roll with no Difficulty, such as a defense, cannot fail and so says nothing of luck."""
    for roll in events:
        if isinstance(roll, PoolRolled) and roll.difficulty:
            needed = max(1, roll.difficulty - roll.enhancement)
            chance = odds(roll.pool, roll.target_number, state.number("roll.again"), needed)
            if chance is not None:
                met = sum(face >= roll.target_number for face in roll.faces) >= needed
                yield Odds(
                    roll.who, "success" if met else "failure", {"failure": 1 - chance, "success": chance}
                )
