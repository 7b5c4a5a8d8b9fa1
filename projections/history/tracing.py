"""The entries that changed one value on a sheet."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

from ledger.log.history import History
from ledger.log.read_models.model import Replay
from ledger.log.read_models.sheets import SHEETS, Difference, Keys, Tracer, place
from ledger.model.state import CHARACTER, State
from ledger.names import created_in
from projections.lens import lens_of, sheet_json
from projections.view import View


class Change(NamedTuple):
    entry: int
    before: Any
    after: Any


class Trace(NamedTuple):
    """The latest changes that stand, the struck ones among them, and how many earlier ones that stand are left out."""

    standing: list[Change]
    struck: list[Change]
    earlier: int


def trace(view: View, who: str, keys: Keys, value: Any, upto: int, last: int | None) -> Trace:
    """The changes up to an entry, in the order of the log. `value` is the one that the view shows."""
    changes = (
        _Stored(view, who, keys) if _is_as_the_judge_sees(view, who, keys) else _Replayed(view, who, keys)
    )
    first = next((difference.before for _, difference in changes.oldest_first()), value)
    opening = (
        [(created_in(who), Difference(None, first))] if first is not None and created_in(who) <= upto else []
    )
    standing = _latest(chain(changes.newest_first(True, upto), opening), last)
    earlier = changes.count(upto) + len(opening) - len(standing) if len(standing) == last else 0
    struck = _latest(changes.newest_first(False, upto), last)
    return Trace(
        standing, [change for change in struck if not earlier or change.entry > standing[0].entry], earlier
    )


def value_at(sheet: Any, keys: Keys) -> Any:
    for name in keys:
        sheet = sheet.get(name) if isinstance(sheet, dict) else None
    return sheet


def _latest(newest_first: Iterable[tuple[int, Difference]], last: int | None) -> list[Change]:
    return [Change(number, *difference) for number, difference in islice(newest_first, last or None)][::-1]


def _is_as_the_judge_sees(view: View, who: str, keys: Keys) -> bool:
    """Whether the reader has seen the true value ever since the sheet began."""
    if not view.players:
        return True
    if keys[0] not in lens_of(view).unredacted_keys.split():
        return False
    if view.state.roster[who].sort == CHARACTER:
        sheets = view.history.read(SHEETS, who)
        return not any(sheets.last(place(who, ("npc",), stands)) for stands in (True, False))
    created = created_in(who)
    return not (view.history.entry(created).holds_secrets or created in view.history.state.secrecy)


class _Stored:
    """The changes to a value in the read model."""

    def __init__(self, view: View, who: str, keys: Keys) -> None:
        self.sheets = view.history.read(SHEETS, who)
        self.places = {stands: place(who, keys, stands) for stands in (True, False)}

    def oldest_first(self) -> Iterator[tuple[int, Difference]]:
        return self.sheets.rows(self.places[True])

    def newest_first(self, stands: bool, upto: int) -> Iterator[tuple[int, Difference]]:
        return self.sheets.rows(self.places[stands], 0, upto, newest_first=True)

    def count(self, upto: int) -> int:
        return self.sheets.count(self.places[True], upto)


class _Replayed:
    """The same, made by the read model's own tracer from the sheets that the reader sees."""

    def __init__(self, view: View, who: str, keys: Keys) -> None:
        history, after = view.history, created_in(who) - 1

        def sheet(state: State, number: int, who: str) -> Mapping[str, Any] | None:
            then = view.then(History(history.log, number, state))
            return {keys[0]: sheet_json(then, who).get(keys[0])} if then.sees(who) else None

        tracer = Tracer(view.system, history.state_after(after), sheet, who)
        self.rows: dict[bool, list[tuple[int, Difference]]] = {True: [], False: []}
        strikers = Replay(history.log, after, history.number).strikers
        for change in tracer.changes(history.entries(after, struck=True), strikers):
            if change.keys == keys:
                self.rows[change.stands].append((change.entry, change.difference))

    def oldest_first(self) -> Iterator[tuple[int, Difference]]:
        return iter(self.rows[True])

    def newest_first(self, stands: bool, upto: int) -> Iterator[tuple[int, Difference]]:
        return (row for row in reversed(self.rows[stands]) if row[0] <= upto)

    def count(self, upto: int) -> int:
        return sum(number <= upto for number, _ in self.rows[True])
