"""The entries that changed one value on a sheet."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from ledger.features import BOND, written_tag
from ledger.log.history import History
from ledger.log.read_models.model import ReadModel
from ledger.log.read_models.sheets import SHEETS, Difference, Keys, changes, place, value_at
from ledger.model.state import CHARACTER, State
from ledger.names import created_in
from projections.history.seen_changes import LIFETIME, Change, lifetime_changes, sheet_began, worded_changes
from projections.lens import lens_of, sheet_json
from projections.view import View


class Trace(NamedTuple):
    """The latest changes that stand, the struck ones among them, and how many earlier ones that stand are left out."""

    standing: list[Change]
    struck: list[Change]
    earlier: int


def trace(view: View, who: str, keys: Keys, value: Any, upto: int, last: int | None) -> Trace:
    """The changes up to an entry, in the order of the log. `value` is the one that the view shows."""
    lens, kind = lens_of(view), lens_of(view).worded_keys.get(keys[0])
    if view.players and keys[0] in lens.masked_keys(view, who):
        return Trace([], [], 0)
    is_open = not view.players or (_was_always_open(view, who) and not _may_name_others(view, who, kind))
    is_true = not view.players or (
        is_open
        and keys[0] in ("counters", *lens.unredacted_keys.split())
        and not (
            kind and not isinstance(value, int) and view.known.has_secret_features(who, kind, *keys[1:2])
        )
    )
    if is_open and not is_true and (kind or keys[0] == LIFETIME):
        seen = worded_changes(view, who, keys[0]) if kind else lifetime_changes(view, who)
        live, gone = (_below(keys[1:], rows, upto) for rows in seen)
        standing = _latest(reversed(live), last)
        return _with_struck(standing, _latest(reversed(gone), last), len(live) - len(standing))
    return _from_model(view, SHEETS if is_true else _seen_by(view, keys[0]), who, keys, value, upto, last)


def _from_model(
    view: View, model: ReadModel[Difference], who: str, keys: Keys, value: Any, upto: int, last: int | None
) -> Trace:
    sheets, live, gone = view.history.read(model, who), place(who, keys, True), place(who, keys, False)
    first = next((difference.before for _, difference in sheets.rows(live)), value)
    created = sheet_began(view, who)
    opening = [(created, Difference(None, first))] if first is not None and created <= upto else []
    standing = _latest(chain(sheets.rows(live, 0, upto, newest_first=True), opening), last)
    earlier = sheets.count(live, upto) + len(opening) - len(standing) if len(standing) == last else 0
    return _with_struck(standing, _latest(sheets.rows(gone, 0, upto, newest_first=True), last), earlier)


def _with_struck(standing: list[Change], struck: list[Change], earlier: int) -> Trace:
    since = standing[0][0] if earlier else 0
    return Trace(standing, [(number, difference) for number, difference in struck if number > since], earlier)


def _below(keys: Keys, whole: Iterable[Change], upto: int) -> list[Change]:
    """Of the changes to a group of values, those to one within it."""
    inner = (
        (number, Difference(value_at(before, keys), value_at(after, keys)))
        for number, (before, after) in whole
    )
    return [(number, change) for number, change in inner if number <= upto and change.before != change.after]


def _latest(newest_first: Iterable[Change], last: int | None) -> list[Change]:
    return list(islice(newest_first, last or None))[::-1]


def _was_always_open(view: View, who: str) -> bool:
    """Whether players have seen the sheet ever since it began."""
    if view.state.roster[who].sort == CHARACTER:
        sheets = view.history.read(SHEETS, who)
        return not any(sheets.last(place(who, ("npc",), stands)) for stands in (True, False))
    created = created_in(who)
    return not (view.history.entry(created).holds_secrets or created in view.history.state.secrecy)


def _may_name_others(view: View, who: str, kind: str | None) -> bool:
    """A hold is stored under the true name of its holder, whom players may know by another, or not at all."""
    return kind == "effect" and bool(view.today.last_tagged(written_tag(who, BOND), view.number))


def _seen_by(view: View, key: str) -> ReadModel[Difference]:
    """The changes to one key of the sheets as players see them. It is never stored, so reading it replays the log."""

    def sheet(state: State, number: int, who: str) -> Mapping[str, Any] | None:
        then = view.then(History(view.history.log, number, state))
        return {key: sheet_json(then, who).get(key)} if then.sees(who) else None

    return ReadModel("seen sheets", Difference, partial(changes, sheet), folded=True)
