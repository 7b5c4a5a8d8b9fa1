"""The chance that each roll had, for `stats`."""

from collections.abc import Iterator

from ledger.entry import Entry
from ledger.gurps.rolls import OUTCOMES, THROWS, SuccessRolled, ways_by_outcome
from ledger.gurps.state import GurpsState
from projections.lens import Outcome

WORST_FIRST = tuple(reversed(OUTCOMES))


def outcomes(entry: Entry, state: GurpsState) -> Iterator[Outcome]:
    for roll in entry.events:
        if isinstance(roll, SuccessRolled) and roll.faces:
            ways = ways_by_outcome(state, roll.target)
            chances = {OUTCOMES[result].lower(): ways[result] / THROWS for result in WORST_FIRST}
            yield Outcome(roll.who, OUTCOMES[roll.success, roll.critical].lower(), chances)
