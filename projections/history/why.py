"""Tracing a number on a sheet to the entries and the rules that made it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, groupby
from typing import Any, NamedTuple, TypedDict

from ledger.entry import OTHER_EVENTS, Entry
from ledger.errors import Damaged, Refusal
from ledger.log.fold import evolve
from ledger.log.history import History
from ledger.log.working_state import copy_of
from ledger.model.sheets import look_up
from ledger.model.state import CHARACTER, State
from ledger.names import counted, created_in, key, listed
from projections.document import Block, Cell, Heading, Lazy, Line, Report, Table
from projections.history.values import in_words
from projections.lens import lens_of, sheet_json
from projections.revisions import RevisedJson, marked, revised
from projections.view import View
from projections.wording.mentions import merged
from projections.wording.narration import headline, sentences

Keys = tuple[str, ...]


class StepJson(RevisedJson):
    """An entry that changed the value. `change` is the difference, if the value is a number."""

    entry: int
    session: int | None
    before: Any
    after: Any
    change: int | None
    text: list[str]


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


class _Change(NamedTuple):
    entry: Entry
    before: Any
    after: Any
    stands: bool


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
        keys = locate(lens_of(view).sheet(view, who), path)
    except Refusal:
        keys = locate(sheet, path)
    steps, struck, earlier = _latest_steps(view, who, _changes(view, who, keys, upto), last)
    data: WhyJson = {
        "name": view.name(who),
        "path": ".".join(keys),
        "value": _value(sheet, keys),
        "rules": list(lens_of(view).workings(view, who, keys)),
        "entries": [step["entry"] for step in steps],
        "steps": steps,
        "struck": [it for it in struck if not earlier or it["entry"] > steps[0]["entry"]],
        "earlier": earlier,
    }
    return Report(data, Lazy(_page, data))


def locate(sheet: Mapping[str, Any], path: str) -> Keys:
    """The keys that a path means: a whole path, else the end of one, else a part of one."""
    places = {keys: key(".".join(keys)) for keys in _places(sheet)}
    wanted = key(path)
    tests: tuple[Callable[[str], bool], ...] = (
        lambda it: it == wanted,
        lambda it: it.endswith(f".{wanted}"),
        lambda it: it.startswith(wanted) or f".{wanted}" in it,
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


def _value(sheet: Any, keys: Keys) -> Any:
    for name in keys:
        sheet = sheet.get(name) if isinstance(sheet, dict) else None
    return sheet


def _latest_steps(
    view: View, who: str, changes: Iterable[_Change], last: int | None
) -> tuple[list[StepJson], list[StepJson], int]:
    """The steps that stand, those that were struck, and how many earlier ones that stand are left out."""
    earlier = 0
    if last:
        # Only those that will be shown are put into words.
        standing: deque[_Change] = deque(maxlen=last)
        struck: deque[_Change] = deque(maxlen=last)
        for change in changes:
            if change.stands and len(standing) == last:
                earlier += 1
            (standing if change.stands else struck).append(change)
        changes = chain(standing, struck)
    steps = [_step(view, who, it) for it in changes]
    return [it for it in steps if not it["struck_by"]], [it for it in steps if it["struck_by"]], earlier


def _changes(view: View, who: str, keys: Keys, upto: int | None) -> Iterator[_Change]:
    """It watches the sheet itself through a replay, so it explains any number of any system."""
    history = view.history
    before_creation = created_in(who) - 1
    state = history.state_after(before_creation)
    own_sheet = view.state.roster[who].sort == CHARACTER
    account = lens_of(view).balance_paths.get(keys)
    sheet_of = lens_of(view).sheet if keys[0] in lens_of(view).sheet(view, who) else sheet_json

    def value_after(entry: Entry, state: State) -> Any:
        if account and not view.players:
            return state.balance(who, account)
        then = View(History(history.log, entry.number, state), view.players, view.today)
        return _value(sheet_of(then, who), keys) if then.sees(who) else None

    def follow(entries: Iterable[Entry], state: State, before: Any, stands: bool) -> Iterator[_Change]:
        for entry in entries:
            evolve(view.system, state, entry)
            if who not in state.roster or (own_sheet and concerns_only_others(entry, who)):
                continue
            if (after := value_after(entry, state)) != before:
                yield _Change(entry, before, after, stands)
                before = after

    def struck_by(entry: Entry) -> int | None:
        return None if history.stands(entry.number) else history.revisions.struck_by(entry.number)

    value = None
    streams = (history.entries(before_creation, upto, tag=it, struck=True) for it in _tags(view, who, keys))
    for striker, entries in groupby((it for it in merged(*streams) if not it.amends), struck_by):
        if striker is None:
            for change in follow(entries, state, value, stands=True):
                value = change.after
                yield change
        else:
            # What they did is tried on a copy, unless it rested on other struck entries and no longer fits.
            with suppress(Damaged):
                yield from follow(entries, copy_of(state), value, stands=False)


def _tags(view: View, who: str, keys: Keys) -> list[str]:
    """The entries to replay. One that holds only transfers matters only if the value rests on their accounts."""
    lens = lens_of(view)
    if account := lens.balance_paths.get(keys):
        return [OTHER_EVENTS, f"account:{who}:{account}"]
    return [OTHER_EVENTS] if keys[0] in lens.keys_without_balances else [OTHER_EVENTS, f"books:{who}"]


def concerns_only_others(entry: Entry, who: str) -> bool:
    """An event that involves no one, such as time passing, may change any sheet."""
    return who not in entry.names and all(event.involves() for event in entry.events)


def _step(view: View, who: str, change: _Change) -> StepJson:
    entry, before, after = view.shown(change.entry), change.before, change.after
    theirs = [event for event in entry.events if who in (event.involves() or (who,))]
    told = entry if len(theirs) == len(entry.events) else entry._replace(events=tuple(theirs))
    lines = [line.text for line in sentences(told)] or [headline(entry)]
    return {
        "entry": entry.number,
        "session": entry.session,
        "before": before,
        "after": after,
        "change": after - (before or 0) if type(after) is int and type(before or 0) is int else None,
        "text": [*lines, f"note: {entry.note}"] if entry.note else lines,
        **revised(view, entry.number, who),
    }


def _page(data: WhyJson) -> Iterator[Block]:
    yield Heading(f"{data['name']}: {data['path']} is {in_words(data['value'])}")
    yield from (Line(rule, "dim") for rule in data["rules"])
    if data["earlier"]:
        yield Line(f"{counted(data['earlier'], 'earlier change')} left out.", "dim")
    steps = sorted([*data["steps"], *data["struck"]], key=lambda it: it["entry"])
    if not steps:
        yield Line("No entry has set it.")
    elif type(data["value"]) is int:
        rows = [_row(step, _signed(step["change"]), in_words(step["after"])) for step in steps]
        yield Table(["Entry", "What happened", "Change", "Value"], rows, (0, 2, 3))
    else:
        rows = [_row(step, in_words(step["after"], step["before"], "\n")) for step in steps]
        yield Table(["Entry", "What happened", "Becomes"], rows, (0,))


def _row(step: StepJson, *effects: str | Cell) -> list[str | Cell]:
    text = marked("\n".join(step["text"]), step)
    if step["struck_by"]:
        return [f"#{step['entry']}", Cell(text, "dim"), *("" for _ in effects)]
    return [f"#{step['entry']}", text, *effects]


def _signed(change: int | None) -> Cell:
    return Cell(f"{change:+,}", "good" if change > 0 else "bad") if change else Cell("")
