"""The story in brief: a few lines for each session."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from textwrap import shorten
from typing import Literal, NamedTuple, TypedDict

from ledger.common.career import unit_of
from ledger.common.characters import CharacterJoined, CharacterRenamed, CharacterRetired, CharacterReturned
from ledger.model.accounts import SECRET, Transfer, reason_for
from ledger.names import listed
from ledger.spans import say
from ledger.story.notes import NoteTaken
from ledger.story.threads import ThreadClosed
from projections.annual.choosing import adventures
from projections.annual.earnings import Read, is_hero
from projections.lens import Moment, lens_of
from projections.periods import Period
from projections.story.gains import moved_in
from projections.story.moments import STORY, moment_of
from projections.view import View

# The story has about this many lines, within a least and a most for each session.
LINES, FEWEST, MOST = 60, 3, 8
LONGEST_NOTE = 280
Kind = Literal["turn", "note", "fight", "thread", "award"]


class LineJson(TypedDict):
    """A `turn` is a death, a coming or a going."""

    entry: int
    kind: Kind
    text: str


class IssueJson(TypedDict):
    """`adventures` begin with it, and `more` lines were left out. What belongs to no session goes by its day."""

    session: int | None
    title: str
    date: str
    adventures: list[str]
    story: list[LineJson]
    more: int


class Award(NamedTuple):
    entry: int
    who: str
    reason: str
    amount: int


@dataclass
class Issue:
    """A session's entries, with those up to the next. Without a `session`, a day's."""

    session: int | None
    date: str
    entries: list[Read] = field(default_factory=list)
    fights: list[Moment] = field(default_factory=list)
    awards: list[Award] = field(default_factory=list)


def issues(period: Period, entries: Sequence[Read]) -> list[Issue]:
    """In the order of play."""
    timeline, view = period.view.timeline, period.view
    found = {(timeline.slots[it.number], ""): Issue(it.number, it.date) for it in period.sessions}
    first = next(iter(found), None)
    for entry in entries:
        slot, day, dated = timeline.when(entry.shown.number)
        place = (slot, "") if slot % 2 else (slot - 1, "")
        if (dated and day and not slot % 2) or not first:
            place = slot, day
        elif place not in found:
            place = first
        found.setdefault(place, Issue(None, day)).entries.append(entry)
    for issue in found.values():
        issue.fights += lens_of(view).fights(view, [entry.shown for entry in issue.entries])
        issue.awards += _awards(view, issue.entries)
    return [found[place] for place in sorted(found)]


def told(period: Period, every: Sequence[Issue], turns: Sequence[Moment]) -> Iterator[IssueJson]:
    """A turn of the story is never left out. `turns` are those that the game has found."""
    view, timeline = period.view, period.view.timeline
    room = max(FEWEST, min(MOST, LINES // max(1, len(every))))
    coming = [adventure for adventure in adventures(view) if period.holds(adventure.first)]
    for issue in every:
        numbers = {entry.shown.number for entry in issue.entries}
        lines = [_line("turn", turn) for turn in turns if turn.entry in numbers]
        lines += _lines(view, issue)
        kept = [line for line in lines if line["kind"] == "turn"]
        # One of each kind comes before a second of any.
        rest = [line for line in lines if line["kind"] != "turn"]
        kinds = [line["kind"] for line in rest]
        by_rank = sorted(range(len(rest)), key=lambda place: kinds[:place].count(kinds[place]))
        kept += (rest[place] for place in by_rank[: max(1, room - len(kept))])
        more = len(lines) - len(kept)
        kept.sort(key=lambda line: timeline.order(line["entry"]))
        slot = -1 if issue.session is None else timeline.slots[issue.session]
        # The first session also holds whatever led up to it.
        own = [award for award in issue.awards if timeline.when(award.entry).slot >= slot]
        if own and len(kept) < room:
            kept.append(_biggest(view, own))
        if issue.session is None and not kept:
            continue
        begun = [it for it in coming if timeline.when(it.first).slot <= slot]
        coming = coming[len(begun) :]
        yield {
            "session": issue.session,
            "title": "" if issue.session is None else view.session(issue.session).title,
            "date": issue.date,
            "adventures": [adventure.name for adventure in begun],
            "story": kept,
            "more": more,
        }


def _lines(view: View, issue: Issue) -> Iterator[LineJson]:
    for stored, entry in issue.entries:
        for event in entry.events:
            if isinstance(event, NoteTaken) and not stored.is_answer:
                yield {"entry": entry.number, "kind": "note", "text": _in_brief(event.text)}
            elif isinstance(event, ThreadClosed):
                yield _line("thread", moment_of(STORY, entry, event))
            elif isinstance(event, CharacterJoined | CharacterRenamed | CharacterRetired | CharacterReturned):
                # Setting a campaign up, or moving one in, is no part of its story.
                in_play = view.timeline.as_recorded(entry.number).slot > view.timeline.setup
                if in_play and is_hero(view, event.who) and not stored.imported_row:
                    yield _line("turn", moment_of(STORY, entry, event))
    yield from (_line("fight", fight) for fight in issue.fights)


def _in_brief(text: str) -> str:
    """Not every script has spaces at which to cut."""
    short = shorten(text, LONGEST_NOTE, placeholder="…")
    return short if len(short) > LONGEST_NOTE // 2 or len(text) <= LONGEST_NOTE else f"{text[:LONGEST_NOTE]}…"


def _line(kind: Kind, moment: Moment) -> LineJson:
    return {"entry": moment.entry, "kind": kind, "text": moment.text}


def _awards(view: View, entries: Sequence[Read]) -> Iterator[Award]:
    """Each hero's gains that have a reason, after any correction."""
    for _, entry in entries:
        amounts: dict[tuple[str, str], int] = {}
        gains = (it for it in entry.events_of(Transfer) if it.source.startswith("sources:"))
        for session in dict.fromkeys(gain.filed_under(entry.session) for gain in gains):
            for gain in moved_in(view, [entry], session)[0].transfers:
                is_gain = gain.source.startswith("sources:") and gain.cause not in (SECRET, "edit")
                if is_gain and gain.reason and gain.unit == unit_of(view.system):
                    share = gain.involves()[0], reason_for(gain.cause, gain.reason)
                    amounts[share] = amounts.get(share, 0) + gain.amount
        for (who, reason), amount in amounts.items():
            if amount > 0 and is_hero(view, who):
                yield Award(entry.number, who, reason, amount)


def _biggest(view: View, awards: Sequence[Award]) -> LineJson:
    entry, _, reason, amount = max(awards, key=lambda award: award.amount)
    alike = (award.who for award in awards if (award.reason, award.amount) == (reason, amount))
    names = list(map(view.name, dict.fromkeys(alike)))
    each = " each" if len(names) > 1 else ""
    text = say(f"{amount:,} {unit_of(view.system)}{each} to {listed(names)}: ", reason)
    return {"entry": entry, "kind": "award", "text": text}
