"""The read model of changes to sheets: for every value on every sheet, the entries that changed it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from ledger.common.career import with_career
from ledger.common.characters import CharacterRenamed
from ledger.common.clock import TimePassed
from ledger.common.founding import HouseRuleMade
from ledger.entry import Entry
from ledger.errors import Damaged
from ledger.log.fold import APPLY_ERRORS, evolve
from ledger.log.read_models.model import ReadModel, Run
from ledger.log.working_state import copy_of
from ledger.model.accounts import LAPSE, Transfer
from ledger.model.archive import loaded
from ledger.model.state import CHARACTER, State
from ledger.system import System

Keys = tuple[str, ...]
# The sheet of `who` in a state, which is the one after the entry of this number. None if it cannot be seen.
SheetReader = Callable[[State, int, str], Mapping[str, Any] | None]


class Difference(NamedTuple):
    before: Any
    after: Any


Row = tuple[str, int, Difference]


def place(who: str, keys: Keys, stands: bool) -> str:
    """The key of one value's changes. Those of entries that do not stand are what they would have done."""
    return "\t".join((who if stands else f"{who} struck", *keys))


def value_at(sheet: Any, keys: Keys) -> Any:
    for name in keys:
        sheet = sheet.get(name) if isinstance(sheet, dict) else None
    return sheet


class _Tracer:
    """Watches sheets through a replay, so it follows any value of any game. A sheet's first values are no change."""

    def __init__(self, system: System[Any], state: State, read: SheetReader, only: str | None) -> None:
        self.system = system
        self.state = state
        self.read = read
        self.only = only
        self._sheets: dict[str, Mapping[str, Any] | None] = {}
        # Whether a sheet held the name of something else when it was last read.
        self._naming: dict[str, bool] = {}
        # Pools and the like, whose sheets rest on those of their members.
        self._shared = {who: None for who, listing in state.current().items() if listing.sort != CHARACTER}

    def changes(self, entries: Iterable[Entry], strikers: Mapping[int, int]) -> Iterator[Row]:
        """It takes the state along."""
        played = (entry for entry in entries if not entry.amends)
        for striker, together in groupby(played, lambda entry: strikers.get(entry.number)):
            if striker is None:
                yield from self._follow(together, stands=True)
                continue
            # What they did is tried on a copy, unless it rested on other struck entries and no longer fits.
            trial = _Tracer(self.system, copy_of(self.state), self.read, self.only)
            trial._sheets = dict(self._sheets)
            with suppress(Damaged, *APPLY_ERRORS):
                yield from trial._follow(together, stands=False)

    def _follow(self, entries: Iterable[Entry], stands: bool) -> Iterator[Row]:
        state, sheets = self.state, self._sheets
        for entry in entries:
            number, watched = entry.number, self._concerned(entry)
            for who in watched:
                if who not in sheets and state.has_sheet(who):
                    sheets[who] = self.read(state, number - 1, who)
            evolve(self.system, state, entry)
            for who in watched:
                if who in sheets:
                    before, sheets[who] = sheets[who], self.read(state, number, who)
                    lapsed = _moves_lapsed(entry, who)
                    if lapsed or before != sheets[who]:
                        self._naming.pop(who, None)
                        found = _differences((), before, sheets[who])
                        for keys, difference in (*found, *self._absorbed(found, sheets[who], lapsed)):
                            yield place(who, keys, stands), number, difference
            for who in entry.names:
                if who not in self._shared and state.has_sheet(who) and state.roster[who].sort != CHARACTER:
                    self._shared[who] = None

    def _absorbed(
        self, found: list[tuple[Keys, Difference]], sheet: Any, lapsed: bool
    ) -> list[tuple[Keys, Difference]]:
        """An entry that only moved a debt, or what had lapsed, still belongs to the story of the earnings."""
        debts = [keys for keys, _ in found]
        if lapsed:
            debts = [(name, "owed") for name in sheet or () if value_at(sheet, (name, "owed")) is not None]
        beside = ((*keys[:-1], self.system.earnings) for keys in debts if keys[-1] == "owed")
        counters = (("counters", keys[1]) for keys, _ in found if keys[0] == "counters_owed" and keys[1:])
        unchanged = (
            (keys, value_at(sheet, keys)) for keys in (*beside, *counters) if keys not in dict(found)
        )
        return [(keys, Difference(balance, balance)) for keys, balance in unchanged if balance is not None]

    def _concerned(self, entry: Entry) -> list[str]:
        """Those whose sheets an entry may change. Making a sheet is slow, so it leaves out whom it can."""
        state, system = self.state, self.system
        found, shared = dict.fromkeys(entry.names), {}
        for event in entry.events:
            if isinstance(event, Transfer):
                continue
            involved = event.involves()
            if isinstance(event, TimePassed):
                found.update(dict.fromkeys(who for who in self._in_time() if system.has_timers(state, who)))
            elif isinstance(event, HouseRuleMade):
                found.update(dict.fromkeys([self.only] if self.only else state.roster))
            elif not involved or not self._shared.keys().isdisjoint(involved):
                absent = (who for who, listing in loaded(state.roster).items() if listing.absent)
                found.update(dict.fromkeys([*self._in_time(), *absent]))
            elif isinstance(event, CharacterRenamed):
                found.update(dict.fromkeys(filter(self._may_name_others, self._in_time())))
            shared = self._shared
        found.update(dict.fromkeys(who for who in shared if not system.is_disbanded(state, who)))
        return [who for who in found if self.only in (None, who)]

    def _in_time(self) -> list[str]:
        return [who for who in self.state.in_time() if self.only in (None, who)]

    def _may_name_others(self, who: str) -> bool:
        if who not in self._naming:
            name_of = cache(self.state.name_of)
            self.system.sheet(self.state, who, name_of)
            self._naming[who] = name_of.cache_info().misses > 0
        return self._naming[who]


def _moves_lapsed(entry: Entry, who: str) -> bool:
    return any(move.cause == LAPSE and who in move.involves() for move in entry.events_of(Transfer))


def _differences(keys: Keys, before: Any, after: Any) -> list[tuple[Keys, Difference]]:
    """Every value and every group of values that differs, below these keys."""
    old, new = before if type(before) is dict else {}, after if type(after) is dict else {}
    found = []
    for name in [name for name in old | new if old.get(name) != new.get(name)]:
        path, then, now = (*keys, name), old.get(name), new.get(name)
        found.append((path, Difference(then, now)))
        if type(then) is dict or type(now) is dict:
            found += _differences(path, then, now)
    return found


def changes(read: SheetReader, run: Run[Difference]) -> Iterator[Row]:
    """A run's rows, from the sheets that `read` gives."""
    tracer = _Tracer(run.replay.log.system, copy_of(run.state), read, run.only)
    return tracer.changes(run.entries, run.replay.strikers)


def _true_changes(run: Run[Difference]) -> Iterator[Row]:
    system = run.replay.log.system
    return changes(
        lambda state, _, who: with_career(system, state, who, system.whole_sheet(state, who, state.name_of)),
        run,
    )


SHEETS: ReadModel[Difference] = ReadModel("sheets", Difference, _true_changes, folded=True, costly=True)
