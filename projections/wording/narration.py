"""An entry in words, and in JSON."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, TypedDict, cast

from ledger.campaign import Receipt
from ledger.common.amending.strikes import Amended, EntriesRestored, EntriesStruck, Revising, amendments_in
from ledger.common.clock import TimePassed
from ledger.common.founding import HouseRuleMade, SetRules
from ledger.entry import REQUEST, Entry
from ledger.event import Event
from ledger.model.accounts import SECRET as WITHHELD
from ledger.model.accounts import Transfer, told_together
from ledger.model.changes import Change
from ledger.model.dice import Die, made_up
from ledger.names import listed
from ledger.spans import ARROW, EntryLink, Shorthand, joined, lines_of, say
from ledger.telling import new_minions, plain_sentences, told_by_event
from projections.document import Lazy, Line, Report, advice_line
from projections.lens import lens_of
from projections.pending import reminders
from projections.revisions import RevisedJson, marked, revised
from projections.turns import who_acts
from projections.view import View
from projections.wording.house_rules import in_sentences, with_sentences
from projections.wording.renumbered import renumbered
from projections.wording.secrets import with_audience


class OutcomeJson(TypedDict):
    """What an entry did. Its events may add keys of their own (`Event.extras`). A dry run has no `entry`."""

    entry: int | None
    events: list[dict[str, Any]]
    rolls: list[dict[str, Any]]
    names: dict[str, str]


class DieJson(TypedDict):
    sides: int
    face: int
    purpose: str
    source: str
    who: str


class EntryJson(OutcomeJson, RevisedJson):
    """`strikes`, `restores` and `corrects` are the earlier entries that this one revises."""

    time: str
    day: str
    session: int | None
    # The game clock just after it, in seconds and in words.
    clock: int
    game_time: str
    command: dict[str, Any]
    dice: list[DieJson]
    note: str
    by: str
    secret: bool
    # The heroes to whose players it is a whisper. A player finds only their own here.
    whisper: list[str]
    struck: bool
    strikes: list[int]
    restores: list[int]
    corrects: list[int]
    text: list[str]


class ChangeJson(TypedDict):
    name: str
    what: str
    before: int | str
    after: int | str


class ReplyJson(OutcomeJson):
    """`dice_added` are the faces that the ledger rolled because too few real ones were given."""

    dice_added: list[int]
    changes: list[ChangeJson]


class DryRunJson(ReplyJson):
    dry_run: bool
    quotes: list[dict[str, Any]]


def sentences(entry: Entry) -> list[Line]:
    """What happened, a line for each thing. The last line about an event takes its tone."""
    lines: list[Line] = []
    for event, told in told_by_event(entry):
        if told:
            *first, last = [told] if isinstance(told, str) else told
            lines += (Line(text, event=event) for text in first)
            lines.append(Line(last, event.toned(), event=event))
    return lines


def headline(entry: Entry) -> str:
    """An entry in one line."""
    leading = _whole_wait(entry) or tuple(event for event in entry.events if event.leads)
    if lines := sentences(entry._replace(events=leading) if leading and not entry.amends else entry):
        return lines[0].text
    redacted = not entry.raw
    return "(for the Judge's eyes)" if redacted else f"({entry.verb})"


def headline_in(view: View, entry: Entry) -> str:
    """`headline`, for an entry of the view's own campaign, whose house rules can therefore be put in sentences."""
    text = headline(entry)
    return in_sentences(view, entry, text, brief=True) if entry.events_of(HouseRuleMade) else text


def _lines(view: View, entry: Entry) -> list[Line]:
    lines = _amended(view, entry) or sentences(entry)
    return with_sentences(view, entry, lines) if entry.verb == SetRules.verb else lines


def _whole_wait(entry: Entry) -> tuple[Event, ...]:
    """All the time that a wait took, although it is stored in stretches."""
    if entry.verb not in ("wait", "downtime") or not (stretches := entry.events_of(TimePassed)):
        return ()
    return (stretches[0].model_copy(update={"seconds": sum(stretch.seconds for stretch in stretches)}),)


