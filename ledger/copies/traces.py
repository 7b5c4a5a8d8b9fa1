"""Which facts each entry of one copy changed there, and from what."""

from collections import defaultdict
from collections.abc import Iterator
from types import MappingProxyType
from typing import Any, NamedTuple

from ledger.common.amending.shares import shares_in
from ledger.common.amending.strikes import standing
from ledger.common.characters import CharacterJoined
from ledger.common.sessions import SessionStarted
from ledger.copies.facts import (
    AMOUNT,
    AUDIENCE,
    TITLE,
    Subject,
    added,
    figures,
    in_order,
    read,
    states,
    subjects_in,
)
from ledger.copies.lineage import Branch
from ledger.entry import Entry
from ledger.log.fold import evolve
from ledger.log.history import History
from ledger.model.facts import Fact, Facts


class Write(NamedTuple):
    """One entry's change to one fact. `earlier` holds all the subject's facts before it. An amount starts from 0."""

    entry: Entry
    stated: bool
    before: Any = None
    after: Any = None
    earlier: Facts = MappingProxyType({})


class Trace:
    """The branch played through as it happened."""

    def __init__(self, branch: Branch, other: Branch) -> None:
        self.history = branch.history
        self.system = branch.history.system
        # By entry, struck or not, all that it changed.
        self.changes: dict[int, dict[Subject, dict[Fact, Write]]] = {}
        # By subject and fact, the changes that count today, in order.
        self.writes: dict[Subject, dict[Fact, list[Write]]] = defaultdict(lambda: defaultdict(list))
        # Likewise what moved a figure without changing its fact, as an award does a balance, or IQ does Will.
        self.moves: dict[Subject, dict[Fact, list[Write]]] = defaultdict(lambda: defaultdict(list))
        past = History(self.history.log, branch.start)
        for entry in branch.entries():
            past = self._follow(past, entry, branch, other)

    def _follow(self, past: History, entry: Entry, branch: Branch, other: Branch) -> History:
        causes, lasts = [entry], self.history.stands(entry.number)
        if entry.amends:
            # Taking back what the other copy never had changes nothing for it.
            verdicts = standing([entry])
            flipped = (number for number, stands in verdicts.items() if self.history.stands(number) == stands)
            causes = [cause for cause in self.history.log.numbered(sorted(flipped)) if other.holds(cause)]
            lasts = True
        earlier = {subject: read(past, subject) for cause in causes for subject in subjects_in(cause)}
        shown = {subject: figures(past, subject) for subject in earlier}
        if not entry.amends:
            evolve(self.system, past.state, entry)
        past = History(past.log, entry.number, None if entry.amends else past.state)
        stated = any(states(self.system, cause.verb) for cause in causes)
        changes = self.changes[entry.number] = {}
        for subject, facts in earlier.items():
            if subject.since != entry.number:
                changes[subject] = self._differences(entry, stated, subject, facts, read(past, subject))
                if lasts and branch.counts(entry):
                    for fact, write in changes[subject].items():
                        self.writes[subject][fact].append(write)
                    for fact, figure in figures(past, subject).items():
                        self._note_move(
                            entry, stated, subject, fact, figure - shown[subject].get(fact, figure)
                        )
        return past

    def _note_move(self, entry: Entry, stated: bool, subject: Subject, fact: Fact, change: int) -> None:
        if write := self.changes[entry.number][subject].get(fact):
            change -= (write.after or 0) - (write.before or 0)
        if change:
            self.moves[subject][fact].append(Write(entry, stated, 0, change))

    def _differences(
        self, entry: Entry, stated: bool, subject: Subject, earlier: Facts, later: Facts
    ) -> dict[Fact, Write]:
        writes = {
            fact: Write(entry, stated, earlier.get(fact), later.get(fact), earlier)
            for fact in {**earlier, **later}
            if earlier.get(fact) != later.get(fact)
        }
        amounts = {} if subject.entry else added(self.system, entry, subject.who)
        return writes | {fact: Write(entry, stated, 0, amount) for fact, amount in amounts.items()}

    def beginnings(self, entry: Entry) -> Iterator[tuple[Subject, dict[Fact, Write]]]:
        """The facts with which an entry, its shares, and the characters or the session that it begins started out."""
        own = Subject(entry.number)
        facts: dict[Subject, Facts] = {own: {AUDIENCE: in_order(entry.audience)}}
        then = History(self.history.log, entry.number)
        facts |= {Subject(entry.number, share.who): {AMOUNT: share.was} for share in shares_in(then, entry)}
        for joined in entry.events_of(CharacterJoined):
            facts[Subject(who=joined.who)] = read(then, Subject(who=joined.who))
        for started in entry.events_of(SessionStarted):
            facts[own] = {**facts[own], TITLE: started.title or None}
            heroes = (Subject(entry.number, who) for who in then.state.in_play() if who in then.state.careers)
            facts |= {hero: read(then, hero) for hero in heroes}
        for subject, first in facts.items():
            yield subject, self._differences(entry, True, subject, {}, first)
