"""Another copy's entry numbers and ids in this copy's terms. The commands' declarations say where they are."""

from functools import cache
from typing import Any

from ledger.command import Command, params, within
from ledger.common.amending.skips import CommandMatched
from ledger.entry import Entry
from ledger.grammar import COMMAND, NUMBERS_AN_ENTRY
from ledger.names import ID, created_in, key
from ledger.system import System

# Stands for an entry that this copy does not hold. No log reaches it.
MISSING = 10**12
# The parts of a sheet that are stored as they were typed, which may be only the start of a name.
_SHEET_PARTS = ("ability", "power", "stunt", "trait", "weapon")


class Renumbering:
    """Up to entry `shared`, the numbers are the same."""

    def __init__(self, system: System[Any], shared: int) -> None:
        self.system = system
        self.shared = shared
        self._kept_in: dict[int, int] = {}
        self._matches: dict[int, int] = {}

    def add(self, number: int, kept: Entry) -> None:
        """The other copy's entry `number` is `kept` here."""
        self._kept_in[number] = kept.number
        self._matches.pop(number, None)
        for event in kept.events_of(CommandMatched):
            self._matches[number] = event.entry

    def kept_in(self, number: int) -> int:
        """The entry that holds the other copy's, and is struck when that is."""
        return number if number <= self.shared else self._kept_in.get(number, MISSING)

    def number(self, number: int) -> int:
        """The entry that did here what the other copy's did there."""
        return self._matches.get(number) or self.kept_in(number)

    def id(self, who: str) -> str:
        _, dot, place = who.partition(".")
        return f"@{self.number(created_in(who))}{dot}{place}"

    def command(self, command: Command) -> Command:
        """Only what its user gave is kept, since `resolved` fills in the rest from this copy's log."""
        values: dict[str, Any] = {}
        for param in params(type(command)):
            value = getattr(command, param.name)
            if param.refers == COMMAND:
                value = self.command(self.system.command_from(value)).stored()
            elif param.name in entry_fields(type(command)):
                value = self._numbers(value)
            elif param.refers:
                value = self._ids(value)
            values[param.name] = value
        return type(command).model_construct(**values)

    def _numbers(self, value: Any) -> Any:
        return tuple(map(self.number, value)) if isinstance(value, tuple) else value and self.number(value)

    def _ids(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(self._ids, value))
        if not isinstance(value, str):
            return value
        return "=".join(self.id(side) if ID.fullmatch(side) else side for side in value.rsplit("=", 1))


def spelled_out(command: Command, entry: Entry) -> Command:
    """With the whole names that `entry` records, since the start of a name may mean something else here."""
    whole = {}
    for param in params(type(command)):
        typed = getattr(command, param.name)
        if param.refers in _SHEET_PARTS and typed and isinstance(typed, str):
            names = (getattr(event, param.name, None) for event in entry.events)
            name = next((name for name in names if isinstance(name, str) and key(typed) in key(name)), typed)
            if key(name) != key(typed):
                whole[param.name] = name
    return command.model_copy(update=whole)


@cache
def entry_fields(command: type[Command]) -> frozenset[str]:
    """The fields that are typed `EntryNumber`, alone or within another type."""
    return frozenset(
        name
        for name, field in command.model_fields.items()
        if NUMBERS_AN_ENTRY in (*field.metadata, *within(field.annotation))
    )