def told(view: View, entry: Entry, changes: Sequence[Change] = ()) -> Iterator[Line]:
    """An entry that `view` has shown, under its number."""
    first, *rest = _lines(view, entry) or [Line(headline(entry), "dim")]
    # An amount whose cause is withheld gives "secret" as its reason already.
    says_so = isinstance(first.event, Transfer) and first.event.cause == WITHHELD
    text = first.text if says_so else with_audience(view, entry, first.text)
    yield Line(marked(text, revised(view, entry.number)), first.tone, entry.number, event=first.event)
    rest += map(Line, lens_of(view).consequences(view, entry))
    if changes:
        rest += _changed(view, entry, changes, _is_about_one(entry, [first, *rest]))
    if added := made_up(entry.dice):
        rest.append(Line(f"too few dice were given, so the ledger rolled {_faces(added)}", "warn"))
    if entry.note:
        rest.append(Line(f"note: {entry.note}", "dim"))
    rest += renumbered(view, entry)
    if entry.by and entry.verb == REQUEST and entry.imported_row:
        rest.append(Line(f"from a slip in the name of {entry.by}, which the Judge pasted", "dim"))
    elif entry.by:
        rest.append(Line(f"recorded by {entry.by}", "dim"))
    yield from (Line(line.text, line.tone, None, True, (), line.event) for line in rest)


def _faces(dice: Sequence[Die]) -> str:
    """Such as: 8 3 (d10, attack) and 47 (d100, Kill check)."""
    runs = groupby(dice, lambda die: f"d{die.sides}, {die.purpose}")
    return listed(f"{' '.join(str(die.face) for die in run)} ({what})" for what, run in runs)


def _is_about_one(entry: Entry, told: Iterable[Line]) -> bool:
    """Whether the entry has just one name, and some line has told an event of theirs."""
    return len(entry.names) == 1 and any(line.event and line.event.involves() for line in told)


def _changed(view: View, entry: Entry, changes: Iterable[Change], nameless: bool) -> list[Line]:
    """A line of old and new values for each character. It is `nameless` where the name goes without saying."""

    def name(who: str) -> str:
        return entry.names.get(who) or view.name(who)

    minions = new_minions(entry)
    shown = [change for change in changes if change.who not in minions]
    gauges = {change.gauge for change in shown}
    if len(gauges) == 1 and len(shown) > 1 and told_together(entry.events, entry.names_then):
        each = (say(f"{name(who)} {before}", ARROW, str(after)) for who, _, before, after in shown)
        return [Line(say(f"{shown[0].gauge}: ", joined(", ", each)))]
    by_who: dict[str, list[str]] = {}
    for who, gauge, before, after in shown:
        lead = ", " if who in by_who else "" if nameless else f"{name(who)}: "
        by_who.setdefault(who, []).extend((f"{lead}{gauge} {before}", ARROW, str(after)))
    return [Line(say(*parts)) for parts in by_who.values()]


def _amended(view: View, entry: Entry) -> list[Line]:
    lines = []
    for event in amendments_in(entry):
        first, *others = _target(view, event)
        lines += [Line(say(event.tell(entry.names_then), ": ", first), event=event), *map(Line, others)]
    return lines


def _target(view: View, event: Amended) -> list[str]:
    """What was struck or restored: its first line, and the first about each other character."""
    first = view.entry(event.first)
    if first.merged_from and event.last > event.first:
        return ["entries merged from another copy"]
    if first.amends and not first.skipped:
        return [say(f"the {first.verb} of ", EntryLink(amendments_in(first)[0].first))]
    if event.last > event.first:
        return [say(headline_in(view, first), ", ...")]
    if first.verb == SetRules.verb and first.events:
        return [headline_in(view, first)]
    lines = [headline(first)] if _whole_wait(first) else []
    named: set[str] = set()
    for it in first.events:
        if (not lines or not named.issuperset(it.involves())) and (
            said := sentences(first._replace(events=(it,)))
        ):
            lines.append(said[0].text)
            named.update(it.involves())
    return lines or [headline(first)]


