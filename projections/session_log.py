"""The story so far: the log, one entry in full, and the replay."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.model.accounts import Transfer
from ledger.names import key, nearest
from projections.document import Block, Facts, Heading, Line, Report, Table, Verbatim
from projections.narration import changes_json, entry_json, sentences, told
from projections.view import View


def selected(
    view: View,
    *,
    character: str | None = None,
    session: int | None = None,
    kind: str | None = None,
    search: str | None = None,
    last: int | None = None,
    struck: bool = False,
    upto: int | None = None,
) -> Iterator[Entry]:
    """The entries that pass the filters of `log`, in order. Only `last` makes it hold any."""
    tags = [] if session is None else [f"session:{session}"]
    if session is not None and not any(view.history.entries(tag=tags[0], struck=struck)):
        view.history.session_span(session)
    if character:
        tags.append(f"who:{view.find(character)}")
    kinds = _kinds(view, kind) if kind else None
    wanted = key(search or "")
    entries = (
        entry
        for entry in view.entries(
            0, upto, tag=tags[0] if tags else None, newest_first=bool(last), struck=struck
        )
        if (len(tags) < 2 or tags[1] in entry.tags())
        and (kinds is None or not kinds.isdisjoint(_labels(entry)))
        and (not wanted or wanted in key(_searchable(entry)))
    )
    return reversed(list(islice(entries, last))) if last else entries


def _kinds(view: View, text: str) -> set[str]:
    """A kind is an event's, a verb or a unit, or one word of any of them."""
    known = {*view.system.events, *view.system.commands, *map(key, view.system.accounts.values())}
    wanted = key(text).replace("-", "_")
    found = {it for it in known if wanted in (it.replace("-", "_"), *it.replace("_", " ").split())}
    if not found:
        raise Refusal(f'There is no kind "{text}".{nearest(text, known)} Give a verb, or an event\'s kind.')
    return found


def _labels(entry: Entry) -> Iterator[str]:
    yield entry.verb
    for event in entry.events:
        yield event.kind
        if isinstance(event, Transfer):
            yield event.unit.lower()


def _searchable(entry: Entry) -> str:
    return " ".join([*(line.text for line in sentences(entry)), entry.note, entry.by])


def session_log(view: View, **filters: Any) -> Report:
    """Takes `character`, `session`, `kind`, `search`, `last` and `struck`."""
    entries = list(selected(view, **filters))
    return Report({"entries": [entry_json(view, entry) for entry in entries]}, log_page(view, entries))


def flowing_log(view: View, entries: Iterator[Entry], as_json: bool) -> Report:
    """It is read as it is printed, so a log of any length fits in memory."""
    if as_json:
        return Report({"entries": (entry_json(view, entry) for entry in entries)})
    return Report({}, log_page(view, entries))


def log_page(view: View, entries: Iterable[Entry]) -> Iterator[Block]:
    empty = True
    for entry in entries:
        empty = False
        yield from told(view, entry)
    if empty:
        yield Line("No entry matches.")


def entry_in_full(view: View, number: int) -> Report:
    entry = view.entry(number)
    stored = {"campaign": entry.campaign, "format": entry.format, "release": entry.release, "id": entry.key}
    data = {**entry_json(view, entry), **stored, "batch": entry.batch, "prev": entry.prev, "hash": entry.hash}
    return Report(data, _in_full(view, entry))


def _in_full(view: View, entry: Entry) -> Iterator[Block]:
    yield from told(view, entry)
    yield Heading("Record")
    fields = ", ".join(f"{name}={_plain(it, entry)}" for name, it in entry.command.items() if name != "verb")
    facts = [
        ("Command", f"{entry.verb} {fields}"),
        ("Written", f"{entry.time} by karmaledger {entry.release}"),
        ("Session", "" if entry.session is None else f"{entry.session} ({entry.day})"),
        ("Key", entry.key),
    ]
    yield Facts([fact for fact in facts if fact[1]])
    if entry.dice:
        rows = [[f"d{die.sides}", str(die.face), die.source, die.purpose] for die in entry.dice]
        yield Table(["Die", "Face", "Source", "For"], rows, (1,))
    if entry.events:
        yield Table(
            ["Event", "Facts"],
            [[event.kind, _plain(event.model_dump(exclude_defaults=True), entry)] for event in entry.events],
        )
    yield Verbatim(f"Seal {entry.seal}")


def _plain(value: Any, entry: Entry) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={_plain(inner, entry)}" for name, inner in value.items())
    if isinstance(value, list | tuple):
        return ",".join(_plain(inner, entry) for inner in value)
    who, colon, account = str(value).partition(":")
    return entry.names.get(who, who) + colon + account


def replay_span(view: View, start: str | None, end: str | None, session: int | None) -> tuple[int, int]:
    """The entry after which a replay begins, and its last."""
    first, last = (1, view.number) if session is None else view.history.session_span(session)
    after = max(first - 1, view.start_of(start) if start else 0)
    upto = min(last, view.point(end) if end else last)
    if after >= upto:
        raise Refusal(f"That starts at entry {after + 1} but ends at {upto}. Put --from before --to.")
    return after, upto


def replay(view: View, after: int, upto: int, as_json: bool) -> Report:
    """It is read as it is printed, like `flowing_log`."""
    steps = view.replay(after, upto)
    if as_json:
        data = ({**entry_json(view, it.entry), "changes": changes_json(view, it.changes)} for it in steps)
        return Report({"entries": data})
    return Report({}, (line for it in steps for line in told(view, it.entry, it.changes)))
