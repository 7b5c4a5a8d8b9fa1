"""The chance that each pool had, for `stats`."""

from collections.abc import Iterator

from ledger.entry import Entry
from ledger.model.state import State
from ledger.storypath.rolls.open_rolls import PoolRolled
from ledger.storypath.rolls.pools import odds
from projections.lens import Outcome


def outcomes(entry: Entry, state: State) -> Iterator[Outcome]:
    """A roll with no Difficulty, such as a defense, cannot fail and so says nothing of luck."""
    for roll in entry.events:
        if isinstance(roll, PoolRolled) and roll.difficulty:
            needed = max(1, roll.difficulty - roll.enhancement)
            chance = odds(roll.pool, roll.target_number, state.number("roll.again"), needed)
            if chance is not None:
                met = sum(face >= roll.target_number for face in roll.faces) >= needed
                yield Outcome(
                    roll.who, "success" if met else "failure", {"failure": 1 - chance, "success": chance}
                )