def outcome_json(entry: Entry) -> OutcomeJson:
    rolls = []
    extras: dict[str, Any] = {}
    for event in entry.events:
        if (roll := event.as_roll()) is not None:
            rolls.append({"name": next((entry.names_then[who] for who in event.involves()), None), **roll})
        extras |= event.extras()
    events = [event.as_json() for event in entry.events if not event.drafting]
    if drafting := [event.as_json() for event in entry.events if event.drafting]:
        extras["drafting"] = drafting
    common: OutcomeJson = {
        "entry": entry.number,
        "events": events,
        "rolls": rolls,
        "names": dict(entry.names),
    }
    return cast(OutcomeJson, {**common, **extras})


def entry_json(view: View, entry: Entry) -> EntryJson:
    later = revised(view, entry.number)
    revising = entry.events_of(Revising)
    return {
        **outcome_json(entry),
        "time": entry.time,
        "day": entry.day,
        "session": entry.session,
        "clock": view.history.clock_after(entry.number),
        "game_time": view.game_time(entry.number),
        "command": entry.command,
        "dice": [
            {"sides": it.sides, "face": it.face, "purpose": it.purpose, "source": it.source, "who": it.who}
            for it in entry.dice
        ],
        "note": entry.note,
        "by": entry.by,
        "secret": view.is_secret(entry),
        "whisper": [view.name(who) for who in view.audience(entry).heroes],
        "struck": later["struck_by"] is not None,
        **later,
        "strikes": [n for event in revising if isinstance(event, EntriesStruck) for n in event.numbers],
        "restores": [n for event in revising if isinstance(event, EntriesRestored) for n in event.numbers],
        "corrects": sorted({n for it in revising if not isinstance(it, Amended) for n in it.numbers}),
        "text": plain_sentences(entry),
    }


def changes_json(view: View, changes: Iterable[Change]) -> list[ChangeJson]:
    return [
        {"name": view.name(change.who), "what": change.gauge, "before": change.before, "after": change.after}
        for change in changes
    ]


def reply(view: View, receipt: Receipt) -> Report[ReplyJson]:
    """The answer to a command. `view` is of the state just after it."""
    entry = view.shown(receipt.entry)
    changes = [change for change in receipt.changes if view.sees(change.who)]
    data: ReplyJson = {
        **outcome_json(entry),
        "changes": changes_json(view, changes),
        "dice_added": [die.face for die in made_up(entry.dice)],
    }
    if receipt.dry_run:
        quotes = [quote for quote in receipt.quotes if not (view.players and quote.get("secret"))]
        preview: DryRunJson = {**data, "entry": None, "dry_run": True, "quotes": quotes}
        return Report(preview, Lazy(_dry_run, view, entry, changes, quotes))
    return Report(data, Lazy(_reply, view, entry, changes))


def _reply(view: View, entry: Entry, changes: Sequence[Change]) -> Iterator[Line]:
    yield from told(view, entry, changes)
    yield from who_acts(view, entry)
    if (session := entry.command.get("for_session", entry.session)) != entry.session:
        yield Line(f"filed under session {session}", "dim", indented=True)
    for title in _fallen_due(view, entry):
        yield Line(f'"{title}" is now overdue.', "warn", indented=True)
    yield from (advice_line(advice, "warn", indented=True) for advice in reminders(view, entry))


def _fallen_due(view: View, entry: Entry) -> Iterator[str]:
    """The titles of the threads whose due time the entry has just passed."""
    now = view.state.clock
    then = now - sum(event.seconds for event in entry.events_of(TimePassed))
    return (it.title for it in view.state.threads.values() if it.due is not None and then <= it.due < now)


def _dry_run(
    view: View, entry: Entry, changes: Sequence[Change], quotes: list[dict[str, Any]]
) -> Iterator[Line]:
    yield Line(say(Shorthand("Dry run", "Preview"), ": nothing was stored and nothing was rolled."), "dim")
    lines = _lines(view, entry)
    # The quote for a roll begins with who would make it.
    nameless = _is_about_one(entry, lines) or (len(entry.names) == 1 and bool(quotes))
    lines += [Line(text) for quote in quotes for text in lines_of(quote["text"])]
    yield from (line._replace(indented=True) for line in [*lines, *_changed(view, entry, changes, nameless)])
