"""What changed on the sheets between two points."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NotRequired, TypedDict

from ledger.model.sheets import leaves
from projections.document import Block, Cell, Heading, Lazy, Line, Report, Table
from projections.history.values import in_words
from projections.lens import lens_of
from projections.view import View

EMPTY: tuple[object, ...] = (None, "", [], {})


class Difference(TypedDict):
    path: str
    before: Any
    after: Any


class SheetDifference(Difference):
    name: str


# "from" is a keyword, so this cannot be written as a class.
DiffJson = TypedDict(
    "DiffJson",
    {
        "from": int,
        "to": int,
        "added": list[str],
        "removed": list[str],
        "changes": list[SheetDifference],
        "table": list[Difference],
        "caveat": NotRequired[str],
    },
)


def diff(view: View, start: int | str, end: int | str | None = None) -> Report[DiffJson]:
    """From the end of `start` to the end of `end`, or to the view's own point."""
    old, new = view.at(start), view if end is None else view.at(end)
    before, after = _sheets(old), _sheets(new)
    data: DiffJson = {
        "from": old.number,
        "to": new.number,
        "added": [new.name(who) for who in after if who not in before],
        "removed": [old.name(who) for who in before if who not in after],
        "changes": [
            {"name": new.name(who), **difference}
            for who, sheet in after.items()
            if who in before
            for difference in _differences(before[who], sheet)
        ],
        "table": list(_differences(_table(old), _table(new))),
    }
    caveat = " ".join(dict.fromkeys(filter(None, (old.caveat, "" if new is view else new.caveat))))
    if caveat:
        data["caveat"] = caveat
    is_retimed = any(it.cut and it.cut.is_retimed for it in (old, new))
    ends = (start, end or f"#{new.number}") if is_retimed else (f"#{old.number}", f"#{new.number}")
    return Report(data, Lazy(_page, data, *(str(point).replace("session:", "session ") for point in ends)))


def _sheets(view: View) -> dict[str, dict[str, Any]]:
    lens = lens_of(view)
    return {
        who: {name: value for name, value in view.sheet(who).items() if name not in lens.transient_keys}
        for who in filter(view.sees, view.state.roster)
    }


def _table(view: View) -> dict[str, Any]:
    """What belongs to no one sheet. Lists in `status` repeat the sheets, so they are left out."""
    shared = {name: value for name, value in lens_of(view).table(view).items() if not isinstance(value, list)}
    return {"clock": view.state.clock, **shared, "rules": view.state.rules}


def _differences(before: dict[str, Any], after: dict[str, Any]) -> Iterator[Difference]:
    old, new = dict(leaves(before)), dict(leaves(after))
    for path in new | old:
        if old.get(path) != new.get(path) and not (old.get(path) in EMPTY and new.get(path) in EMPTY):
            yield {"path": path, "before": old.get(path), "after": new.get(path)}


def _page(data: DiffJson, start: str, end: str) -> Iterator[Block]:
    yield Heading(f"From {start} to {end}")
    if caveat := data.get("caveat"):
        yield Line(caveat, "warn")
    if start == end:
        yield Line("That is one point, so nothing differs. A session or date means its end: start earlier.")
    elif not (data["added"] or data["removed"] or data["changes"] or data["table"]):
        yield Line("Nothing on the sheets differs.")
    if data["added"]:
        yield Line(f"New: {', '.join(data['added'])}", "good")
    if data["removed"]:
        yield Line(f"No longer there: {', '.join(data['removed'])}", "bad")
    groups: list[tuple[str, Sequence[Difference]]] = [
        (name, list(changes)) for name, changes in groupby(data["changes"], lambda it: it["name"])
    ]
    rows = [
        [Cell("" if index else name, "strong"), *_row(change)]
        for name, changes in [*groups, ("(campaign)", data["table"])]
        for index, change in enumerate(changes)
    ]
    if rows:
        yield Table(["Sheet", "What", "Before", "After", "Change"], rows, (4,))


def _row(change: Difference) -> list[str | Cell]:
    before, after = change["before"], change["after"]
    gap = after - before if type(before) is type(after) is int else 0
    return [change["path"], in_words(before), in_words(after), f"{gap:+,}" if gap else ""]
