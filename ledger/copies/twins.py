"""What both copies may have recorded for themselves, such as the same award, the same hero or the same file."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import combinations
from typing import NamedTuple

from ledger.command import Command
from ledger.common.amending.shares import shares_in
from ledger.common.characters import CharacterJoined
from ledger.copies.facts import told
from ledger.copies.filing import Filing
from ledger.copies.likeness import (
    WHOLE,
    Share,
    exact_marks,
    have_like_reasons,
    shares,
    without_amounts,
    without_reasons,
)
from ledger.copies.lineage import Branch, identity
from ledger.copies.outcomes import amount_of, outcomes
from ledger.copies.questions import BOTH, ONCE, Option, Question, Questions, answers_in, digest
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.log.history import History
from ledger.names import created_in, key
from ledger.spans import Date, say

_ONCE_OR_TWICE = (Option(ONCE, "It happened once"), Option(BOTH, "It happened twice"))
_NAMESAKES = (
    "Both copies added a character of this name. Are they the same?",
    (Option(ONCE, "They are one character"), Option(BOTH, "They are two, and one gets a number")),
)


class Likeness(NamedTuple):
    """This copy's entry has what one of the other's does: for these characters, or the `WHOLE` of it."""

    twin: Entry
    parts: frozenset[str]


class Twins:
    """This copy's standing entries since the copies parted. Each is the twin of at most one of the other's."""

    def __init__(self, own: Branch, other: Branch, filing: Filing, questions: Questions) -> None:
        self.own, self.other, self.filing, self.questions = own, other, filing, questions
        self._id = filing.here.id
        self._marked: dict[Hashable, list[Entry]] = defaultdict(list)
        self._namesakes: dict[str, Entry] = {}
        self._used: dict[int, set[str]] = defaultdict(set)
        self._own_answers = {topic: (answer, note) for topic, answer, note in answers_in(own)}
        self._their_answers = {topic: (answer, note) for topic, answer, note in answers_in(other)}
        self._answers = {
            topic: answer for topic, (answer, _) in (self._own_answers | self._their_answers).items()
        }
        # The doubles that are counted afresh in this merge, by topic.
        self._reopened: set[str] = set()
        self._shares: dict[int, dict[str, Share]] = {}
        # An entry whose exact double is still to come is kept for that.
        self._coming = {
            share
            for old in other.history.entries(other.start)
            if other.counts(old) and not (old.amends or old.skipped or own.holds(old))
            for share in shares(old, filing.here.command(other.history.command_of(old)), self._id).values()
        }
        for entry in own.history.entries(own.start):
            if own.counts(entry) and not (entry.amends or entry.skipped or other.struck(entry)):
                command = own.history.command_of(entry)
                self._shares[entry.number] = shares(entry, command)
                given = self._shares[entry.number].values()
                near = [*map(without_reasons, given), without_amounts(given)] if given else []
                for mark in (*exact_marks(entry, command), *given, *near):
                    self._marked[mark].append(entry)
                if hero := sole_character(entry):
                    self._namesakes[key(own.history.state.name_of(hero.who))] = entry
        for twin, lines in own.matches.items():
            for line in lines:
                if number := other.numbers.get(identity(line)):
                    old = other.history.entry(number)
                    command = filing.here.command(other.history.command_of(old))
                    self._used[twin] |= set(shares(old, command, self._id)) or {WHOLE}

    def counted_once(self, past: History, old: Entry, command: Command) -> list[Likeness]:
        """What of an entry of the other copy's is here already. `command` has this copy's ids."""
        found = []
        for likeness in self._likenesses(old, command):
            self._used[likeness.twin.number] |= likeness.parts
            if self._is_once(past, old, command, likeness.twin):
                found.append(likeness)
        return found

    def contradicted(self, answer: Entry) -> tuple[str, Entry, Entry] | None:
        """If it is the other copy's last word on a double that is counted otherwise here: the topic and the two.

        They are as this copy has them, and the second is the one that a merge brought in.
        """
        for topic, (theirs, note) in self._their_answers.items():
            if note.number == answer.number and {theirs, self._own_answers.get(topic, [""])[0]} == {
                ONCE,
                BOTH,
            }:
                held = list(filter(self.own.counts, self.own.entries()))
                for twin, brought in combinations(held, 2):
                    if brought.merged_from and digest(identity(twin), identity(brought)) == topic:
                        return topic, twin, brought
        return None

    def reopens(self, topic: str, twin: Entry, old: Entry) -> bool:
        """Whether this copy is to count a double the other way. It asks, unless the other copy has asked again."""
        (ours, our_note), (answer, their_note) = self._own_answers[topic], self._their_answers[topic]
        if not self.other.holds(our_note):
            about = "The copies were given opposite answers about this. Did it happen once or twice?"
            asked = digest(identity(our_note), identity(their_note))[:6]
            answer = self.questions.ask(
                topic, Question(asked, about, _dated(twin), _dated(old), _ONCE_OR_TWICE)
            )
        self._answers[topic] = answer
        if answer != ours:
            self._reopened.add(topic)
            self._used.pop(twin.number, None)
        return answer != ours

    def namesake(self, old: Entry) -> Entry | None:
        """The entry with which this copy added a character of the name that the other's adds."""
        hero = sole_character(old)
        return self._namesakes.get(key(hero.name)) if hero else None

    def are_one(self, old: Entry, namesake: Entry) -> bool:
        if (known := self._known(old, namesake)) is not None:
            return known
        hero = old.events_of(CharacterJoined)[0]
        if key(self.other.history.state.name_of(hero.who)) != key(hero.name):
            return False
        return self._ask(old, namesake, *_NAMESAKES)

    def _likenesses(self, old: Entry, command: Command) -> Iterator[Likeness]:
        for mark in exact_marks(old, command, self._id):
            if twin := self._unused(old, mark, WHOLE):
                yield Likeness(twin, frozenset([WHOLE]))
                return
        given = shares(old, command, self._id)
        parts: dict[int, set[str]] = defaultdict(set)
        for who, share in given.items():
            twin = self._unused(old, share, who) or self._unused(
                old, without_reasons(share), who, partial(self._is_near, old, share)
            )
            # Two imported rows that differ in anything, such as their dates, are two.
            if twin and not (old.imported_row and twin.imported_row):
                parts[twin.number].add(who)
        for number, named in parts.items():
            yield Likeness(self.own.history.entry(number), frozenset(named))
        # Taken as one, the two are then asked about like any amount that can be corrected.
        if given and not parts and shares_in(self.other.history, old):
            is_near = partial(self._is_near, old, frozenset().union(*given.values()))
            twin = self._unused(old, without_amounts(given.values()), WHOLE, is_near)
            if twin and not (old.imported_row and twin.imported_row):
                yield Likeness(twin, frozenset([WHOLE]))

    def _is_near(self, old: Entry, share: Share, twin: Entry) -> bool:
        """What is only nearly the same is a likely double on one evening, and where no exact one is to come."""
        ours = self._shares[twin.number].values()
        return self._known(old, twin) or (
            self._is_same_evening(old, twin)
            and self._coming.isdisjoint(ours)
            and have_like_reasons(share, frozenset().union(*ours))
        )

    def _unused(
        self, old: Entry, mark: Hashable, part: str, fits: Callable[[Entry], bool] = bool
    ) -> Entry | None:
        """What the other copy had when it wrote `old`, or has counted beside it, is no twin of that."""
        free = [
            entry
            for entry in self._marked.get(mark, ())
            if self.other.numbers.get(identity(entry), old.number + 1) > old.number
            and self._known(old, entry) is not False
            and not ((used := self._used[entry.number]) and (part == WHOLE or used & {part, WHOLE}))
            and fits(entry)
        ]
        return next((entry for entry in free if self._known(old, entry)), free[0] if free else None)

    def _known(self, old: Entry, twin: Entry) -> bool | None:
        """Whether they are one, if a merge in either copy has settled it."""
        topic = digest(identity(old), identity(twin))
        if self.other.took_for(twin, old) and topic not in self._reopened:
            return True
        if answer := self._answers.get(topic):
            return answer == ONCE
        return False if self.other.holds(twin) else None

    def _is_once(self, past: History, old: Entry, command: Command, twin: Entry) -> bool:
        if self._known(old, twin):
            return True
        # A row that is imported twice counts once, and a name is taken once. Minions' names are used again.
        joins = any(not event.minion for event in old.events_of(CharacterJoined))
        if joins or (old.imported_row and twin.imported_row):
            return True
        if _is_refused(past, command, old) and self._is_done_once(old, command, twin):
            return True
        if self._is_same_evening(old, twin):
            same = self._shares[twin.number].items() & shares(old, command, self._id).items()
            what = "this" if same or not self._shares[twin.number] else "much the same"
            return self._ask(
                old, twin, f"Both copies have {what}. Did it happen once or twice?", _ONCE_OR_TWICE
            )
        # The first option is the one that is suggested.
        about = "Both copies have this, on different evenings. Did it happen once or twice?"
        return bool(shares(old, command)) and self._ask(old, twin, about, _ONCE_OR_TWICE[::-1])

    def _is_same_evening(self, old: Entry, twin: Entry) -> bool:
        if old.session is None or twin.session is None:
            return old.day == twin.day
        number = self.own.history.state.session_now(twin.session, twin.number)
        return self.filing.session(old.session, old) == self.filing.our_numbers.get(number)

    def _is_done_once(self, entry: Entry, command: Command, twin: Entry) -> bool:
        """Whether the twin is the same act, given that the rules refuse a second here.

        It is if it creates something, answers one earlier entry, settles the same roll, or sets what cannot be
        set twice. Two equal payments or blows may well be two.
        """
        if any(created_in(who) == entry.number for who in entry.names) or command.relies_on() is not None:
            return True
        if entry.dice or outcomes(entry) != outcomes(twin):
            return False
        if not outcomes(entry) and any(map(amount_of, entry.events)):
            return False
        # If it could have been repeated at once, something else is in its way now.
        return _is_refused(self.own.history.at(twin.number), command, entry)

    def _ask(self, old: Entry, twin: Entry, about: str, options: tuple[Option, ...]) -> bool:
        topic = digest(identity(old), identity(twin))
        question = Question(topic[:6], about, _dated(twin), _dated(old), options)
        return self.questions.ask(topic, question) == ONCE


def sole_character(entry: Entry) -> CharacterJoined | None:
    joined = entry.events_of(CharacterJoined)
    return joined[0] if len(joined) == 1 and not joined[0].minion else None


def _is_refused(past: History, command: Command, entry: Entry) -> bool:
    try:
        past.rehearse(command.resolved(past, entry.day), entry.note)
    except Refusal:
        return True
    return False


def _dated(entry: Entry) -> str:
    return say(told(entry), " (", Date(entry.day), f", by {entry.by})" if entry.by else ")")
