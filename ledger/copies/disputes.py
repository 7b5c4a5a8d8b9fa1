"""The three-way merge of facts: which of the other copy's changes are taken, and what is asked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from ledger.audience import Audience
from ledger.common.characters import CharacterJoined
from ledger.copies.facts import AMOUNT, Subject, figures, in_order, in_words, named, read, told, value_of
from ledger.copies.lineage import Branch, identity
from ledger.copies.overlaps import change_by, overlaps
from ledger.copies.questions import BOTH, HERE, ONCE, THERE, Option, Question, Questions, answers_in, digest
from ledger.copies.renumbering import MISSING, Renumbering
from ledger.copies.traces import Trace, Write
from ledger.entry import Entry
from ledger.log.history import History
from ledger.model.accounts import Transfer
from ledger.model.facts import Fact
from ledger.names import created_in
from ledger.spans import say

# A fact of a subject, which is in the other copy's numbers.
Topic = tuple[Subject, Fact]
_LABELS = {
    HERE: "Keep this copy's",
    THERE: "Take the other copy's",
    ONCE: "Count it once",
    BOTH: "Make both changes",
}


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
        # The purchases of each copy that the Judge has set aside for an edit in the other.
        self.outbid: list[tuple[Branch, Entry]] = []
        # By the id of each question about a figure, its fact and the value that each answer gives that.
        self._offers: dict[str, tuple[Topic, dict[str, int]]] = {}
        for subject in {**self.theirs.writes, **self.theirs.moves}:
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
        # A share that the twin lacks is in another entry here.
        theirs = self.theirs.changes[old.number] = {
            subject: writes
            for subject, writes in self.theirs.beginnings(old)
            if AMOUNT not in writes or self.subject(subject) in ours
        }
        for subject in dict.fromkeys([*theirs, *self._waiting.pop(old.number, ())]):
            if subject.since == old.number and self.subject(subject).since != MISSING:
                self._weigh(subject, ours.get(self.subject(subject), {}), theirs.get(subject, {}))

    def give_up(self, old: Entry) -> None:
        """An entry is skipped as a conflict, so what it changed keeps this copy's value."""
        for subject, writes in self.theirs.changes[old.number].items():
            for fact in writes:
                if outcome := self.outcomes.get((subject, fact)):
                    self.outcomes[subject, fact] = outcome._replace(value=self._values(subject, fact)[0])

    def bought_here(self, old: Entry) -> Entry | None:
        """This copy's purchase that raised a trait at least as far as the other's does.

        There is none if it is the very same step at another price, which is for the Judge to settle.
        """
        for subject, writes in self.theirs.changes[old.number].items() if self._is_purchase(old) else ():
            for fact, step in writes.items():
                for mine in self.ours.writes[self.subject(subject)][fact]:
                    apart = self._is_purchase(mine.entry) and self._place_there(mine.entry) > old.number
                    if apart and _moved([mine, step]) and mine.before < step.after <= mine.after:
                        repriced = mine.before == step.before and mine.after == step.after
                        return None if repriced and _price(old) != _price(mine.entry) else mine.entry
        return None

    def tell_results(self, after: History) -> None:
        """Adds what each answer about a figure gives, which is known only once all play is merged."""
        for asked, ((subject, fact), values) in self._offers.items():
            if fact in figures(after, mine := self.subject(subject)):
                words = {key: in_words(after, mine, fact, value) for key, value in values.items()}
                self.questions.relabel(asked, {key: f", which gives {text}" for key, text in words.items()})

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
        shown = figures(self.other.history, subject).keys() & figures(self.own.history, mine).keys()
        for fact in dict.fromkeys([*their_first, *self.theirs.writes[subject], *sorted(shown, key=str)]):
            topics = {self._topic(subject, fact), self._topic(subject, fact.whole)}
            ours = self._writes(self.own, our_first.get(fact), self.ours.writes[mine][fact], topics)
            theirs = self._writes(
                self.other, their_first.get(fact), self.theirs.writes[subject][fact], topics
            )
            theirs = [write for write in theirs if not self.own.holds(write.entry)]
            if theirs and mine.since <= self.own.history.number:
                self.incoming.append((subject, fact))
            if (subject, fact) in self.outcomes:
                continue
            if theirs:
                # This copy's changes that the other had not seen when it made its own.
                ours = [write for write in ours if self._place_there(write.entry) > theirs[0].entry.number]
            ours, theirs = self._after_agreeing((subject, fact), ours, theirs)
            if not (fact in shown and self._asks_about_overlap((subject, fact), ours, theirs)):
                self._settle((subject, fact), ours, theirs)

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

    def _asks_about_overlap(self, topic: Topic, ours: list[Write], theirs: list[Write]) -> bool:
        """Where only one copy stated a figure, and that may be just what moved it in the other."""
        subject, fact = topic
        mine, own, other = self.subject(subject), self.own.history, self.other.history
        ours = [write for write in ours if not self.other.holds(write.entry)]
        if (ours and theirs) or any(map(_is_answer, theirs)):
            return False
        our_moves = [move for move in self.ours.moves[mine][fact] if not self.other.holds(move.entry)]
        their_moves = [move for move in self.theirs.moves[subject][fact] if not self.own.holds(move.entry)]
        beside, moves = (our_moves, their_moves) if ours else (their_moves, our_moves)
        # An edit that both made, as of the attribute under this figure, counts once anyway.
        edited = [move.after for move in beside if move.stated]
        moves = [move for move in moves if not (move.stated and move.after in edited)]
        unanswered = takewhile(lambda write: not _is_answer(write), reversed(ours or theirs))
        stated = [write for write in unanswered if write.stated and _moved([write])][::-1]
        same_figure = figures(own, mine)[fact] == figures(other, subject)[fact]
        if not (twice := overlaps(stated, moves, same_figure) if stated else []):
            return False
        keys = [ONCE] if len(twice) == 1 else [HERE, THERE] if ours else [THERE, HERE]
        both = self._values(*topic)[not ours]
        values = {key: both - amount for key, amount in zip(keys, twice, strict=True)} | {BOTH: both}
        ours, theirs = (stated, moves) if ours else (moves, stated)
        there = "it moved in the other. Is that the same change?"
        if ONCE not in values:
            there = "the other has its history. Which is right?"
        about = say(
            "One copy set ", named(own, mine, fact), f" by hand ({change_by(stated):+,}), and {there}"
        )
        self._end_with(topic, values[self._answer(topic, about, values, ours, theirs)], ours, theirs)
        return True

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
        if (both := self._both(fact, here, there, ours, theirs)) not in (None, here, there):
            values[BOTH] = both
        about = say("The two copies differ on ", named(own, mine, fact), ". Which is right?")
        answer = self._answer((subject, fact), about, values, ours, theirs)
        branch, losing, winning = (self.other, theirs, ours) if answer == HERE else (self.own, ours, theirs)
        if answer != BOTH and not (fact.part or any(self._is_purchase(write.entry) for write in winning)):
            self.outbid += [(branch, write.entry) for write in losing if self._is_purchase(write.entry)]
        for part in facts:
            value = values[answer] if part == fact else self._values(subject, part)[answer == THERE]
            self._end_with((subject, part), value, ours, theirs)

    def _answer(
        self, topic: Topic, about: str, values: dict[str, Any], ours: list[Write], theirs: list[Write]
    ) -> str:
        """`values` has the value that each answer gives the fact."""
        subject, fact = topic
        mine, own, other = self.subject(subject), self.own.history, self.other.history
        filed_under = self._topic(subject, fact)
        asked = digest(filed_under, identity(ours[-1].entry), identity(theirs[-1].entry))[:6]
        labels = {key: label for key, label in _LABELS.items() if key in values}
        if fact in figures(own, mine):
            self._offers[asked] = topic, values
        elif BOTH in values and not isinstance(values[BOTH], Audience):
            labels[BOTH] += f", which gives {in_words(own, mine, fact, values[BOTH])}"
        question = Question(
            asked,
            about,
            say(in_words(own, mine, fact, value_of(own, mine, fact)), *_by_play(ours)),
            say(in_words(other, subject, fact, value_of(other, subject, fact)), *_by_play(theirs)),
            tuple(map(Option._make, labels.items())),
        )
        return self.questions.ask(filed_under, question)

    def _is_purchase(self, entry: Entry) -> bool:
        return entry.verb in self.own.history.system.facts.purchases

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
    return write.entry.is_answer


def _price(purchase: Entry) -> int:
    return sum(transfer.amount for transfer in purchase.events_of(Transfer))


def _unanswered(writes: Sequence[Write]) -> bool:
    """Whether anything was stated since the last answer."""
    return next((write.stated for write in reversed(writes) if write.stated or _is_answer(write)), False)


def _moved(writes: Sequence[Write]) -> int | None:
    """How far they moved a number, if that is what they all did."""
    if all(type(write.before) is type(write.after) is int for write in writes):
        return change_by(writes)
    return None


def _by_play(writes: Sequence[Write]) -> Iterable[str]:
    """So that the Judge sees what was paid for."""
    played = [write.entry for write in writes if not (write.stated or _is_answer(write))]
    return (", after: ", told(played[-1])) if played else ()
