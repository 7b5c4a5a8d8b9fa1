"""The story so far: the log, one entry in full, and the replay."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypedDict, Unpack

from ledger.common.amending.strikes import EntriesRestored, EntriesStruck, amendments_in
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.log.entries import interleaved
from ledger.model.accounts import Transfer
from ledger.names import key, nearest
from ledger.story.calendar import game_day
from projections.document import Block, Facts, Lazy, Line, Report, Table, Verbatim, section
from projections.lens import lens_of
from projections.periods import Period
from projections.view import View
from projections.wording.narration import ChangeJson, EntryJson, changes_json, entry_json, told


class LogFilters(TypedDict, total=False):
    """Which entries to list. `struck` adds those that were undone, and `upto` is the last entry to look at."""

    character: str | None
    session: int | None
    kind: str | None
    search: str | None
    last: int | None
    struck: bool
    upto: int | None


class LogJson(TypedDict):
    entries: list[EntryJson]


class StreamedLogJson(TypedDict):
    entries: Lazy[EntryJson]


class ReplayedJson(EntryJson):
    changes: list[ChangeJson]


class ReplayJson(TypedDict):
    entries: Lazy[ReplayedJson]


class StoredEntryJson(EntryJson):
    campaign: str
    format: int
    release: str
    id: str
    batch: int | None
    # Its seal in the copy where it was written, if a merge brought it in.
    merged_from: str | None
    prev: str
    hash: str
    # Its words before any `reword`, or None if they are unchanged.
    first_wording: str | None


def selection(view: View, **filters: Unpack[LogFilters]) -> Iterable[Entry]:
    """The entries that pass the filters, in order, to be read any number of times.

    A bad filter is refused at once. Entries are held in memory only with `last`.
    """
    from projections.wording.mentions import mentioning
    from projections.wording.search import Search

    if unknown := filters.keys() - LogFilters.__annotations__.keys():
        raise TypeError(f"There is no filter {min(unknown)!r}.")
    cut = view.cut if view.whole is not view else None
    if cut:
        # Those that had happened, whenever they were recorded.
        view, filters["upto"] = view.whole, min(filters.get("upto") or cut.last, cut.last)
    session, last, struck = filters.get("session"), filters.get("last"), filters.get("struck", False)
    tags = [] if session is None else [f"session:{session}"]
    if session is not None and not any(view.history.entries(tag=tags[0], struck=struck)):
        view.history.session_span(session)  # Refuses a session that does not exist.
    written: list[Entry] = []
    if character := filters.get("character"):
        who = view.cast.find(character)
        tags.append(f"who:{who}")
        upto = filters.get("upto") or view.number
        written = [entry for entry in mentioning(view, who, struck=struck) if entry.number <= upto]
    mentioned = {entry.number for entry in written}
    kinds = _kinds(view, kind) if (kind := filters.get("kind")) else None
    search = Search(view, filters.get("search") or "")

    def matching(newest_first: bool) -> Iterator[Entry]:
        def tagged(tag: str) -> Iterator[Entry]:
            return view.entries(0, filters.get("upto"), tag=tag, newest_first=newest_first, struck=struck)

        found = tagged(tags[0]) if tags else search.candidates(filters.get("upto"), newest_first, struck)
        if session is None and written:
            found = interleaved(
                found, reversed(written) if newest_first else written, newest_first=newest_first
            )
        if character and struck and session is None:
            # A strike names nobody, so it is not listed under the characters of what it strikes.
            amendments = (tagged(f"kind:{event.kind}") for event in (EntriesStruck, EntriesRestored))
            found = interleaved(found, *amendments, newest_first=newest_first)
        return (
            entry
            for entry in found
            if (not character or entry.number in mentioned or _concerns(view, entry, tags[-1], struck))
            and (kinds is None or not kinds.isdisjoint(_labels(entry)))
            and (not cut or cut.counts(entry.number))
            and search.finds(entry)
        )

    if last:
        return list(islice(matching(newest_first=True), last))[::-1]
    return Lazy(matching, newest_first=False)


def _concerns(view: View, entry: Entry, tag: str, struck: bool) -> bool:
    """Whether the entry has a character's tag, or with `struck`, strikes or restores one that has."""
    if not (entry.amends and struck):
        return tag in entry.tags()
    return any(any(view.entries(it.first - 1, it.last, tag=tag, struck=True)) for it in amendments_in(entry))


