"""Who acts when in a turn (F1, F16)."""

from itertools import groupby, takewhile

from ledger.faserip.fights.joining import FightBegan
from ledger.faserip.state import Faserip
from projections.view import View

# A defense or a check is made in another's move.
_MOVES = ("attack", "roll", "stunt try", "escape")


def order(view: View[Faserip]) -> list[list[str]]:
    """By side, or else each alone or with their group. Until initiative is rolled there is none."""
    state, fight = view.state, view.state.fight
    if not (fight and fight.first):
        return []
    up = (who for who in fight.order if state.is_up(who) and not state.roster[who].retired)
    runs = groupby(up, lambda who: (state.roster[who].group or who) if fight.places else fight.sides[who])
    return [list(run) for _, run in runs]


def has_acted(view: View[Faserip], who: str) -> bool:
    history = view.history
    began = history.last_tagged(f"kind:{FightBegan.kind}", view.number)
    latest = view.entries(began, tag=f"who:{who}", newest_first=True)
    this_turn = takewhile(lambda entry: history.clock_after(entry.number) == history.state.clock, latest)
    return any(
        next((event.involves()[0] for event in entry.events if event.as_roll()), None) == who
        for entry in this_turn
        if entry.verb in _MOVES
    )
