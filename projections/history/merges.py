"""The answer to a merge."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Literal, TypedDict

from ledger.common.characters import SheetEdited
from ledger.copies.facts import told
from ledger.copies.merge import MergeQuestions, Unmerged
from ledger.copies.merging import Merge, MergeNote
from ledger.copies.questions import Question
from ledger.entry import Entry
from ledger.names import counted
from ledger.spans import ARROW, EntryLink, joined, say
from projections.document import Block, Line, Report, Table, section
from projections.wording.narration import ChangeJson, headline
from projections.wording.secrets import SECRET

IN_CONFLICT = "In conflict"


class RemarkJson(TypedDict):
    """`entry` is its number in the other copy, and `here` the number that it has, or would have, in this one."""

    entry: int
    here: int
    verb: str
    text: str
    reason: str


class OptionJson(TypedDict):
    key: str
    label: str


class QuestionJson(TypedDict):
    """`here` and `there` are the two copies' values in words. `answer` is an option's key, or null while it is open."""

    id: str
    about: str
    here: str
    there: str
    options: list[OptionJson]
    answer: str | None


class RestatedJson(TypedDict):
    what: str
    before: str
    after: str


class MergeJson(TypedDict):
    """`first` and `last` are the new entries. `seal` is this copy's, so a dry run leaves it as it was.

    `backup` is where this copy was kept as it stood before.
    """

    other: str
    outcome: Literal["nothing_new", "caught_up", "merged"]
    dry_run: bool
    shared: int
    first: int | None
    last: int | None
    added: int
    matched: int
    known: int
    questions: list[QuestionJson]
    conflicts: list[RemarkJson]
    warnings: list[RemarkJson]
    changes: list[ChangeJson]
    restated: list[RestatedJson]
    identical: bool
    seal: str
    backup: str | None


def merged(merge: Merge, backup: str | None = None, warning: str = "") -> Report[MergeJson]:
    """For the Judge alone: it quotes both copies, secrets included."""
    data = _as_json(merge, backup)
    warnings = [Line(warning, "warn")] if warning else []
    return Report(data, [*warnings, *_page(merge, data, refused=False)])


def unmerged(refusal: Unmerged) -> Report[MergeJson]:
    """A dry run that met conflicts or open questions. It lists them all, and fails."""
    data = _as_json(refusal.merge, None)
    blocks = list(_page(refusal.merge, data, refused=True))
    failure = refusal.cause if isinstance(refusal, MergeQuestions) else f"{refusal.heading}."
    return Report(data, blocks, failure, refusal.advice)


def _as_json(merge: Merge, backup: str | None) -> MergeJson:
    return {
        "other": merge.other,
        "outcome": merge.outcome,
        "dry_run": merge.dry_run,
        "shared": merge.shared,
        "first": merge.entries[0] if merge.entries else None,
        "last": merge.entries[-1] if merge.entries else None,
        "added": len(merge.added),
        "matched": len(merge.matched),
        "known": merge.known,
        "questions": [_question(question) for question in merge.questions],
        "conflicts": _remarks(merge.conflicts),
        "warnings": _remarks(merge.warnings),
        "changes": [
            {"name": name, "what": what, "before": before, "after": after}
            for name, (_, what, before, after) in merge.changes
        ],
        "restated": [
            {"what": what, "before": before, "after": after} for what, before, after in merge.restated
        ],
        "identical": merge.identical,
        "seal": merge.seal,
        "backup": backup,
    }


def _question(question: Question) -> QuestionJson:
    return {
        "id": question.id,
        "about": question.about,
        "here": question.here,
        "there": question.there,
        "options": [{"key": key, "label": label} for key, label in question.options],
        "answer": question.answer or None,
    }


def _remarks(remarks: Sequence[MergeNote]) -> list[RemarkJson]:
    return [
        {"entry": there.number, "here": number, "verb": there.verb, "text": headline(there), "reason": text}
        for there, number, text in remarks
    ]


def _page(merge: Merge, data: MergeJson, refused: bool) -> Iterator[Block]:
    """The same in every medium. What to do next is for each to say."""
    if merge.outcome == "nothing_new":
        same = "is the same as this copy" if merge.identical else "has nothing that this copy lacks"
        yield Line(f"{merge.other} {same}, so nothing was stored.")
        return
    yield from _summary(merge)
    for entry in merge.shown:
        if not entry.is_answer:
            yield Line(say(EntryLink(entry.number), " ", _told(merge, entry)), indented=True)
    if answers := sum(entry.is_answer for entry in merge.shown):
        yield Line(f"{counted(answers, 'answer')}, kept so that no copy asks again", "dim", indented=True)
    if more := len(merge.entries) - len(merge.shown):
        yield Line(f"and {more:,} more", "dim", indented=True)
    if merge.matched:
        both = counted(len(merge.matched), "entry", "entries")
        yield Line(f"Made in both copies, and counted once: {both}.")
    if rows := [[name, what, str(before), str(after)] for name, (_, what, before, after) in merge.changes]:
        yield Table(["Name", "On the sheet", "Before", "After"], rows, (2, 3))
    restated = (Line(say(what, ": ", before, ARROW, after)) for what, before, after in merge.restated)
    yield from section("Changed here", restated)
    skipped = IN_CONFLICT if refused else "To be skipped" if merge.dry_run else "Skipped"
    yield from section(skipped, _listed(data["conflicts"], "bad", merge.dry_run))
    yield from section("Worth a look", _listed(data["warnings"], "warn", merge.dry_run))


def _told(merge: Merge, entry: Entry) -> str:
    text = told(entry) if entry.events_of(SheetEdited) or entry.verb == "rules set" else headline(entry)
    if target := merge.targets.get(entry.number):
        text = say(text, ": ", headline(target))
    return say(text, SECRET if entry.secret else "")


def _summary(merge: Merge) -> Iterator[Line]:
    added = counted(len(merge.added), "entry", "entries")
    if merge.outcome == "caught_up":
        takes = "would take" if merge.dry_run else "took"
        yield Line(f"This copy {'is' if merge.dry_run else 'was'} only behind {merge.other}.")
        yield Line(f"It {takes} {added} unchanged, which gives both the same seal.", "good")
        return
    span = joined(" to ", map(EntryLink, dict.fromkeys((merge.entries[0], merge.entries[-1]))))
    what = f"{added} from {merge.other}" if merge.added else f"{merge.other}, which has no new play"
    merged = f"{'Would merge' if merge.dry_run else 'Merged'} {what}"
    yield Line(f"The two copies part after entry {merge.shared:,}.")
    yield Line(say(f"{merged} (", span, ")."), "good")


def _listed(remarks: list[RemarkJson], tone: str, dry_run: bool) -> Iterator[Block]:
    for (entry, here, text), about_it in groupby(remarks, itemgetter("entry", "here", "text")):
        now = "" if dry_run else say(", now ", EntryLink(here))
        yield Line(say(f"Its entry {entry}", now, ": ", text), tone)
        yield from (
            Line(line.strip(), indented=True) for remark in about_it for line in remark["reason"].splitlines()
        )
