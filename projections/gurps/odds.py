"""The chance that each roll had, for `stats`."""

from collections import Counter
from collections.abc import Iterator

from ledger.entry import Entry
from ledger.gurps.rolls import OUTCOMES, THROWS, WAYS, SuccessRolled, outcome
from ledger.gurps.state import GurpsState
from projections.stats.tally import Outcome

WORST_FIRST = tuple(reversed(OUTCOMES))


def outcomes(entry: Entry, state: GurpsState) -> Iterator[Outcome]:
    for roll in entry.events:
        if isinstance(roll, SuccessRolled) and roll.faces:
            ways: Counter[tuple[bool, bool]] = Counter()
            for total, count in WAYS.items():
                ways[outcome(state, total, roll.target)] += count
            chances = {OUTCOMES[result].lower(): ways[result] / THROWS for result in WORST_FIRST}
            yield Outcome(roll.who, OUTCOMES[roll.success, roll.critical].lower(), chances)
