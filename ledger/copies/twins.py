"""Finding what both copies did for themselves, such as adding the same hero or importing the same file."""

import json
from collections import defaultdict, deque
from collections.abc import Hashable

from ledger.command import Command, params
from ledger.common.characters import CharacterJoined, CharacterRenamed
from ledger.copies.lineage import Branch, identity
from ledger.copies.outcomes import amount_of, outcomes
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.names import created_in


def as_given(command: Command) -> str:
    """The fields that its user gave, in a form that can be compared."""
    stored = command.stored()
    given = {param.name: stored[param.name] for param in params(type(command)) if param.name in stored}
    return json.dumps([command.verb, given], sort_keys=True)


def _likeness(entry: Entry, command: Command) -> Hashable:
    if entry.imported_row:
        return entry.imported_row, entry.verb
    return as_given(command), tuple(die.face for die in entry.dice)


class Twins:
    """This copy's standing entries that the other lacks. Each is the twin of at most one of the other's."""

    def __init__(self, own: Branch, other: Branch) -> None:
        self._history = history = own.history
        self._numbers: dict[Hashable, deque[int]] = defaultdict(deque)
        held_there = {identity(it) for it in other.entries() if other.counts(it) and not it.skipped}
        for entry in history.entries(own.start):
            if not (entry.amends or entry.skipped or identity(entry) in held_there):
                self._numbers[_likeness(entry, history.command_of(entry))].append(entry.number)

    def find(self, entry: Entry, command: Command) -> Entry | None:
        """An entry with the same command and dice, or from the same imported row. `command` has this copy's ids."""
        numbers = self._numbers.get(_likeness(entry, command))
        return self._history.entry(numbers[0]) if numbers else None

    def use_up(self, entry: Entry, command: Command) -> None:
        self._numbers[_likeness(entry, command)].popleft()

    def is_done_once(self, entry: Entry, command: Command, twin: Entry) -> bool:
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
        after = self._history.at(twin.number)
        try:
            after.rehearse(command.resolved(after, entry.day), entry.note)
        except Refusal:
            return True
        return False  # It could be repeated, so something else is in its way now.


def is_never_repeated(entry: Entry) -> bool:
    """Whether a twin is surely the same act, even if the rules would allow both. Minions' names are used again."""
    joined = [event for event in entry.events_of(CharacterJoined) if not event.minion]
    return bool(entry.imported_row or joined or entry.events_of(CharacterRenamed))
