"""Tracing a number on a sheet to the entries and the rules that made it."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from operator import itemgetter
from typing import Any, TypedDict

from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.log.read_models.sheets import Difference, Keys, value_at
from ledger.model.sheets import look_up
from ledger.names import counted, key, listed
from ledger.spans import EntryLink, joined, say
from ledger.telling import plain_sentences
from projections.document import Block, Cell, Heading, Lazy, Line, Report, Table
from projections.history.seen_changes import Change
from projections.history.tracing import Trace, trace
from projections.history.values import in_words
from projections.lens import lens_of, sheet_json
from projections.revisions import RevisedJson, marked, revised
from projections.view import View
from projections.wording.narration import headline
from projections.wording.secrets import SECRET


class StepJson(RevisedJson):
    """An entry that changed the value. `change` is the difference, if the value is a number."""

    entry: int
    session: int | None
    before: Any
    after: Any
    change: int | None
    text: list[str]
    secret: bool


class WhyJson(TypedDict):
    """`earlier` counts the steps that `last` left out. `struck` are steps that no longer count."""

    name: str
    path: str
    value: Any
    rules: list[str]
    entries: list[int]
    steps: list[StepJson]
    struck: list[StepJson]
    earlier: int


def why(
    view: View, name: str, path: str, last: int | None = None, upto: int | None = None
) -> Report[WhyJson]:
    """`path` is a key of the sheet, a group of keys such as `karma`, or an unmistakable part of one.

    With `upto`, the steps end at that entry. The value is still the view's.
    """
    who = view.find(name)
    sheet = sheet_json(view, who)
    try:
        # The game's own keys come first, so that `earned` is the account and not the lifetime's total.
        keys = locate(view.sheet(who), path)
    except Refusal:
        keys = locate(sheet, path)
    value = value_at(sheet, keys)
    found = _as_it_happened(view, who, keys, value, upto, last)
    standing, struck, earlier = found or trace(
        view, who, keys, value, view.number if upto is None else upto, last
    )
    told = view.whole if found else view
    data: WhyJson = {
        "name": view.name(who),
        "path": ".".join(keys),
        "value": value,
        "rules": list(lens_of(view).workings(view, who, keys)),
        "entries": [number for number, _ in standing],
        "steps": _steps(told, who, standing),
        "struck": _steps(told, who, struck),
        "earlier": earlier,
    }
    return Report(data, Lazy(_page, data))


def _as_it_happened(
    view: View, who: str, keys: Keys, value: Any, upto: int | None, last: int | None
) -> Trace | None:
    """If the value is points that were recorded out of order, the changes that add up to it."""
    if not (view.cut and view.cut.is_retimed and type(value) is int):
        return None
    whole, steps, total = view.whole, [], 0
    today = value_at(sheet_json(whole, who), keys) if whole.sees(who) else None
    for number, (before, after) in (
        trace(whole, who, keys, today, view.cut.last, None).standing if today is not None else ()
    ):
        if view.cut.counts(number):
            change = (after or 0) - (before or 0)
            steps.append((number, Difference(None if before is None else total, total + change)))
            total += change
    steps = [step for step in steps if upto is None or step[0] <= upto]
    shown = steps[-last:] if last else steps
    return Trace(shown, [], len(steps) - len(shown)) if total == value else None


def locate(sheet: Mapping[str, Any], path: str) -> Keys:
    """The keys that a path means: a whole path, else the end of one, else a part of one."""
    places = {keys: key(".".join(keys)) for keys in _places(sheet)}
    wanted = key(path)
    tests: tuple[Callable[[str], bool], ...] = (
        lambda spelling: spelling == wanted,
        lambda spelling: spelling.endswith(f".{wanted}"),
        lambda spelling: spelling.startswith(wanted) or f".{wanted}" in spelling,
    )
    for test in tests if wanted else ():
        found = [keys for keys, spelling in places.items() if test(spelling)]
        found = [keys for keys in found if keys[:-1] not in found]
        if len(found) == 1:
            return found[0]
        if found:
            raise Refusal(
                f'"{path}" could be {listed(map(".".join, found), "or")}.', "Give more of it.", field="path"
            )
    within_list = look_up(sheet, path)[0].rpartition(".")[0]
    return locate(sheet, within_list)


def _places(value: Any, keys: Keys = ()) -> Iterator[Keys]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield (*keys, name)
            yield from _places(inner, (*keys, name))


def _steps(view: View, who: str, changes: list[Change]) -> list[StepJson]:
    entries = map(view.shown, view.history.log.numbered(number for number, _ in changes))
    return [_step(view, who, entry, *change) for entry, (_, change) in zip(entries, changes, strict=True)]


def _step(view: View, who: str, entry: Entry, before: Any, after: Any) -> StepJson:
    told = entry
    if len(entry.events) > 1:
        told = entry._replace(events=tuple(it for it in entry.events if who in (it.involves() or (who,))))
    lines = [*(plain_sentences(told) or [headline(entry)]), *lens_of(view).explanations(view, told)]
    return {
        "entry": entry.number,
        "session": entry.session,
        "before": before,
        "after": after,
        "change": after - (before or 0) if type(after) is int and type(before or 0) is int else None,
        "text": [*lines, f"note: {entry.note}"] if entry.note else lines,
        "secret": view.is_secret(entry),
        **revised(view, entry.number, who),
    }


def _page(data: WhyJson) -> Iterator[Block]:
    yield Heading(f"{data['name']}: {data['path']} is {in_words(data['value'])}")
    yield from (Line(rule, "dim") for rule in data["rules"])
    if data["earlier"]:
        yield Line(f"{counted(data['earlier'], 'earlier change')} left out.", "dim")
    steps = sorted([*data["steps"], *data["struck"]], key=itemgetter("entry"))
    if not steps:
        yield Line("No entry has set it.")
    elif type(data["value"]) is int:
        rows = [_row(step, _signed(step["change"]), in_words(step["after"])) for step in steps]
        yield Table(["Entry", "What happened", "Change", "Value"], rows, (0, 2, 3))
    else:
        rows = [_row(step, in_words(step["after"], step["before"], "\n")) for step in steps]
        yield Table(["Entry", "What happened", "Becomes"], rows, (0,))


def _row(step: StepJson, *effects: str | Cell) -> list[str | Cell]:
    lines = step["text"]
    text = lines[0] if len(lines) == 1 else joined("\n", lines)
    text = marked(say(text, SECRET) if step["secret"] else text, step)
    if step["struck_by"]:
        return [EntryLink(step["entry"]), Cell(text, "dim"), *("" for _ in effects)]
    return [EntryLink(step["entry"]), text, *effects]


@lru_cache(maxsize=1024)  # A long table has the same few amounts again and again.
def _signed(change: int | None) -> Cell:
    return Cell(f"{change:+,}", "good" if change > 0 else "bad") if change else Cell("")
