"""Game time in words."""

import datetime

from ledger.common.clock import DAY, HOUR, MINUTE
from ledger.model.state import State


def game_day(state: State, clock: int) -> str:
    """A date where the campaign has a calendar, and otherwise a count such as "day 12"."""
    if start := state.rules.get("calendar.start"):
        ordinal = datetime.date.fromisoformat(start).toordinal() + clock // DAY
        if ordinal <= datetime.date.max.toordinal():
            return datetime.date.fromordinal(ordinal).isoformat()
    return f"day {clock // DAY + 1}"


def game_time(state: State, clock: int | None = None) -> str:
    """A reading of the game clock, by default the present one."""
    clock = state.clock if clock is None else clock
    return (
        f"{game_day(state, clock)}, {clock % DAY // HOUR:02}:{clock % HOUR // MINUTE:02}:{clock % MINUTE:02}"
    )
