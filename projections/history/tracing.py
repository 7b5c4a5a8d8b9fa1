"""The entries that changed one value on a sheet."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from itertools import chain, groupby
from typing import Any, NamedTuple

from ledger.common.career import with_career
from ledger.entry import OTHER_EVENTS, Entry
from ledger.errors import Damaged
from ledger.log.entries import interleaved
from ledger.log.fold import evolve
from ledger.log.history import History
from ledger.log.working_state import copy_of
from ledger.model.accounts import DebtIncurred, DebtRepaid, Transfer
from ledger.model.state import CHARACTER, State
from ledger.names import created_in
from projections.lens import lens_of
from projections.view import View

Keys = tuple[str, ...]
_BOOKKEEPING = (Transfer, DebtIncurred, DebtRepaid)


class Change(NamedTuple):
    entry: Entry
    before: Any
    after: Any
    stands: bool


def changes(view: View, who: str, keys: Keys, upto: int | None) -> Iterator[Change]:
    """In the order of the log, with what struck entries would have done."""
    history = view.history
    trace = _trace(view, who, keys)

    def struck_by(entry: Entry) -> int | None:
        return None if history.stands(entry.number) else history.revisions.struck_by(entry.number)

    for striker, entries in groupby(trace.entries(upto), struck_by):
        if striker is None:
            yield from trace.follow(entries, stands=True)
        else:
            # What they did is tried on a copy, unless it rested on other struck entries and no longer fits.
            with suppress(Damaged):
                trial = copy(trace)
                trial.state = copy_of(trace.state)
                yield from trial.follow(entries, stands=False)


def value_at(sheet: Any, keys: Keys) -> Any:
    for name in keys:
        sheet = sheet.get(name) if isinstance(sheet, dict) else None
    return sheet


def _trace(view: View, who: str, keys: Keys) -> "_Books | _Replay":
    lens = lens_of(view)
    if view.players:
        return _Replay(view, who, keys)  # They may not have seen the sheet from its beginning.
    if account := lens.balance_paths.get(keys):
        return _Books(view, who, [f"account:{who}:{account}"], lambda state: state.balance(who, account))
    if keys[0] in (lens.balances(view.state, who) or ()):
        tags = [f"books:{who}", f"kind:{DebtIncurred.kind}", f"kind:{DebtRepaid.kind}"]
        return _Books(view, who, tags, lambda state: value_at(lens.balances(state, who), keys))
    return _Replay(view, who, keys)


class _Books:
    """Follows balances. Only transfers and debts change them, so no other event is applied, or entry read."""

    def __init__(self, view: View, who: str, tags: list[str], read: Callable[[State], Any]) -> None:
        self.history = view.history
        self.created = created_in(who)
        self.tags = tags
        self.read = read
        self.state: State = view.system.state_type()
        self.value: Any = None

    def entries(self, upto: int | None) -> Iterable[Entry]:
        if upto is not None and upto < self.created:
            return ()
        later = (self.history.entries(self.created, upto, tag=it, struck=True) for it in self.tags)
        return chain([self.history.entry(self.created)], interleaved(*later))

    def follow(self, entries: Iterable[Entry], stands: bool) -> Iterator[Change]:
        for entry in entries:
            for event in entry.events:
                if isinstance(event, _BOOKKEEPING):
                    event.apply(self.state)
            if (after := self.read(self.state)) != self.value:
                before, self.value = self.value, after
                yield Change(entry, before, after, stands)


class _Replay:
    """Watches the sheet itself through a replay, so it follows any value of any game."""

    def __init__(self, view: View, who: str, keys: Keys) -> None:
        self.view = view
        self.who = who
        self.keys = keys
        self.after = created_in(who) - 1
        self.state = view.history.state_after(self.after)
        self.value: Any = None

    def entries(self, upto: int | None) -> Iterable[Entry]:
        history = self.view.history
        others, *transfers = (history.entries(self.after, upto, tag=it, struck=True) for it in self._tags())
        return interleaved((entry for entry in others if not entry.amends), *transfers)

    def follow(self, entries: Iterable[Entry], stands: bool) -> Iterator[Change]:
        who, system, state, sheet_after = self.who, self.view.system, self.state, self._reader()
        own_sheet = self.view.state.roster[who].sort == CHARACTER
        for entry in entries:
            evolve(system, state, entry)
            if who not in state.roster or (own_sheet and _concerns_only_others(entry, who)):
                continue
            if (after := value_at(sheet_after(entry), self.keys)) != self.value:
                before, self.value = self.value, after
                yield Change(entry, before, after, stands)

    def _tags(self) -> list[str]:
        """An entry that holds only transfers is replayed only if the value may rest on their accounts."""
        view, who, key = self.view, self.who, self.keys[0]
        lens = lens_of(view)
        if account := lens.balance_paths.get(self.keys):
            return [OTHER_EVENTS, f"account:{who}:{account}"]
        balances = lens.balances(view.state, who)
        if balances is not None and key not in balances and key in lens.sheet(view, who):
            return [OTHER_EVENTS]
        return [OTHER_EVENTS, f"books:{who}"]

    def _reader(self) -> Callable[[Entry], Mapping[str, Any] | None]:
        """Gives the sheet after an entry. A whole one is slow to make, so it may be only the part in question."""
        view, who, state, key = self.view, self.who, self.state, self.keys[0]
        lens = lens_of(view)

        def view_after(entry: Entry) -> View:
            return view.then(History(view.history.log, entry.number, state))

        if key in (lens.balances(view.state, who) or ()):
            # Whoever sees a sheet sees its true balances.
            return lambda entry: lens.balances(state, who) if view_after(entry).sees(who) else None
        if key in lens.sheet(view, who):
            return lambda entry: lens.sheet(then, who) if (then := view_after(entry)).sees(who) else None
        return lambda entry: (
            with_career(view.system, then.state, who, {}) if (then := view_after(entry)).sees(who) else None
        )


def _concerns_only_others(entry: Entry, who: str) -> bool:
    """An event that involves no one, such as time passing, may change any sheet."""
    return who not in entry.names and all(event.involves() for event in entry.events)
