"""What a read model is, and the runs of entries from which its rows are made."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, Generic, TypeVar

from msgspec import Struct

from ledger.common.amending.strikes import standing
from ledger.entry import Entry
from ledger.log.entries import Log
from ledger.log.fold import Position, fold, nearest_snapshot, starting_point
from ledger.model.state import State

V = TypeVar("V")
# The rows under one key, as two columns: the entries' numbers, in order, and the values.
Rows = tuple[list[int], list[V]]
RUN = 128


class Replay:
    """The entries after one, as they stand once entry `horizon` is written."""

    def __init__(self, log: Log, after: int, horizon: int) -> None:
        self.log = log
        self.after = after
        self.horizon = horizon
        self._position: Position | None = None
        self._verdicts: dict[int, bool] = {}

    @cached_property
    def strikers(self) -> dict[int, int]:
        """For each struck entry, the one that last struck it."""
        latest = {
            number: 0 if stands else amendment.number
            for amendment in self.log.amendments(self.after, self.horizon)
            for number, stands in standing([amendment]).items()
        }
        return {number: striker for number, striker in latest.items() if striker}

    def state_after(self, number: int) -> State:
        """The numbers asked for must not fall. The state is shared, so copy it before changing it."""
        if self._position is None:
            start = nearest_snapshot(self.log, number)
            self._position, self._verdicts = starting_point(self.log, start, self.horizon)
        self._position = fold(self.log, self._position, number, self._verdicts)
        return self._position.state

    def batches(self) -> Iterator[list[Entry]]:
        """The entries, cut into runs. Those that were struck together stay together."""
        batch: list[Entry] = []
        for entry in self.log.read(self.after, self.horizon):
            batch.append(entry)
            is_whole = len(batch) >= RUN and not (entry.amends or entry.number in self.strikers)
            if is_whole or entry.number == self.horizon:
                yield batch
                batch = []


class Run(Struct, Generic[V], frozen=True):
    """Consecutive entries, as a projection is given them."""

    replay: Replay
    entries: list[Entry]
    # For a `folded` model: the value of its last row under a key before this run, if there is one.
    latest: Callable[[str], V | None]
    # If set, the rows of other characters may be left out.
    only: str | None = None

    @property
    def state(self) -> State:
        """The state before the run. Loading it costs more than most projections do."""
        return self.replay.state_after(self.entries[0].number - 1)

    def standing(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.number not in self.replay.strikers]


class ReadModel(Struct, Generic[V], frozen=True):
    """A table of rows, each of a key, an entry's number and a value. Add a new one to `filling.MODELS`."""

    name: str
    # The type of the values, as msgspec decodes it.
    value_type: Any
    # Gives a run's rows, those of each key in the order of the log. No key is empty.
    project: Callable[[Run[V]], Iterable[tuple[str, int, V]]]
    # Whether the rows rest on earlier entries too, so that a strike changes those after it.
    folded: bool = False
    # Whether making the rows would slow `verify` by much.
    costly: bool = False


class Projector(Struct, Generic[V]):
    """Takes one read model through consecutive runs. `before` gives its last values before the first of them."""

    model: ReadModel[V]
    replay: Replay
    before: Callable[[str], V | None]
    only: str | None = None
    _last: dict[str, V] = {}

    def take(self, entries: list[Entry]) -> dict[str, Rows[V]]:
        """The rows of the next run, by key."""
        made: dict[str, Rows[V]] = {}
        for key, number, value in self.model.project(Run(self.replay, entries, self._latest, self.only)):
            if key in made:
                numbers, values = made[key]
                numbers.append(number)
                values.append(value)
            else:
                made[key] = [number], [value]
        if self.model.folded:
            self._last.update((key, values[-1]) for key, (_, values) in made.items())
        return made

    def _latest(self, key: str) -> V | None:
        return self._last[key] if key in self._last else self.before(key)
