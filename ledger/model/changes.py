"""The numbers that an entry changed, with their values before and after."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ledger.event import Event
from ledger.model.counters import balances
from ledger.model.game import GameModel
from ledger.model.state import State


class Change(NamedTuple):
    who: str
    gauge: str
    before: int | str
    after: int | str


class ChangeTracker:
    """Applies events, and remembers how each character stood before the first that involved them."""

    def __init__(
        self,
        system: GameModel[Any],
        state: State,
        watched: Iterable[str] = (),
        last: "ChangeTracker | None" = None,
    ) -> None:
        """If the `last` one's changes led to this very state, what it read is not read again."""
        self.system = system
        self.state = state
        read = last.after if last else {}
        self.before = {who: read.get(who) or self._gauges(who, state) for who in watched}
        self.after: dict[str, dict[str, int | str]] = {}

    def apply(self, event: Event) -> None:
        for who in event.involves():
            if who not in self.before:
                self.before[who] = self._gauges(who, self.state)
        self.state.absorb(event)

    def changes(self, state: State | None = None) -> tuple[Change, ...]:
        self.after = {who: self._gauges(who, state or self.state) for who in self.before}
        return tuple(
            Change(who, gauge, before[gauge], after)
            for who, before in self.before.items()
            if before != self.after[who]
            for gauge, after in self.after[who].items()
            if before.get(gauge, after) != after
        )

    def _gauges(self, who: str, state: State) -> dict[str, int | str]:
        if not state.has_sheet(who):
            return {}
        gauges = {**self.system.gauges(state, who), "owed": state.debt(who)}
        for counter, held in balances(state, who).items():
            gauges |= {counter: held, f"{counter} owed": state.debt(who, counter)}
        return gauges
