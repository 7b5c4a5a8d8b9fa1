"""Deciding another copy's entries again, one by one, at the end of a draft of this one."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Literal, NamedTuple

from ledger import progress
from ledger.campaign import Campaign
from ledger.command import Command
from ledger.common.amending.amendments import Revert
from ledger.common.amending.skips import CommandMatched, CommandSkipped
from ledger.common.amending.strikes import standing
from ledger.common.characters import CharacterJoined, CharacterRetired, Retire, Return
from ledger.common.remarks import heard_in
from ledger.common.sessions import SessionEnded, StartSession
from ledger.copies.amending import Amendments
from ledger.copies.disputes import Disputes
from ledger.copies.facts import Subject, states
from ledger.copies.filing import Filing, attendances
from ledger.copies.likeness import WHOLE, as_given, shares
from ledger.copies.lineage import Branch, identity
from ledger.copies.outcomes import other_effect
from ledger.copies.questions import Question, Questions
from ledger.copies.renumbering import MISSING, Renumbering, entry_fields, spelled_out
from ledger.copies.restating import NOTE, Restater
from ledger.copies.twins import Twins, sole_character
from ledger.copies.writing import Writer
from ledger.entry import Entry
from ledger.errors import Malformed, Refusal
from ledger.grammar import LONGEST_NAME, LONGEST_TEXT
from ledger.integrity.redecision import as_ticked
from ledger.log.history import History
from ledger.model.changes import Change
from ledger.names import key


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
    # The new entries, or once they are stored the first few. A dry run's cannot be read from the log.
    shown: Sequence[Entry] = ()
    # For each of those that strikes or restores, by its number, the first entry that it does that to.
    targets: Mapping[int, Entry] = field(default_factory=dict)
    # How many of the other's later entries an earlier merge has brought in, or came from this copy.
    known: int = 0
    questions: list[Question] = field(default_factory=list)
    conflicts: list[MergeNote] = field(default_factory=list)
    warnings: list[MergeNote] = field(default_factory=list)
    # Each with the name that its character has afterwards.
    changes: Sequence[tuple[str, Change]] = ()
    # The settings, names and other facts that change, in words, each with its value before and after.
    restated: Sequence[tuple[str, str, str]] = ()
    # Whether the copies end with the same seal.
    identical: bool = False

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions if not question.answer]


class Merger:
    """Each new entry of the other copy becomes one entry here: carried out, matched or skipped."""

    def __init__(
        self, draft: Campaign, own: Branch, other: Branch, questions: Questions, result: Merge
    ) -> None:
        self.own, self.other, self.result = own, other, result
        self.system = draft.system
        self.here = Renumbering(self.system, own.start)
        self.new: list[Entry] = []
        for old in other.entries():
            if number := own.numbers.get(identity(old)):
                self.here.add(old.number, own.history.entry(number))
                result.known += other.counts(old)
            elif other.counts(old):
                self.new.append(old)
        self.questions = questions
        self.filing = Filing(own, other, self.here)
        self.writer = Writer(draft, self.filing, self.here)
        self.twins = Twins(own, other, self.filing, self.questions)
        self.amendments = Amendments(own, other, self.here)
        self.disputes = Disputes(own, other, self.here, self.questions)
        self.restater = Restater(self.disputes, self.writer)

    @property
    def past(self) -> History:
        return self.writer.past

    def run(self) -> None:
        if not self.new:
            return
        self.disputes.weigh_known()
        for number, place in self.filing.swaps():
            self.writer.add({"verb": "session edit", "number": number, "swap": place})
        for done, old in enumerate(self.new, 1):
            self._bring(old)
            progress.report("Merging", done, len(self.new))
        self._end_late_session()
        self._mend_attendance()
        for old, refusal in self.restater.finish():
            self.result.conflicts.append(MergeNote(old, self.here.kept_in(old.number), refusal.summary))
        self.restater.refund(self.result.seal)
        self.disputes.tell_results(self.past)
        for answer, text in self.questions.notes(self.result.seal):
            self.writer.add({"verb": "note", "text": text[:LONGEST_TEXT]}, secret=True, identity=answer)
        self.result.questions = self.questions.asked
        self.result.restated = list(self.disputes.changed(self.past))

    def _bring(self, old: Entry) -> None:
        heard = heard_in(self.past.state, old._replace(whisper=tuple(map(self.here.id, old.whisper))))
        new = self._amendment(heard) if old.amends and not old.skipped else self._entry(heard)
        self.here.add(old.number, new)
        self.disputes.weigh(old.number)
        if old.is_answer and (double := self.twins.contradicted(old)):
            self._count_again(old, new, *double)

    def _count_again(self, answer: Entry, kept: Entry, topic: str, twin: Entry, brought: Entry) -> None:
        """The copies counted a double in opposite ways. If this one gives way, it merges that entry afresh."""
        there = self.other.history
        old = there.entry(self.other.numbers[identity(brought)])
        if old.skipped or sole_character(old):
            self._warn(answer, kept, "This copy was given the opposite answer, and keeps it.")
            return
        stand = (
            there.stands(old.number) and self.past.stands(twin.number) and self.past.stands(brought.number)
        )
        if stand and self.twins.reopens(topic, twin, old):
            try:
                self.writer.add({"verb": "revert", "entry": brought.number}, NOTE)
            except Refusal as refusal:
                self.result.conflicts.append(MergeNote(answer, kept.number, refusal.summary))
            else:
                self._bring(old._replace(key=""))

    def _entry(self, old: Entry) -> Entry:
        command = self.filing.command(self.past, old, self.here.command(old.parsed_command(self.system)))
        command = as_ticked(command, old, self.other.history, self.past.state)
        if old.skipped:
            return self._as_skipped_there(old, command)
        holder = self.past.keyed(old.key)
        if holder and self._repeats(command, holder):
            return self._matched(old, command, holder.number)
        # A key names one entry, and a repeat under that key must find the command as it was typed.
        kept = old._replace(key="") if holder else old
        stands = self.other.history.stands(old.number)
        try:
            self._check_applies(old, command)
            new = self._decided(kept, command if kept.key else spelled_out(command, old), stands)
        except (Refusal, Malformed) as refusal:
            self.disputes.give_up(old)
            # Coming back to an evening that is over here counts only for its attendance.
            late = isinstance(command, Return) and not any(self.disputes.theirs.changes[old.number].values())
            return self._skipped(old, command, refusal.summary, matters=stands and not late)
        if holder and self.own.counts(holder):
            self._warn(
                old, new, f'Its key "{old.key}" belongs to entry {holder.number} here, so it has none.'
            )
        return new

    def _decided(self, old: Entry, command: Command, stands: bool) -> Entry:
        if states(self.system, old.verb):
            return self._statement(old, command)
        if isinstance(command, StartSession):
            return self._start(old, command)
        if same := self.filing.same.get(old.number):
            return self._matched(old, command, same.start.number)
        if old.events_of(SessionEnded):
            return self._end(old, command, stands)
        if stands and (bought := self.disputes.bought_here(old)):
            return self._matched(old, command, bought.number)
        found = self.twins.counted_once(self.past, old, command) if stands else []
        parts = {part for likeness in found for part in likeness.parts}
        if found and (WHOLE in parts or parts >= shares(old, command, self.here.id).keys()):
            return self._taken_for(old, command, found[0].twin)
        if found:
            rest = tuple(who for who in vars(command)["who"] if who not in parts)
            return self._carried_out(old, command.model_copy(update={"who": rest}))
        if namesake := self.twins.namesake(old):
            if stands and self.twins.are_one(old, namesake):
                return self._taken_for(old, command, namesake)
            command = self._named_apart(old, command, namesake)
        self.restater.prepare(old)
        new = self._carried_out(old, command)
        if stands:
            self._warn(old, new, other_effect(old, new))
        return new

    def _statement(self, old: Entry, command: Command) -> Entry:
        if narrowed := self.restater.narrowed(old, command):
            return self._carried_out(*narrowed)
        if number := self.restater.stated_alike(old):
            return self._matched(old, command, number)
        return self._skipped(old, command, "This copy's value stands.", matters=False)

    def _taken_for(self, old: Entry, command: Command, twin: Entry) -> Entry:
        """The two are one, so whatever only the other's began with is added to this copy's."""
        new = self._matched(old, command, twin.number)
        self.here.add(old.number, new)
        self.disputes.weigh_as_one(old, twin)
        for refusal in self.restater.catch_up(old):
            self.result.conflicts.append(MergeNote(old, new.number, refusal.summary))
        return new

    def _named_apart(self, old: Entry, command: Command, namesake: Entry) -> Command:
        """Two characters have one name. The same one of them gets a number, whichever copy merges."""
        state, there = self.past.state, self.other.history.state
        theirs, mine = (entry.events_of(CharacterJoined)[0] for entry in (old, namesake))
        if state.ids.get(key(theirs.name)) != mine.who:
            return command
        if key(name := there.name_of(theirs.who)) == key(theirs.name):
            names = (f"{name[: LONGEST_NAME - 8]} {number}" for number in count(2))
            numbered = next(name for name in names if key(name) not in state.ids)
            if number := self.other.numbers.get(identity(namesake)):
                numbered = there.name_of(f"@{number}") if f"@{number}" in there.roster else numbered
            elif (old.time, identity(old)) > (namesake.time, identity(namesake)):
                return command.model_copy(update={"name": numbered})
            rename = {"verb": "character rename", "old": mine.who, "new": numbered}
            self.writer.add(rename, secret=self.past.audience(namesake).secret or mine.npc)
        return command.model_copy(update={"name": name})

    def _start(self, old: Entry, command: StartSession) -> Entry:
        if same := self.filing.same.get(old.number):
            return self._taken_for(old, command, same.start)
        self._end_late_session()
        if self.past.state.open_session is not None and not command.late:
            self.writer.add({"verb": "session end"}, "A later evening was played in the other copy.")
        return self._carried_out(old, command)

    def _end_late_session(self) -> None:
        """An earlier evening that the other copy left open must not stay open in place of a later one."""
        if self.past.state.interrupted:
            self.writer.add({"verb": "session end"}, "A later evening was played in this copy.")

    def _end(self, old: Entry, command: Command, stands: bool) -> Entry:
        past, number = self.past, self.filing.session(old.events_of(SessionEnded)[0].number, old)
        if past.state.open_session == number:
            return self._carried_out(old, command)
        if not past.state.has_played(number):
            raise Refusal(f"Session {number} was not begun here.")
        last = past.session_span(number)[1]
        if stands:
            self._close_down(old)
        return self._matched(old, command, last)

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

    def _mend_attendance(self) -> None:
        """Whoever was at an evening there was at it here. At one that only the other copy had, nobody else was."""
        past, there, numbers = self.past, self.other.history, self.filing.their_numbers
        played = {
            there.state.session_now(old.session, old.number) for old in self.new if old.session is not None
        }
        brought_in = {old.number for old in self.new}
        played |= {session.number for session in there.sessions if session.first in brought_in}
        starts = {
            evening.number: self.here.number(start)
            for start, evening in self.filing.theirs.items()
            if evening.number in played & numbers.keys() and past.state.has_played(numbers[evening.number])
        }
        attended = attendances(past, (numbers[number] for number in starts))
        # Where the Judge has said who was there, that stands.
        ruled = {self.disputes.subject(subject) for subject, _ in self.disputes.outcomes}
        ruled |= {subject for subject, writes in self.disputes.ours.writes.items() if any(writes.values())}
        for session, heroes in attendances(there, starts).items():
            number, start = numbers[session], starts[session]
            ours = set(attended[number])
            theirs = {who for who in map(self.here.id, heroes) if who in past.state.roster}
            present = sorted(who for who in theirs - ours if Subject(start, who) not in ruled)
            brought = start >= self.filing.batch and past.state.open_session != number
            absent = sorted(ours - theirs) if brought else []
            if present or absent:
                self.writer.add(
                    {"verb": "session edit", "number": number, "present": present, "absent": absent}
                )

    def _amendment(self, old: Entry) -> Entry:
        """An undo, a redo or a revert becomes a revert of just the entries that it struck or restored there."""
        past, kept, overruled = self.past, self.amendments.targets(old), self.amendments.overruled(old)
        changes = {
            number: stands
            for number, stands in kept.items()
            if past.stands(number) != stands and number not in overruled
        }
        lasting = [self.other.history.stands(number) == stands for number, stands in standing([old]).items()]
        doubles = {
            number: double.number
            for number, stands in changes.items()
            if not stands and all(lasting) and (double := self.amendments.double_of(past, past.entry(number)))
        }
        if not (changes := {number: changes[number] for number in changes if number not in doubles}):
            number = max(doubles.values() or kept, default=past.number)
            new = self._matched(old, Revert(entry=number), past.struck_by(number) or number)
        else:
            command = Revert.exactly(changes)
            try:
                for number, stands in changes.items():
                    if stands and number < self.filing.batch and past.entry(number).events_of(CommandSkipped):
                        raise Refusal(f"It restores entry {number}, which was skipped here.")
                new = self._carried_out(old, command)
            except Refusal as refusal:
                self.disputes.give_up(old)
                return self._skipped(old, command, refusal.summary, matters=any(lasting))
        for number, struck in doubles.items():
            self._warn(
                old, new, f"Entry {number} stays, because this copy has struck its double, entry {struck}."
            )
        return new

    def _repeats(self, command: Command, holder: Entry) -> bool:
        return self.own.counts(holder) and as_given(self.past.command_of(holder)) == as_given(command)

    def _check_applies(self, old: Entry, command: Command) -> None:
        if any(getattr(command, name) == MISSING for name in entry_fields(type(command))):
            raise Refusal("It is about a merge that the other copy made and then undid.")
        names = {self.here.id(who): name for who, name in old.names.items()}
        for who in command.mentions():
            if who in names and who not in self.past.state.roster:
                raise Refusal(f"The entry that added {names[who]} there is skipped or struck here.")

    def _carried_out(self, old: Entry, command: Command) -> Entry:
        new = self.writer.carry_out(old, command)
        self.result.added.append(new.number)
        return new

    def _matched(self, old: Entry, command: Command, number: int) -> Entry:
        past = self.past
        # The line would tell players what kind of entry that is.
        if (audience := past.audience(past.entry(number))).secret:
            old = old._replace(secret=True, whisper=audience.within(old.audience).heroes)
        new = self.writer.keep(old, command, CommandMatched(verb=old.verb, entry=number))
        self.result.matched.append(new.number)
        return new

    def _skipped(self, old: Entry, command: Command, cause: str, matters: bool) -> Entry:
        """It is no conflict if the other copy has taken it back anyway."""
        reason = " ".join(map(_as_sentence, cause.splitlines()))
        new = self.writer.keep(old, command, CommandSkipped(verb=old.verb, reason=reason))
        if matters:
            self.result.conflicts.append(MergeNote(old, new.number, cause))
        return new

    def _as_skipped_there(self, old: Entry, command: Command) -> Entry:
        event = old.events[0]
        if isinstance(event, CommandMatched):
            event = event.model_copy(update={"entry": self.here.number(event.entry)})
        new = self.writer.keep(old, command, event)
        if isinstance(event, CommandSkipped) and self.other.history.stands(old.number):
            self._warn(old, new, "It was skipped there, so it is skipped here too.")
        return new

    def _warn(self, old: Entry, new: Entry, text: str) -> None:
        if text:
            self.result.warnings.append(MergeNote(old, new.number, text))


def _as_sentence(line: str) -> str:
    return line.strip() if line.endswith((".", ":")) else f"{line.strip()}."
