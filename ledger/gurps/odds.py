"""The chance that each roll had, for `stats`."""

from collections.abc import Iterable, Iterator

from ledger.event import Event
from ledger.gurps.rolls import OUTCOMES, THROWS, SuccessRolled, ways_by_outcome
from ledger.gurps.state import GurpsState
from ledger.model.game import Odds

WORST_FIRST = tuple(reversed(OUTCOMES))


def of_rolls(events: Iterable[Event], state: GurpsState) -> Iterator[Odds]:
    for roll in events:
        if isinstance(roll, SuccessRolled) and roll.faces:
            ways = ways_by_outcome(state, roll.target)
            chances = {OUTCOMES[result].lower(): ways[result] / THROWS for result in WORST_FIRST}
            yield Odds(roll.who, OUTCOMES[roll.success, roll.critical].lower(), chances)
