"""Taking entries back: `undo`, `redo` and `revert`."""

from typing import Annotated

from ledger.advice import TO_FILL, advise, suggest
from ledger.command import Command, Past
from ledger.common.strikes import Amended, EntriesStruck, amendments_in
from ledger.entry import REQUEST, Entry
from ledger.errors import Refusal
from ledger.grammar import EntryNumber, arg
from ledger.names import created_in

STEPS = ("undo", "redo")


class Amendment(Command):
    """A command that strikes or restores entries. Its events come from `plan`, which reads the log."""

    section = "Corrections"

    def plan(self, history: Past) -> list[Amended]:
        raise NotImplementedError


def _taking_back(entry: Entry, first: int) -> list[Amended]:
    """Striking a `revert` also takes back what it did."""
    return [
        EntriesStruck(first=first, last=entry.number),
        *(event.inverse() for event in amendments_in(entry)),
    ]


def _with_stranded_requests(history: Past, plan: list[Amended]) -> list[Amended]:
    """A waiting request is struck with the entry that added its hero, so that it never stands in the way."""
    struck = [event.numbers for event in plan if not event.stands]
    return plan + [
        EntriesStruck(first=number, last=number)
        for number, who in history.state.requests.items()
        if any(created_in(who) in it for it in struck) and not any(number in it for it in struck)
    ]


class Undo(Amendment):
    """Take back the last entry, or a whole import. Repeat it to step further back.

    It passes over requests that are waiting.
    """

    verb = "undo"
    example = "undo"

    def plan(self, history: Past) -> list[Amended]:
        for entry in history.entries(after=1, newest_first=True):
            if entry.verb not in STEPS and entry.number not in history.state.requests:
                plan = _taking_back(entry, max(2, entry.batch or entry.number))
                return _with_stranded_requests(history, plan)
        raise Refusal("There is nothing to undo: only the campaign's beginning stands.")


class Redo(Amendment):
    """Restore what the last undo took back."""

    verb = "redo"
    example = "redo"

    def plan(self, history: Past) -> list[Amended]:
        redone = 0
        for entry in history.entries(newest_first=True, struck=True):
            if entry.verb == REQUEST:
                continue
            if entry.verb not in STEPS:
                break
            redone += 1 if entry.verb == "redo" else -1
            if redone < 0:
                return _with_stranded_requests(history, [event.inverse() for event in amendments_in(entry)])
        raise Refusal("There is nothing to redo: it works only straight after an undo.")


class Revert(Amendment):
    """Strike an older entry, if everything since would have happened just the same."""

    verb = "revert"
    example = "revert 12"

    entry: Annotated[EntryNumber, arg("N")]

    def plan(self, history: Past) -> list[Amended]:
        entry = history.entry(self.entry)
        if entry.number == 1:
            raise Refusal(
                "Entry 1 begins the campaign and cannot be struck.",
                advise("Its rules can be changed", suggest("rules set", settings=TO_FILL)),
                field="entry",
            )
        if entry.verb in STEPS:
            raise Refusal(
                f"Entry {entry.number} is a step of undo or redo.",
                advise("Step back or forward again", suggest("undo"), suggest("redo")),
                field="entry",
            )
        if not history.stands(entry.number):
            raise Refusal(
                f"Entry {entry.number} is already struck.",
                advise("See what struck it", suggest("log", struck=True)),
                field="entry",
            )
        plan = _taking_back(entry, entry.number)
        if any(history.stands(event.first) == event.stands for event in plan):
            raise Refusal(
                f"What entry {entry.number} did has been changed again since.",
                "Revert that later entry.",
                field="entry",
            )
        plan = _with_stranded_requests(history, plan)
        verdicts = {number: event.stands for event in plan for number in event.numbers}
        if conflicts := history.conflicts(verdicts):
            reasons = "".join(f"\n  entry {number}: {reason}" for number, reason in conflicts)
            raise Refusal(
                f"Entry {entry.number} cannot be reverted, because later entries rest on it:{reasons}",
                "Revert those first.",
                advise(
                    "Or correct a wrong award or loss", suggest("correct", entry=entry.number, amount=TO_FILL)
                ),
                field="entry",
            )
        return plan
