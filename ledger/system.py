"""What a game system gives the core, and how one is found."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ledger.command import Command
from ledger.entry import EventParsers
from ledger.errors import Refusal
from ledger.event import Event
from ledger.later import load
from ledger.model.decision import Decision, GameRules
from ledger.model.facts import SheetFacts
from ledger.model.state import S
from ledger.names import listed, nearest
from ledger.registry import Registry


class System(GameRules[S]):
    """A package under `ledger` whose `system.py` defines `SYSTEM` is a game system.

    It adds the registry of commands and events to `GameRules` and `GameModel`, which hold the other hooks.
    """

    # The files that `import` reads. Each is a `ledger.importers.Format`, which lies in a layer above this one.
    import_formats: Sequence[Any] = ()
    # What a merge compares two copies of a sheet by.
    facts: SheetFacts[Any] = SheetFacts()

    def __init__(self) -> None:
        packages = ("ledger", f"ledger.{self.name}")
        self.commands = Registry[Command]("commands", *packages)
        self.events = Registry[Event]("events", *packages)
        self.parser_of: EventParsers = cache(
            lambda kind: self.events[kind].__pydantic_validator__.validate_python
        )

    def decide(self, decision: Decision[S], command: Command) -> None:
        """Override it for rules that hold around every command."""
        command.decide(decision)

    def command_from(self, stored: Mapping[str, Any]) -> Command:
        """The inverse of `Command.stored`."""
        fields = dict(stored)
        if (verb := fields.pop("verb")) not in self.commands:
            raise Refusal(f'A {self.name} campaign has no command "{verb[:40]}".')
        return self.commands[verb].of(fields)

    def carry_out(self, decision: Decision[S], stored: Mapping[str, Any]) -> None:
        self.decide(decision, self.command_from(stored))

    def letting_stand(self, state: S, who: str) -> Command | None:
        """The command that makes, at no cost, the decision with which someone holds up play, if there is one."""
        return None

    def also_ended(self, events: Iterable[Event]) -> list[Command]:
        """Commands that end what these events of a session's end did, for a merge where it has ended already."""
        return []


@cache
def system_names() -> Sequence[str]:
    """The installed game systems, found without importing them."""
    return tuple(sorted(path.parent.name for path in Path(__file__).parent.glob("*/system.py")))


@cache
def load_system(name: str) -> System[Any]:
    # The name may come from a file, so it is checked before anything is imported.
    if name not in (known := system_names()):
        raise Refusal(
            f'There is no game system "{name}".{nearest(name, known)}',
            f"Choose {listed(known, 'or')}.",
            field="system",
        )
    system: System[Any] = load(f"ledger.{name}.system:SYSTEM")
    return system
