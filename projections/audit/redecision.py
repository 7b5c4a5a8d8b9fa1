"""Folding the log afresh, and deciding each command again from its recorded dice."""

from collections.abc import Iterator
from itertools import zip_longest

from ledger.common.story import CheckPassed
from ledger.entry import Entry
from ledger.errors import Damaged, Refusal
from ledger.event import Event
from ledger.integrity.worker import reopened
from ledger.log.fold import APPLY_ERRORS, evolve
from ledger.log.history import History
from ledger.log.working_state import WorkingState
from ledger.model.sheets import mismatches
from ledger.spans import joined, say
from ledger.telling import plain_sentences
from projections.lens import Finding, sheet_json
from projections.view import View

MOST_FAULTS = 10


class Redecider:
    """Keeps a state of its own, and must be given every standing entry in order."""

    def __init__(self, view: View, upto: int) -> None:
        """The entries after `upto` are taken to be decided alike, which `decided_alike` must confirm."""
        self.upto = upto
        self.view = view
        self.working = WorkingState(view.system, view.system.state_type())
        self.faults: list[str] = []

    def redecide(self, entry: Entry, shown: Entry) -> Iterator[Finding]:
        """`shown` is the entry as the reader may see it."""
        if entry.number == 1:
            # The stored table of rules applies, even if its preset has changed since.
            evolve(self.view.system, self.working.state, entry)
            return
        if entry.skipped:
            return
        try:
            outcome: tuple[Event, ...] | Refusal = entry.events
            if entry.number <= self.upto:
                outcome = self.working.redecide(entry)
            else:
                self.working.follow(entry)
        except APPLY_ERRORS:
            raise Damaged(entry.number, "does not fit the entries before it") from None
        if outcome != entry.events and shown.events == entry.events:
            yield Finding("decided-differently", (entry.number,), shown.names, self._contrast(entry, outcome))
        for check in shown.events_of(CheckPassed):
            yield from self._check_again(entry.number, check)
        if len(self.faults) < MOST_FAULTS:
            seen = filter(self.view.sees, shown.names) if self.view.players else shown.names
            for fault in self.view.system.faults(self.working.state, seen):
                self.faults.append(f"After entry {entry.number}, {fault}.")

    def _contrast(self, entry: Entry, outcome: tuple[Event, ...] | Refusal) -> str:
        text = "Today's rules decide this differently. What was recorded stands."
        if self.view.players:
            return text  # The other outcome has not been through the redaction.
        if isinstance(outcome, Refusal):
            return f"{text}\nToday it is refused: {outcome.summary}"
        then, now = next(pair for pair in zip_longest(entry.events, outcome) if pair[0] != pair[1])
        return say(f"{text}\nRecorded: ", _told(entry, then), "\nToday: ", _told(entry, now))

    def _check_again(self, number: int, check: CheckPassed) -> Iterator[Finding]:
        view = self.view
        then = View(History(view.history.log, number, self.working.state), view.players, view.today)
        if not then.sees(check.who):
            return
        try:
            faults = mismatches(sheet_json(then, check.who), check.values)
        except Refusal as refusal:
            faults = [refusal.summary]
        if faults:
            text = f"{view.name(check.who)} agreed with the paper sheet here, and no longer does."
            yield Finding("broken-check", (number,), [check.who], joined("\n", [text, *faults]))


def decided_alike(location: str, seal: str, after: int) -> bool:
    """Whether today's rules make the stored events of every standing entry `after` one. A second process runs it."""
    with reopened(location, seal) as history:
        working = WorkingState(history.system, history.system.state_type())
        for entry in history.entries():
            if entry.number == 1:
                evolve(history.system, working.state, entry)
            elif entry.amends or entry.skipped:
                continue
            elif entry.number <= after:
                working.follow(entry)
            elif working.redecide(entry) != entry.events:
                return False
        return True


def _told(entry: Entry, event: Event | None) -> str:
    if event is None:
        return "nothing more"
    return joined("; ", plain_sentences(entry._replace(events=(event,)))) or str(event.as_json())
