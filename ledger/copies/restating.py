"""Bringing the draft's facts to what the three-way merge has settled."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ledger.command import Command
from ledger.common.cast import StatsGiven
from ledger.common.characters import CharacterEdit, Return
from ledger.copies.disputes import Disputes
from ledger.copies.facts import Subject, read, statements, value_of
from ledger.copies.lineage import identity
from ledger.copies.questions import digest
from ledger.copies.traces import Write
from ledger.copies.writing import Writer
from ledger.entry import Entry
from ledger.errors import LedgerError, Malformed, Refusal
from ledger.model.facts import Fact, Facts
from ledger.release import RELEASE

NOTE = "To agree with the other copy, in a merge."


class Restater:
    def __init__(self, disputes: Disputes, writer: Writer) -> None:
        self.disputes = disputes
        self.writer = writer
        self._amounts = writer.past.system.facts.amounts

    def narrowed(self, old: Entry, command: Command) -> tuple[Entry, Command] | None:
        """A statement of the other copy's, with only what it changed there. None if nothing of that is left to do.

        It stays as it was typed if it finds here all that it found there.
        """
        past, changes = self.writer.past, self._changes(old)
        if isinstance(command, Return) and not any(changes.values()):
            return old, command  # It only ends an absence.
        if old.events_of(StatsGiven):
            if any(map(past.state.is_person, command.mentions())):
                return old, command
            old = old._replace(note=old.note or NOTE)  # Both copies gave them stats, so here it is an edit.
        wanted = {self.disputes.subject(subject): self._wanted(old, subject) for subject in changes}
        if not any(wanted.values()):
            return None if any(changes.values()) or self._meets_changes(changes) else (old, command)
        if all(self._is_as_there(old, subject, writes) for subject, writes in changes.items()):
            return old, command
        commands = [
            fields for subject, facts in wanted.items() for fields in statements(past, subject, facts)
        ]
        if [fields["verb"] for fields in commands] == ["hide", "reveal"]:
            # A whisper only adds listeners, so those that it is not to have here go first.
            self.writer.add(commands.pop(0), NOTE)
        if len(commands) != 1:
            return old, command  # Whatever is then amiss is put right by `finish`.
        if whisper := commands[0].get("whisper"):
            old = old._replace(whisper=whisper, secret=True)
        restated = self.writer.command(commands[0])
        edits_a_sheet = isinstance(restated, CharacterEdit) and restated.needs_a_reason(past.state)
        if edits_a_sheet and not old.note:
            old = old._replace(note=NOTE)  # It now states a figure that the rules gave there.
        # It is spelled as this release reads it.
        return old._replace(release=RELEASE), restated

    def stated_alike(self, old: Entry) -> int | None:
        """This copy's entry that stated the same, if all that the other's did holds here."""
        numbers = []
        for subject, writes in self._changes(old).items():
            for fact, write in writes.items():
                ours = self.disputes.ours.writes[self.disputes.subject(subject)][fact]
                if not (same := [mine for mine in ours if mine.after == self.disputes.value(write.after)]):
                    return None
                numbers.append(same[-1].entry.number)
        return max(numbers, default=None)

    def catch_up(self, old: Entry) -> Iterator[LedgerError]:
        """States what an entry that is taken for one of this copy's began with, as far as that is taken."""
        for subject in self.disputes.theirs.changes[old.number]:
            try:
                self._state(subject, self._wanted(old, subject), old.audience.secret)
            except (Refusal, Malformed) as refusal:
                yield refusal

    def prepare(self, old: Entry) -> None:
        """Play, such as a purchase, starts from the value that it started from there, and so costs the same."""
        for subject, writes in self.disputes.theirs.changes[old.number].items():
            for fact, write in writes.items():
                if outcome := self.disputes.outcomes.get((subject, fact)):
                    item = {part: value for part, value in write.earlier.items() if part.whole == fact.whole}
                    self._state(
                        subject, self._differing(subject, item | {fact: write.before}), outcome.secret
                    )

        # An edit that is taken back must not leave too little for the payment or the blow that it stood for.
        for subject in self.disputes.theirs.changes[old.number]:
            for fact in self._amounts:
                if outcome := self.disputes.outcomes.get((subject, fact)):
                    lacking = outcome.value - value_of(self.writer.past, self.disputes.subject(subject), fact)
                    if lacking > 0 and not self.disputes.theirs.writes[subject][fact]:
                        self._state(subject, {fact: lacking}, outcome.secret)

    def refund(self, seal: str) -> None:
        """Gives back the price of each purchase that an edit has replaced. That travels on, like the answer."""
        for branch, purchase in self.disputes.outbid:
            mine = branch is self.disputes.own
            number = purchase.number if mine else self.disputes.here.kept_in(purchase.number)
            with suppress(Refusal):  # Then nothing is paid for it here.
                self.writer.add(
                    {"verb": "correct", "entry": number, "amount": 0},
                    "In a merge, an edit was chosen over this purchase.",
                    identity=f"refund:{digest(identity(purchase), seal)}",
                )

    def finish(self) -> Iterator[tuple[Entry, LedgerError]]:
        """Gives each fact that was in dispute its outcome. What the rules refuse is given with the other's entry."""
        groups: dict[tuple[Subject, bool], dict[Fact, Any]] = defaultdict(dict)
        for (subject, fact), outcome in self.disputes.outcomes.items():
            groups[subject, outcome.secret][fact] = outcome.value
        for (subject, secret), values in groups.items():
            mine = self.disputes.subject(subject)
            for amount in values.keys() & self._amounts:
                values[amount] -= value_of(self.writer.past, mine, amount)
            try:
                self._state(subject, self._differing(subject, values), secret)
            except (Refusal, Malformed) as refusal:
                yield self.disputes.outcomes[subject, next(iter(values))].entry, refusal

    def _changes(self, old: Entry) -> dict[Subject, dict[Fact, Write]]:
        """What it states. The entries that a `hide` hides along with its own are found afresh."""
        changes = self.disputes.theirs.changes[old.number]
        if number := old.command.get("entry"):
            return {subject: writes for subject, writes in changes.items() if subject.entry == number}
        return changes

    def _meets_changes(self, changes: dict[Subject, dict[Fact, Write]]) -> bool:
        """Whether this copy has changed any of these subjects."""
        ours = self.disputes.ours.writes
        return any(any(ours[self.disputes.subject(subject)].values()) for subject in changes)

    def _is_as_there(self, old: Entry, subject: Subject, writes: dict[Fact, Write]) -> bool:
        if not writes:
            return not self._meets_changes({subject: writes})
        if writes.keys() & self._amounts or self._wanted(old, subject).keys() != writes.keys():
            return False
        earlier = next(iter(writes.values())).earlier
        here = read(self.writer.past, self.disputes.subject(subject))
        return here == {fact: self.disputes.value(value) for fact, value in earlier.items()}

    def _wanted(self, old: Entry, subject: Subject) -> Facts:
        writes = self.disputes.theirs.changes[old.number][subject]
        taken = (fact for fact in writes if (old.number, (subject, fact)) not in self.disputes.dropped)
        return self._differing(subject, {fact: self.disputes.value(writes[fact].after) for fact in taken})

    def _differing(self, subject: Subject, values: Facts) -> Facts:
        """Those that do not hold here. There are none for a subject that is not here."""
        now = values and read(self.writer.past, mine := self.disputes.subject(subject))
        if not (now or (values and mine.entry and mine.since <= self.writer.past.number)):
            return {}
        return {
            fact: value
            for fact, value in values.items()
            if value != (0 if fact in self._amounts else now.get(fact))
        }

    def _state(self, subject: Subject, wanted: Facts, secret: bool) -> None:
        for fields in (
            list(statements(self.writer.past, self.disputes.subject(subject), wanted)) if wanted else ()
        ):
            self.writer.add(fields, NOTE, secret)
