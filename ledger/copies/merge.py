"""Joining two copies of one campaign that were played on apart."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager

from ledger.advice import advise, retry
from ledger.campaign import Campaign
from ledger.common.amending.strikes import amendments_in
from ledger.common.founding import beginning
from ledger.copies.lineage import branches, last_shared
from ledger.copies.merging import Merge, Merger
from ledger.copies.questions import Questions
from ledger.errors import Refusal, StoreError
from ledger.integrity.verify import verify
from ledger.log.entries import Log
from ledger.log.history import History
from ledger.model.changes import ChangeTracker
from ledger.names import counted
from ledger.spans import say
from ledger.store import Location, label, open_store

MOST_LISTED = 50
MOST_SHOWN = 20


class Unmerged(Refusal):
    """Nothing was stored. `merge` is what going on would give."""

    merge: Merge


class MergeQuestions(Unmerged):
    """Some questions have no answer. `merge.questions` has them all."""

    def __init__(self, merge: Merge) -> None:
        self.merge = merge
        lines = [
            say(
                *(f"{question.id}  ", question.about),
                *("\n    here: ", question.here, "\n    there: ", question.there),
                *(f"\n    {question.id}={key}: {label}" for key, label in question.options),
            )
            for question in merge.open_questions
        ]
        answers = {question.id: question.options[0].key for question in merge.open_questions}
        super().__init__(
            f"Merging {merge.other} needs {counted(len(lines), 'answer')}",
            advise("Nothing was stored. Choose an answer to each", retry(answers=answers)),
            particulars=lines,
        )


class MergeConflicts(Unmerged):
    """Some of the other copy's entries do not hold here."""

    def __init__(self, merge: Merge) -> None:
        self.merge = merge
        lines = [
            f"its entry {note.there.number} ({note.there.verb}): " + note.text.replace("\n", "\n    ")
            for note in merge.conflicts[:MOST_LISTED]
        ]
        if len(merge.conflicts) > MOST_LISTED:
            lines.append("and more, which a dry run lists")
        super().__init__(
            f"{counted(len(merge.conflicts), 'entry', 'entries')} of {merge.other} cannot be merged",
            "Nothing was stored. Mend the cause in either copy, and merge again.",
            advise(
                "Or merge the rest, and keep these as skipped",
                retry(skip_bad=True).labelled("Merge, and skip these"),
            ),
            particulars=lines,
        )


def merge(
    campaign: Campaign,
    other: Location,
    *,
    dry_run: bool = False,
    skip_bad: bool = False,
    answers: Mapping[str, str] = {},
    usual: Sequence[str] = (),
    name: str = "",
    before_storing: Callable[[], object] | None = None,
) -> Merge:
    """Append what the copy at `other` has and `campaign` lacks: all of it, or nothing. `other` is only read.

    `answers` has an option's key for each question's id, and `usual` the keys for any other that takes them.
    `name` is what messages call the other copy. `before_storing` is called only if something is about to be stored.
    """
    name = name or label(other)
    with _verified(other, name) as there, campaign.staged(dry_run) as draft:
        here = draft.history()
        shared = last_shared(here, there)
        if not shared:
            raise _another_campaign(here, there, name)
        result = Merge(name, shared, here.seal, dry_run)
        if shared < there.number:
            _append(draft, here, there, Questions(answers, usual), result)
        result.identical = draft.history().seal == there.seal
        if result.open_questions:
            raise MergeQuestions(result)
        if result.conflicts and not skip_bad:
            raise MergeConflicts(result)
        if dry_run:
            return result
        result.seal = draft.history().seal
        if result.entries and before_storing:
            before_storing()
    return result


def _append(draft: Campaign, here: History, there: History, questions: Questions, result: Merge) -> None:
    if result.shared == here.number:
        draft.store.append(there.log.store.rows(here.number, there.number))
        result.outcome, result.added = "caught_up", list(range(here.number + 1, there.number + 1))
    else:
        Merger(draft, *branches(here, there, result.shared), questions, result).run()
        if draft.store.last() > here.number:
            result.outcome = "merged"
    after = draft.history()
    result.entries = range(here.number + 1, after.number + 1)
    result.shown = list(draft.log.numbered(result.entries[: None if result.dry_run else MOST_SHOWN]))
    result.targets = {
        it.number: after.entry(event.first) for it in result.shown for event in amendments_in(it)[:1]
    }
    staying = [who for who in here.state.current() if who in after.state.roster]
    changes = ChangeTracker(draft.system, here.state, staying).changes(after.state)
    result.changes = [(after.state.name_of(change.who), change) for change in changes]


@contextmanager
def _verified(location: Location, name: str) -> Iterator[History]:
    """The other copy, as far as it was verified. Not even its caches are written."""
    with ExitStack() as stack:
        try:
            store = stack.enter_context(closing(open_store(location)))
            stack.enter_context(store.connected())
            verdict = verify(store)
        except StoreError as error:
            # Advice with commands would act on this copy.
            plain = (advice for advice in error.advice if not advice.suggestions)
            cause = error.calling_it(name)
            raise StoreError(
                cause, *plain, "Nothing was merged. Check that this is the other copy."
            ) from None
        if verdict.faults:
            raise StoreError(
                f"{name} is damaged. {verdict.faults[0]}",
                "Nothing was merged. Copy it again, or merge one of its backups.",
            )
        yield History(Log(store), verdict.entries)


def _another_campaign(here: History, there: History, name: str) -> Refusal:
    ours, theirs = beginning(here), beginning(there)
    cause = f'{name} is another campaign, "{theirs.name}", and not a copy of this one.'
    if (ours.parent or theirs.parent) and ours.name == theirs.name:
        cause += " A fork is a campaign of its own."
    elif ours.name == theirs.name:
        cause += " The two were begun separately."
    return Refusal(cause, "Only a copy of this file, or a backup of it, can be merged.", field="other")
