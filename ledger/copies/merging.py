"""Deciding another copy's entries again, one by one, at the end of a draft of this one."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ledger import progress
from ledger.campaign import Campaign
from ledger.command import Command
from ledger.common.amending.amendments import Revert
from ledger.common.amending.skips import CommandMatched, CommandSkipped
from ledger.common.amending.strikes import standing
from ledger.common.characters import CharacterRetired, Retire
from ledger.common.remarks import Remarks, heard_in, remarks_of
from ledger.common.sessions import SessionBound, SessionEnded, SessionStarted
from ledger.copies.filing import Filing, same_bound
from ledger.copies.lineage import Branch, identity, merged_origin
from ledger.copies.outcomes import check_same_rolls, other_effect
from ledger.copies.questions import Question
from ledger.copies.renumbering import MISSING, Renumbering, entry_fields, spelled_out
from ledger.copies.twins import Twins, as_given, is_never_repeated
from ledger.entry import Entry
from ledger.errors import Malformed, Refusal
from ledger.event import Event
from ledger.integrity.redecision import not_carried_out
from ledger.log.head import Head
from ledger.log.history import History
from ledger.log.transaction import Transaction
from ledger.model.changes import Change
from ledger.model.dice import RecordedDice


class MergeNote(NamedTuple):
    """Something to tell the Judge about the other copy's entry `there`, which is entry `number` here."""

    there: Entry
    number: int
    text: str


@dataclass
class Merge:
    """What a merge did, or in a dry run would do. The numbers in `added` and `matched` are this copy's."""

    other: str
    # The last entry that the copies have in common.
    shared: int
    seal: str
    dry_run: bool
    outcome: Literal["nothing_new", "caught_up", "merged"] = "nothing_new"
    entries: range = range(0)
    added: list[int] = field(default_factory=list)
    matched: list[int] = field(default_factory=list)
    # The first few of those added, by which to recognise the play. A dry run's cannot be read from the log.
    sample: Sequence[Entry] = ()
    # For each of those that strikes or restores, by its number, the first entry that it does that to.
    targets: Mapping[int, Entry] = field(default_factory=dict)
    # How many of the other's later entries an earlier merge has brought in, or came from this copy.
    known: int = 0
    questions: list[Question] = field(default_factory=list)
    conflicts: list[MergeNote] = field(default_factory=list)
    warnings: list[MergeNote] = field(default_factory=list)
    # Each with the name that its character has afterwards.
    changes: Sequence[tuple[str, Change]] = ()
    # Whether the copies end with the same seal.
    identical: bool = False


