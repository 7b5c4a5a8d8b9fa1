"""The game clock, in seconds since the campaign began."""

import re

from ledger.errors import Refusal
from ledger.event import Event
from ledger.grammar import ungrouped
from ledger.model.state import State
from ledger.names import Names, counted, listed

MINUTE, HOUR, DAY, WEEK = 60, 3600, 86_400, 604_800
LONGEST = 10_000 * 366 * DAY
_SECONDS = {"week": WEEK, "day": DAY, "hour": HOUR, "minute": MINUTE, "second": 1}
UNITS = ("turns", "seconds", "minutes", "hours", "days", "weeks")


def unit_of(word: str) -> str:
    """The unit's name in the singular."""
    unit = word.lower().removesuffix("s")
    if f"{unit}s" not in UNITS:
        raise Refusal(f'"{word}" is not a unit of game time.', f"Use {listed(UNITS, 'or')}.")
    return unit


def seconds_in(state: State, count: int, unit: str) -> int:
    seconds = count * _SECONDS.get(unit_of(unit), state.number("clock.turn"))
    if not 0 < seconds <= LONGEST:
        raise Refusal("A stretch of game time is from 1 second to 10,000 years.", "Give one in that range.")
    return seconds


def parse_duration(state: State, text: str) -> int:
    """The seconds in a text such as "3 turns"."""
    if not (found := re.fullmatch(r"\s*(\d{1,12})\s*([A-Za-z]+)\s*", ungrouped(text))):
        raise Refusal(f'"{text}" is not a length of time.', 'Write a number and a unit, such as "3 turns".')
    return seconds_in(state, int(found[1]), found[2])


def span(seconds: int, turn: int = 0) -> str:
    """A length of game time in words. Given the length of a turn, a short one is told in turns."""
    if turn and seconds % turn == 0 and seconds <= 30 * turn:
        return counted(seconds // turn, "turn")
    parts = []
    for unit, size in _SECONDS.items():
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(counted(count, unit))
    return " ".join(parts) or "no time"


class TimePassed(Event):
    """A wait is cut into stretches wherever something happens. `turn` is set if it was counted in turns."""

    kind = "time_passed"

    seconds: int
    turn: int = 0

    def apply(self, state: State) -> None:
        state.clock += self.seconds
        if state.retired_in_time:
            state.retired_clock = state.clock

    def tell(self, names: Names) -> str:
        return f"Time passes: {span(self.seconds, self.turn)}"
