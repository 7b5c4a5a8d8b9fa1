"""What both copies may have recorded for themselves, such as the same award, the same hero or the same file."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from ledger.command import Command, params
from ledger.common.amending.shares import UNEARNED
from ledger.common.characters import CharacterJoined
from ledger.copies.facts import told
from ledger.copies.filing import Filing
from ledger.copies.lineage import ANSWER, Branch, identity
from ledger.copies.outcomes import amount_of, outcomes
from ledger.copies.questions import BOTH, ONCE, Option, Question, Questions, answers_in, digest
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.log.history import History
from ledger.model.accounts import LossAssessed, Transfer, account_name, owner
from ledger.names import created_in, key
from ledger.spans import Date, say

WHOLE = ""
_TWICE = (
    "Both copies have this. Did it happen once or twice?",
    (Option(ONCE, "It happened once"), Option(BOTH, "It happened twice")),
)
_NAMESAKES = (
    "Both copies added a character of this name. Are they the same?",
    (Option(ONCE, "They are one character"), Option(BOTH, "They are two, and one gets a number")),
)


def as_given(command: Command) -> str:
    """The fields that its user gave, in a form that can be compared."""
    stored = command.stored()
    given = {param.name: stored[param.name] for param in params(type(command)) if param.name in stored}
    return json.dumps([command.verb, given], sort_keys=True)


def shares(entry: Entry, command: Command, id_here: Callable[[str], str] = str) -> dict[str, Hashable]:
    """What an entry gives or takes, and why, however it was typed: for each character if it can be cut down to them."""
    found: dict[str, list[Hashable]] = defaultdict(list)
    assessed = {event.who: event.due for event in entry.events_of(LossAssessed)}
    for event in [] if entry.dice else entry.events_of(Transfer):
        if event.reason and event.cause not in (*UNEARNED, "repayment"):
            words = " ".join(re.findall(r"\w+", key(event.reason)))
            for account, amount in event.postings():
                if who := owner(account):
                    share = (
                        (-assessed[who], words) if who in assessed else (amount, words, account_name(account))
                    )
                    found[id_here(who)].append(share)
    each = {who: (who, frozenset(parts)) for who, parts in found.items()}
    named = getattr(command, "who", None)
    plain = all(isinstance(event, Transfer | LossAssessed) for event in entry.events)
    if len(each) < 2 or (
        plain and named and set(named) == set(each) and not getattr(command, "split", False)
    ):
        return dict(each)
    return {WHOLE: frozenset(each.values())}


def _exact_marks(entry: Entry, command: Command, id_here: Callable[[str], str] = str) -> list[Hashable]:
    marks: list[Hashable] = [(as_given(command), tuple(die.face for die in entry.dice))]
    if entry.imported_row and not entry.events_of(CharacterJoined):
        marks.append((entry.imported_row, entry.verb, frozenset(map(id_here, entry.names))))
    return marks


def alike(history: History, one: Entry, other: Entry) -> bool:
    """Whether two entries of one copy record the same."""
    commands = history.command_of(one), history.command_of(other)
    same_shares = (first := shares(one, commands[0])) and first == shares(other, commands[1])
    return bool(same_shares) or _exact_marks(one, commands[0])[0] == _exact_marks(other, commands[1])[0]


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
        self._own_answers = {topic: answer for topic, answer, _ in answers_in(own)}
        self._answers = self._own_answers | {topic: answer for topic, answer, _ in answers_in(other)}
        for entry in own.history.entries(own.start):
            if own.counts(entry) and not (entry.amends or entry.skipped or other.struck(entry)):
                command = own.history.command_of(entry)
                for mark in (*_exact_marks(entry, command), *shares(entry, command).values()):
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

    def contradicts(self, old: Entry) -> bool:
        """Whether it is the other copy's answer about a double that this copy has counted otherwise."""
        topic, _, rest = old.merged_from.removeprefix(ANSWER).partition(".")
        return {self._own_answers.get(topic), rest.partition(".")[0]} == {ONCE, BOTH}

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
        for mark in _exact_marks(old, command, self._id):
            if twin := self._unused(old, mark, WHOLE):
                yield Likeness(twin, frozenset([WHOLE]))
                return
        parts: dict[int, set[str]] = defaultdict(set)
        for who, mark in shares(old, command, self._id).items():
            # Two imported rows that differ in anything, such as their dates, are two.
            if (twin := self._unused(old, mark, who)) and not (old.imported_row and twin.imported_row):
                parts[twin.number].add(who)
        for number, named in parts.items():
            yield Likeness(self.own.history.entry(number), frozenset(named))

    def _unused(self, old: Entry, mark: Hashable, part: str) -> Entry | None:
        """What the other copy had when it wrote `old`, or has counted beside it, is no twin of that."""
        free = [
            entry
            for entry in self._marked.get(mark, ())
            if self.other.numbers.get(identity(entry), old.number + 1) > old.number
            and self._known(old, entry) is not False
            and not ((used := self._used[entry.number]) and (part == WHOLE or used & {part, WHOLE}))
        ]
        return next((entry for entry in free if self._known(old, entry)), free[0] if free else None)

    def _known(self, old: Entry, twin: Entry) -> bool | None:
        """Whether they are one, if a merge in either copy has settled it."""
        if self.other.took_for(twin, old):
            return True
        if answer := self._answers.get(digest(identity(old), identity(twin))):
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
        if not (shares(old, command) or self._is_same_evening(old, twin)):
            return False
        return self._ask(old, twin, *_TWICE)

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
