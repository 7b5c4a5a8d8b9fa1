"""The three-way merge of facts: which of the other copy's changes are taken, and what is asked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ledger.audience import Audience
from ledger.common.characters import CharacterJoined
from ledger.copies.facts import Subject, in_order, in_words, named, read, told, value_of
from ledger.copies.lineage import ANSWER, Branch, identity
from ledger.copies.questions import BOTH, HERE, THERE, Option, Question, Questions, answers_in, digest
from ledger.copies.renumbering import MISSING, Renumbering
from ledger.copies.traces import Trace, Write
from ledger.entry import Entry
from ledger.log.history import History
from ledger.model.facts import Fact
from ledger.names import created_in
from ledger.spans import say

# A fact of a subject, which is in the other copy's numbers.
Topic = tuple[Subject, Fact]


class Outcome(NamedTuple):
    """The value that a fact is to end with. `entry` last changed it there. It is `secret` if any change was."""

    value: Any
    entry: Entry
    secret: bool


class Disputes:
    """A fact that only one copy changed needs nothing from it: deciding the other's entries again does the rest."""

    def __init__(self, own: Branch, other: Branch, here: Renumbering, questions: Questions) -> None:
        self.own, self.other, self.here, self.questions = own, other, here, questions
        self.ours, self.theirs = Trace(own, other), Trace(other, own)
        self.outcomes: dict[Topic, Outcome] = {}
        # The changes of the other copy that are not made here, each with the number of its entry.
        self.dropped: set[tuple[int, Topic]] = set()
        # The facts that the other copy changed and this one has too.
        self.incoming: list[Topic] = []
        self._waiting: dict[int, list[Subject]] = defaultdict(list)
        for subject in self.theirs.writes:
            self._waiting[subject.since].append(subject)
        self._answers = {branch: _by_topic(branch) for branch in (own, other)}

    def subject(self, there: Subject) -> Subject:
        """In this copy's numbers."""
        return Subject(self.here.number(there.entry), there.who and self.here.id(there.who))

    def value(self, there: Any) -> Any:
        """In this copy's ids."""
        return (
            in_order(there._replace(heroes=tuple(map(self.here.id, there.heroes))))
            if isinstance(there, Audience)
            else there
        )

    def weigh_known(self) -> None:
        """Weighs the subjects that this copy had before the merge."""
        for number in sorted(self._waiting):
            if self.here.number(number) != MISSING:
                self.weigh(number)

    def weigh(self, number: int) -> None:
        """Weighs the subjects that began with the other copy's entry, once that has its place here."""
        for subject in self._waiting.pop(number, ()):
            self._weigh(subject, {}, {})

    def weigh_as_one(self, old: Entry, twin: Entry) -> None:
        """The same for an entry that is taken for this copy's `twin`. They may have begun with other facts."""
        ours = dict(self.ours.beginnings(twin))
        theirs = self.theirs.changes[old.number] = dict(self.theirs.beginnings(old))
        for subject in dict.fromkeys([*theirs, *self._waiting.pop(old.number, ())]):
            if subject.since == old.number and self.subject(subject).since != MISSING:
                self._weigh(subject, ours.get(self.subject(subject), {}), theirs.get(subject, {}))

    def give_up(self, old: Entry) -> None:
        """An entry is skipped as a conflict, so what it changed keeps this copy's value."""
        for subject, writes in self.theirs.changes[old.number].items():
            for fact in writes:
                if outcome := self.outcomes.get((subject, fact)):
                    self.outcomes[subject, fact] = outcome._replace(value=self._values(subject, fact)[0])

    def changed(self, after: History) -> Iterator[tuple[str, str, str]]:
        """Each fact of this copy's that the merge has changed, in words, with its value before and after."""
        before = self.own.history
        for subject, fact in self.incoming:
            mine = self.subject(subject)
            now = read(after, mine)
            if now and (old := read(before, mine).get(fact)) != now.get(fact):
                words = in_words(before, mine, fact, old), in_words(after, mine, fact, now.get(fact))
                yield named(before, mine, fact), *words

    def _weigh(self, subject: Subject, our_first: dict[Fact, Write], their_first: dict[Fact, Write]) -> None:
        mine = self.subject(subject)
        for fact in dict.fromkeys([*their_first, *self.theirs.writes[subject]]):
            topics = {self._topic(subject, fact), self._topic(subject, fact.whole)}
            ours = self._writes(self.own, our_first.get(fact), self.ours.writes[mine][fact], topics)
            theirs = self._writes(
                self.other, their_first.get(fact), self.theirs.writes[subject][fact], topics
            )
            if theirs := [write for write in theirs if not self.own.holds(write.entry)]:
                if mine.since <= self.own.history.number:
                    self.incoming.append((subject, fact))
                if (subject, fact) not in self.outcomes:
                    # This copy's changes that the other had not seen when it made its own.
                    seen = theirs[0].entry.number
                    ours = [write for write in ours if self._place_there(write.entry) > seen]
                    self._settle((subject, fact), *self._after_agreeing((subject, fact), ours, theirs))

    def _writes(
        self, branch: Branch, first: Write | None, later: list[Write], topics: set[str]
    ) -> list[Write]:
        answers = (Write(entry, False) for topic in topics for entry in self._answers[branch].get(topic, ()))
        return sorted([*filter(None, [first]), *later, *answers], key=lambda write: write.entry.number)

    def _place_there(self, entry: Entry) -> int:
        """The number at which the other copy got one of this copy's entries, or had done the same itself."""
        same = (self.other.numbers.get(identity(line), MISSING) for line in self.own.matches[entry.number])
        return min([self.other.numbers.get(identity(entry), MISSING), *same])

    def _after_agreeing(
        self, topic: Topic, ours: list[Write], theirs: list[Write]
    ) -> tuple[list[Write], ...]:
        """Where both stated the same value, only what came after that can be in dispute."""
        our_statements, their_statements = (
            [write for write in side if write.stated] for side in (ours, theirs)
        )
        pairs = [
            (mine, other)
            for mine in our_statements
            for other in their_statements
            if self._is_one_act(mine.entry, other.entry)
        ]
        if our_statements and their_statements and topic[1] not in self.own.history.system.facts.amounts:
            pairs.append((our_statements[-1], their_statements[-1]))
        for mine, other in reversed(pairs):
            earlier = theirs[: theirs.index(other) + 1]
            if mine.after == self.value(other.after) and all(write.stated for write in earlier):
                self.dropped |= {(write.entry.number, topic) for write in earlier}
                return ours[ours.index(mine) + 1 :], theirs[len(earlier) :]
        return ours, theirs

    def _is_one_act(self, ours: Entry, theirs: Entry) -> bool:
        return self.here.number(theirs.number) == ours.number or self.other.took_for(ours, theirs)

    def _settle(self, topic: Topic, ours: list[Write], theirs: list[Write]) -> None:
        unseen = [write for write in ours if not self.other.holds(write.entry)]
        # The other copy has settled it if it has an answer, or has merged what was stated here.
        answered = any(map(_is_answer, theirs)) or any(write.stated and write not in unseen for write in ours)
        if not (theirs and (unseen or answered or ours or any(write.entry.amends for write in theirs))):
            return
        if not any(write.stated or _is_answer(write) for write in (*ours, *theirs)):
            return
        here, there = self._values(*topic)
        moved = _moved(unseen)
        if unseen and (_unanswered(theirs) or _unanswered(unseen) or (answered and moved is None)):
            if here != there:
                self._ask(topic, unseen, theirs)
                return
        elif unseen and not answered:
            return  # The answer is here, and the other copy has only played on.
        elif unseen:
            there += moved
        self._end_with(topic, there, ours, theirs)

    def _values(self, subject: Subject, fact: Fact) -> tuple[Any, Any]:
        here = value_of(self.own.history, self.subject(subject), fact)
        return here, self.value(value_of(self.other.history, subject, fact))

    def _end_with(self, topic: Topic, value: Any, ours: list[Write], theirs: list[Write]) -> None:
        secret = any(write.entry.audience.secret and not _is_answer(write) for write in (*ours, *theirs))
        self.outcomes[topic] = Outcome(value, theirs[-1].entry, secret)
        if value == self._values(*topic)[0]:
            writes = (*theirs, *self.theirs.writes[topic[0]][topic[1]])
            self.dropped |= {(write.entry.number, topic) for write in writes if write.stated}

    def _ask(self, topic: Topic, ours: list[Write], theirs: list[Write]) -> None:
        subject, fact = topic
        mine, own, other = self.subject(subject), self.own.history, self.other.history
        our_facts, their_facts = read(own, mine), read(other, subject)
        facts = [fact]
        if fact.name and (our_facts.get(fact.whole) is None) != (their_facts.get(fact.whole) is None):
            # One copy has no such item, so it stays or goes with all its parts.
            fact = fact.whole
            facts = [part for part in {**our_facts, **their_facts} if part.whole == fact]
        here, there = self._values(subject, fact)
        values = {HERE: here, THERE: there}
        options = [Option(HERE, "Keep this copy's"), Option(THERE, "Take the other copy's")]
        if (both := self._both(fact, here, there, ours, theirs)) not in (None, here, there):
            values[BOTH] = both
            words = "" if isinstance(both, Audience) else f", which gives {in_words(own, mine, fact, both)}"
            options.append(Option(BOTH, f"Make both changes{words}"))
        filed_under = self._topic(subject, fact)
        question = Question(
            digest(filed_under, identity(ours[-1].entry), identity(theirs[-1].entry))[:6],
            say("The two copies differ on ", named(own, mine, fact), ". Which is right?"),
            say(in_words(own, mine, fact, here), *_by_play(ours)),
            say(in_words(other, subject, fact, value_of(other, subject, fact)), *_by_play(theirs)),
            tuple(options),
        )
        answer = self.questions.ask(filed_under, question)
        for part in facts:
            value = values[answer] if part == fact else self._values(subject, part)[answer == THERE]
            self._end_with((subject, part), value, ours, theirs)

    def _both(self, fact: Fact, here: Any, there: Any, ours: list[Write], theirs: list[Write]) -> Any:
        """The value with both copies' changes, where they can be added up."""
        if isinstance(here, Audience):
            return in_order(here.widened(*there.heroes)) if here.heroes and there.heroes else None
        played = not all(write.stated for write in (*ours, *theirs))
        moved = _moved(theirs)
        if fact in self.own.history.system.facts.amounts:
            played = not theirs[0].entry.events_of(CharacterJoined)
        adds_up = type(here) is int and moved and played
        return here + moved if adds_up else None

    def _topic(self, subject: Subject, fact: Fact) -> str:
        number, who = subject
        roots = [self._root(number), who and self._root(created_in(who)) + who.partition(".")[2]]
        return digest(*roots, repr(fact.folded))

    def _root(self, number: int) -> str:
        """What both copies know an entry of the other's by, also where each has one of its own for it."""
        if not number:
            return ""
        same = [self.other.history.entry(number), *self.other.matches[number]]
        if (mine := self.here.number(number)) <= self.own.history.number:
            same += [self.own.history.entry(mine), *self.own.matches[mine]]
        return min(map(identity, same))


def _by_topic(branch: Branch) -> dict[str, list[Entry]]:
    entries = defaultdict(list)
    for topic, _, entry in answers_in(branch):
        entries[topic].append(entry)
    return entries


def _is_answer(write: Write) -> bool:
    return write.entry.merged_from.startswith(ANSWER)


def _unanswered(writes: Sequence[Write]) -> bool:
    """Whether anything was stated since the last answer."""
    return next((write.stated for write in reversed(writes) if write.stated or _is_answer(write)), False)


def _moved(writes: Sequence[Write]) -> int | None:
    """How far they moved a number, if that is what they all did."""
    if all(type(write.before) is type(write.after) is int for write in writes):
        return sum(write.after - write.before for write in writes)
    return None


def _by_play(writes: Sequence[Write]) -> Iterable[str]:
    """So that the Judge sees what was paid for."""
    played = [write.entry for write in writes if not (write.stated or _is_answer(write))]
    return (", after: ", told(played[-1])) if played else ()
