"""The changes to a sheet as players saw them, made from the stored true ones, so that no replay is needed."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

from ledger.common.career import per_session, sums
from ledger.common.cast import stats_tag
from ledger.features import written_tag
from ledger.log.history import History
from ledger.log.read_models.finding import TAGS
from ledger.log.read_models.sheets import SHEETS, Difference, place
from ledger.names import created_in
from projections.lens import lens_of, sheet_json
from projections.redaction.careers import recounts
from projections.redaction.features import KnownFeatures
from projections.view import View

LIFETIME = "lifetime"

# The number of an entry, and what it did to the value.
Change = tuple[int, Difference]


class SeenChanges(NamedTuple):
    """In the order of the log. The first that stands is the sheet's beginning, and some may change nothing."""

    standing: list[Change]
    struck: list[Change]


def sheet_began(view: View, who: str) -> int:
    """The entry that wrote the first sheet, which comes later for someone who was added without stats."""
    given = view.history.entries(tag=stats_tag(who)) if view.history.state.roster[who].late_stats else ()
    return next((entry.number for entry in given), created_in(who))


def lifetime_changes(view: View, who: str) -> SeenChanges:
    """The true figures, with each secret entry counted as players count it."""
    live, gone = _true_changes(view, who, LIFETIME)
    excesses = {number: sums(view.system, excess) for number, excess in recounts(view.known, who)}
    created = sheet_began(view, who)
    true = _true_opening(view, who, LIFETIME, live)
    seen = _moved(true, *excesses.pop(created, (0, 0, 0)))
    found = SeenChanges([(created, Difference(None, seen))], [])
    for number in sorted({*live, *gone, *excesses}):
        before, after = live.get(number) or gone.get(number) or (true, true)
        moved = {name: seen[name] + after[name] - before[name] for name in seen}
        moved = _moved(moved, *excesses.get(number, (0, 0, 0)))
        if number not in gone:
            found.standing.append((number, Difference(seen, moved)))
            seen = moved
        elif not view.known.is_not_for_them(number):
            found.struck.append((number, Difference(seen, moved)))
    return found


def _moved(totals: dict[str, Any], earned: int, spent: int, unexplained: int) -> dict[str, Any]:
    earned += totals["earned"]
    return totals | {
        "earned": earned,
        "per_session": per_session(earned, totals["sessions"]),
        "spent": totals["spent"] + spent,
        "unexplained": totals["unexplained"] + unexplained,
    }


def worded_changes(view: View, who: str, key: str) -> SeenChanges:
    """Each true change is carried over to what players had.

    Their state is made only where a secret rewords something or comes to light.
    """
    known, created = view.known, sheet_began(view, who)
    live, gone = _true_changes(view, who, key)
    writings = {number for number, _ in view.history.read(TAGS).rows(written_tag(who))}
    disclosures = set(KnownFeatures(known, who).disclosures([created, *writings]))
    private = lens_of(view).judges_keys
    true = _true_opening(view, who, key, live)
    seen = _seen_after(view, who, key, created) if known.conceals(created) else true
    found = SeenChanges([(created, Difference(None, seen))], [])
    for number in sorted({*live, *gone, *disclosures}):
        if number in gone:
            if number not in writings:
                found.struck.append((number, Difference(seen, _carried(seen, *gone[number], None))))
            continue
        before, true = live.get(number) or (true, true)
        is_secret = known.is_not_for_them(number)
        moved = _carried(seen, before, true, None if is_secret else private)
        rewords = is_secret and number in writings and _alters(seen, before, true)
        if rewords or (number in disclosures and moved != true):
            moved = _seen_after(view, who, key, number)
        found.standing.append((number, Difference(seen, moved)))
        seen = moved
    return found


def _carried(seen: Any, before: Any, after: Any, private: Collection[str] | None) -> Any:
    """What was unknown stays so. What is new is taken over, but for any `private` keys, or with None not at all."""
    if before == after:
        return seen
    if isinstance(seen, list) and all(name in before for name in seen):
        return [name for name in after if name in seen or (name not in before and private is not None)]
    if not all(isinstance(value, dict) for value in (seen, before, after)):
        return after if seen == before else seen
    moved = {name: value for name, value in seen.items() if name not in before}
    for name, value in after.items():
        if name in seen and name in before:
            moved[name] = _carried(seen[name], before[name], value, private)
        elif name not in before and private is not None and name not in private:
            moved[name] = _carried({}, {}, value, private) if isinstance(value, dict) else value
    return moved


def _alters(seen: Any, before: Any, after: Any) -> bool:
    """Whether a change alters a feature that players know, other than by removing it."""
    if isinstance(after, dict):
        return any(before[name] != after[name] for name in seen.keys() & before.keys() & after.keys())
    return not isinstance(after, list) and before != after


def _true_changes(view: View, who: str, key: str) -> list[dict[int, Difference]]:
    """Those that stand, and those that do not."""
    sheets = view.history.read(SHEETS, who)
    return [dict(sheets.rows(place(who, (key,), stands))) for stands in (True, False)]


def _true_opening(view: View, who: str, key: str, live: dict[int, Difference]) -> Any:
    return next(iter(live.values())).before if live else sheet_json(View(view.history), who)[key]


def _seen_after(view: View, who: str, key: str, number: int) -> Any:
    """With the view's own audiences, so that a revealed entry has its step where it was written."""
    now = view.history.state
    state = replace(view.history.state_after(number), secrecy=now.secrecy, told=now.told)
    return sheet_json(view.then(History(view.history.log, number, state)), who)[key]