def _kinds(view: View, text: str) -> set[str]:
    """A kind is an event's, a verb or a unit, or one word of any of them."""
    known = {*view.system.events, *view.system.commands, *map(key, view.system.units(view.state).values())}
    wanted = key(text).replace("-", "_")
    found = {kind for kind in known if wanted in (kind.replace("-", "_"), *kind.replace("_", " ").split())}
    if not found:
        raise Refusal(
            f'There is no kind "{text}".{nearest(text, known)}',
            "Give a verb, or an event's kind.",
            field="kind",
        )
    return found


def _labels(entry: Entry) -> Iterator[str]:
    yield entry.verb
    for event in entry.events:
        yield event.kind
        if isinstance(event, Transfer):
            yield event.unit.lower()


def session_log(view: View, **filters: Unpack[LogFilters]) -> Report[LogJson]:
    """The entries that pass the filters, held in memory. `streamed_log` suits a log of any length."""
    entries = list(selection(view, **filters))
    return Report({"entries": [entry_json(view, entry) for entry in entries]}, Lazy(log_page, view, entries))


def streamed_log(view: View, **filters: Unpack[LogFilters]) -> Report[StreamedLogJson]:
    """As `session_log`, but entries come from the store as the report is read, so the campaign must be open."""
    entries = selection(view, **filters)
    data = Lazy(lambda: (entry_json(view, entry) for entry in entries))
    return Report({"entries": data}, Lazy(log_page, view, entries))


def log_page(view: View, entries: Iterable[Entry]) -> Iterator[Block]:
    header = ""
    for entry in entries:
        if header != (header := _when(view, entry)):
            yield Line(header, "strong")
        yield from told(view, entry)
    if not header:
        yield Line("No entry matches.")


def _when(view: View, entry: Entry) -> str:
    """An entry's session and date, with the game's date where there is a calendar."""
    when = entry.day if entry.session is None else f"Session {entry.session}, {entry.day}"
    return f"{when} (game date {date})" if (date := game_date(view, entry)) else when


def game_date(view: View, entry: Entry) -> str:
    """Empty where there is no calendar."""
    dated = view.state.rules.get("calendar.start")
    return game_day(view.state, view.history.clock_after(entry.number)) if dated else ""


def entry_in_full(view: View, number: int) -> Report[StoredEntryJson]:
    entry = view.entry(number)
    data: StoredEntryJson = {
        **entry_json(view, entry),
        "campaign": entry.campaign,
        "format": entry.format,
        "release": entry.release,
        "id": entry.key,
        "batch": entry.batch,
        "merged_from": _first_seal(entry) or None,
        "prev": entry.prev,
        "hash": entry.hash,
        "first_wording": first_wording(view, entry),
    }
    return Report(data, Lazy(_in_full, view, entry))


def first_wording(view: View, entry: Entry) -> str | None:
    """The Judge's alone, since rewording may have taken a secret out."""
    from ledger.story.wording import wording_of

    if view.players:
        return None
    first = wording_of(view.as_written(view.history.entry(entry.number)))[1]
    return None if first == wording_of(entry)[1] else first


def _in_full(view: View, entry: Entry) -> Iterator[Block]:
    yield from told(view, entry)
    yield from (Line(text, "dim", indented=True) for text in lens_of(view).explanations(view, entry))
    yield from section("Record", record(view, entry))


def record(view: View, entry: Entry) -> Iterator[Block]:
    """What is stored of an entry: its command, dice, events and seal."""
    fields = ", ".join(f"{name}={_plain(it, entry)}" for name, it in entry.command.items() if name != "verb")
    facts = [
        ("Command", f"{entry.verb} {fields}"),
        ("Written", f"{entry.time} by karmaledger {entry.release}"),
        ("Session", "" if entry.session is None else f"{entry.session} ({entry.day})"),
        ("Game time", view.game_time(entry.number)),
        ("First worded", first_wording(view, entry) or ""),
        ("Key", entry.key),
        ("Merged from", _first_seal(entry) and f"another copy, where its seal was {entry.merged_from}"),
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


def replay(span: Period) -> Report[ReplayJson]:
    """Each entry with the numbers that it changed. It is read from the store like `streamed_log`."""
    return Report({"entries": Lazy(_replayed, span)}, Lazy(_retold, span))


def _replayed(span: Period) -> Iterator[ReplayedJson]:
    for step in span.replay():
        yield {**entry_json(span.view, step.entry), "changes": changes_json(span.view, step.changes)}


def _retold(span: Period) -> Iterator[Line]:
    step = None
    for step in span.replay():
        yield from told(span.view, step.entry, step.changes)
    if not step:
        yield Line("Nothing happened then.")


def _first_seal(entry: Entry) -> str:
    """An entry that a merge wrote itself, such as an answer, had none in the other copy."""
    return entry.merged_from if entry.merged_from[:1].isdecimal() else ""