class Merger:
    """Each new entry of the other copy becomes one entry here: carried out, matched or skipped."""

    def __init__(self, draft: Campaign, own: Branch, other: Branch, result: Merge) -> None:
        self.own, self.other, self.result = own, other, result
        self.system = draft.system
        self.head = Head(draft.log)
        self.filing = Filing(own.history.number + 1)
        self.here = Renumbering(self.system, own.start)
        self.twins = Twins(own, other)
        # This copy's numbers, by identity.
        self._held = {identity(entry): entry.number for entry in own.entries() if own.counts(entry)}
        # For each of the other's entries, the last entry there that struck or restored it and is here already.
        self._last_known_amendment = {
            target: entry.number
            for entry in other.entries()
            if entry.amends and other.counts(entry) and identity(entry) in self._held
            for target in standing([entry])
        }

    def run(self) -> None:
        for old in self.other.entries():
            if number := self._held.get(identity(old)):
                self.here.add(old.number, self.own.history.entry(number))
                self.result.known += self.other.counts(old)
            elif self.other.counts(old):
                heard = heard_in(self.past.state, old._replace(whisper=tuple(map(self.here.id, old.whisper))))
                new = self._amendment(heard) if old.amends and not old.skipped else self._entry(heard)
                self.here.add(old.number, new)
            progress.report(
                "Merging", old.number - self.other.start, self.other.history.number - self.other.start
            )

    @property
    def past(self) -> History:
        self.head.catch_up()
        return History(self.head.log, self.head.number, self.head.working.state)

    def _entry(self, old: Entry) -> Entry:
        command = self.here.command(old.parsed_command(self.system))
        if old.skipped:
            return self._as_skipped_there(old, command)
        if bound := next(iter(old.events_of(SessionBound)), None):
            if number := same_bound(self.past, bound):
                return self._matched_bound(old, command, bound, number)
            if isinstance(bound, SessionStarted) and bound.number != self.past.state.next_session:
                command = command.model_copy(update={"number": bound.number})
        holder = next(self.past.entries(tag=f"key:{old.key}", struck=True), None) if old.key else None
        if holder and self._repeats(command, holder):
            return self._matched(old, command, holder.number)
        stands = self.other.history.stands(old.number)
        twin = self.twins.find(old, command) if stands else None
        if twin and is_never_repeated(old):
            self.twins.use_up(old, command)
            return self._matched(old, command, twin.number)
        try:
            self._check_applies(old, command, bound)
            # A key names one entry, and a repeat under that key must find the command as it was typed.
            kept = old._replace(key="") if holder else old
            new = self._carried_out(kept, command if kept.key else spelled_out(command, old))
        except (Refusal, Malformed) as refusal:
            if twin and self.twins.is_done_once(old, command, twin):
                self.twins.use_up(old, command)
                return self._matched(old, command, twin.number)
            return self._skipped(old, command, refusal.summary, matters=stands)
        if stands:
            self._warn(old, new, other_effect(old, new))
        if twin and old.session == twin.session:
            self.twins.use_up(old, command)
            self._warn(old, new, f"Entry {twin.number} here is the same, so it may have been recorded twice.")
        if holder and self.own.counts(holder):
            self._warn(
                old, new, f'Its key "{old.key}" belongs to entry {holder.number} here, so it has none.'
            )
        return new

    def _amendment(self, old: Entry) -> Entry:
        """An undo, a redo or a revert becomes a revert of just the entries that it struck or restored there."""
        past, verdicts = self.past, standing([old])
        kept = {self.here.kept_in(number): stands for number, stands in verdicts.items()}
        kept.pop(MISSING, None)
        # Where the other copy has since followed this one, doing it again would leave the two at odds.
        overruled = {
            self.here.kept_in(it) for it in verdicts if self._last_known_amendment.get(it, 0) > old.number
        }
        changes = {
            it: stands for it, stands in kept.items() if past.stands(it) != stands and it not in overruled
        }
        if not changes:
            number = max(kept, default=past.number)
            return self._matched(old, Revert(entry=number), past.struck_by(number) or number)
        command = Revert.exactly(changes)
        try:
            for number, stands in changes.items():
                if stands and number < self.filing.batch and past.entry(number).events_of(CommandSkipped):
                    raise Refusal(f"It restores entry {number}, which was skipped here.")
            return self._carried_out(old, command)
        except Refusal as refusal:
            lasts = any(self.other.history.stands(target) == stands for target, stands in verdicts.items())
            return self._skipped(old, command, refusal.summary, matters=lasts)

    def _repeats(self, command: Command, holder: Entry) -> bool:
        return self.own.counts(holder) and as_given(self.past.command_of(holder)) == as_given(command)

    def _matched_bound(self, old: Entry, command: Command, bound: SessionBound, number: int) -> Entry:
        stands = self.other.history.stands(old.number)
        if stands and isinstance(bound, SessionEnded):
            self._close_down(old)
        new = self._matched(old, command, number)
        if stands and isinstance(bound, SessionStarted) and bound.date != new.day:
            self._warn(old, new, f"It is taken for this copy's session {bound.number}, of {new.day}.")
        return new

    def _close_down(self, end: Entry) -> None:
        """What the end of the session also ended there, such as a fight and its minions, came here after ours."""
        state = self.past.state
        commands = self.system.also_ended(end.events) if state.open_session is None else []
        retired = (self.here.id(event.who) for event in end.events_of(CharacterRetired))
        if minions := tuple(who for who in retired if who in state.current()):
            commands.append(Retire(who=minions))
        for command in commands:
            with suppress(Refusal):  # Then there is nothing left to end.
                self._carried_out(end._replace(key="", events=()), command)

    def _check_applies(self, old: Entry, command: Command, bound: SessionBound | None) -> None:
        state = self.past.state
        if isinstance(bound, SessionEnded) and state.open_session != bound.number:
            raise Refusal(f"Session {bound.number} was not begun here.")
        if any(getattr(command, name) == MISSING for name in entry_fields(type(command))):
            raise Refusal("It is about a merge that the other copy made and then undid.")
        names = {self.here.id(who): name for who, name in old.names.items()}
        for who in command.mentions():
            if who in names and who not in state.roster:
                raise Refusal(f"The entry that added {names[who]} there is skipped or struck here.")

    def _carried_out(self, old: Entry, command: Command) -> Entry:
        remarks = Remarks.of(remarks_of(self.filing.filed(self.past, old)))
        with Transaction(self.head) as transaction:
            receipt = transaction.decide(command, RecordedDice(old.dice), remarks)
            new = receipt.entry._replace(time=old.time).sealed()
            check_same_rolls(old, new, self.here.id)
            transaction.commit(receipt._replace(entry=new))
        self.result.added.append(new.number)
        return new

    def _matched(self, old: Entry, command: Command, number: int) -> Entry:
        past = self.past
        # The line would tell players what kind of entry that is.
        if (audience := past.audience(past.entry(number))).secret:
            old = old._replace(secret=True, whisper=audience.within(old.audience).heroes)
        new = self._kept(old, command, CommandMatched(verb=old.verb, entry=number))
        self.result.matched.append(new.number)
        return new

    def _skipped(self, old: Entry, command: Command, cause: str, matters: bool) -> Entry:
        """It is no conflict if the other copy has taken it back anyway."""
        reason = " ".join(map(_as_sentence, cause.splitlines()))
        new = self._kept(old, command, CommandSkipped(verb=old.verb, reason=reason))
        if matters:
            self.result.conflicts.append(MergeNote(old, new.number, cause))
        return new

    def _as_skipped_there(self, old: Entry, command: Command) -> Entry:
        event = old.events[0]
        if isinstance(event, CommandMatched):
            event = event.model_copy(update={"entry": self.here.number(event.entry)})
        new = self._kept(old, command, event)
        if isinstance(event, CommandSkipped) and self.other.history.stands(old.number):
            self._warn(old, new, "It was skipped there, so it is skipped here too.")
        return new

    def _kept(self, old: Entry, command: Command, event: Event) -> Entry:
        # With no events of its own it begins no session, and a later import or repeat must not take it for done.
        bare = old._replace(command=command.stored(), events=(), key="")
        filed = self.filing.filed(self.past, bare)._replace(origin=merged_origin(old).partition(" ")[0])
        new = not_carried_out(filed, command, self.past, event)
        self.head.log.append(new)
        return new

    def _warn(self, old: Entry, new: Entry, text: str) -> None:
        if text:
            self.result.warnings.append(MergeNote(old, new.number, text))


def _as_sentence(line: str) -> str:
    return line.strip() if line.endswith((".", ":")) else f"{line.strip()}."
