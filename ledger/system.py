"""What a game system gives the core, and how one is found."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, Generic, TypeVar

from ledger.command import Command
from ledger.errors import Refusal
from ledger.event import Event
from ledger.model.decision import Decision, S
from ledger.model.settings import Rules, Settings
from ledger.model.state import CHARACTER
from ledger.names import listed, nearest

T = TypeVar("T")


class System(Generic[S]):
    """A package under `ledger` whose `system.py` defines `SYSTEM` is a game system."""

    name: ClassVar[str]
    preset: ClassVar[str]
    settings: ClassVar[Settings]
    state_type: type[S]
    # The sorts of named things.
    sorts: ClassVar[tuple[str, ...]] = (CHARACTER,)
    # The unit of each owned account, the account that awards go to, and those that may fall below zero.
    accounts: ClassVar[Mapping[str, str]]
    earnings: ClassVar[str]
    overdrafts: ClassVar[tuple[str, ...]] = ()

    def __init__(self, *modules: ModuleType) -> None:
        """Registers the commands and events that the modules define. A verb may replace a common one."""
        from ledger.common import MODULES

        self.commands = {it.verb: it for it in _defined(Command, "verb", (*MODULES, *modules))}
        self.events: dict[str, type[Event]] = {}
        for event in _defined(Event, "kind", (*MODULES, *modules)):
            if self.events.setdefault(event.kind, event) is not event:
                raise TypeError(f"two events are called {event.kind}")

    def decide(self, decision: Decision[S], command: Command) -> None:
        """Override it for rules that hold around every command."""
        command.decide(decision)

    def begin(self, decision: Decision[S]) -> None:
        """Emit whatever a new campaign starts with."""

    def retire(self, decision: Decision[S], who: str) -> None:
        """Emit whatever leaving play brings with it."""

    def check_rules(self, state: S, rules: Rules) -> None:
        """Refuse a table whose values do not fit each other, or the campaign as it stands."""

    def is_dead(self, state: S, who: str) -> bool:
        return False

    def is_disbanded(self, state: S, who: str) -> bool:
        """Whether a shared holder, such as a pool, has ended and can hold nothing more."""
        return False

    def gauges(self, state: S, who: str) -> Mapping[str, int | str]:
        """The few values whose changes a reply shows. The sheet of `who` may not be written yet."""
        return {account: state.balance(who, account) for account in self.accounts}

    def sheet(self, state: S, who: str, name_of: Callable[[str], str]) -> Mapping[str, Any]:
        """The JSON of `show`, which `check` compares with paper: game state only, no times or entry numbers.

        Other things are named through `name_of`, so that a players' view can say "someone".
        """
        raise NotImplementedError

    def suggest(self, state: S, refers: str, who: str | None) -> Iterable[str]:
        """Completions for a field that refers to something of this system's, such as a trait of `who`."""
        return ()

    def faults(self, state: S, involved: Iterable[str]) -> Iterator[str]:
        """Broken invariants."""
        for who in involved:
            if who not in state.roster:
                yield "it involves someone who is not in the campaign"
                continue
            for account in self.accounts:
                if state.books.get(f"{who}:{account}", 0) < 0 and account not in self.overdrafts:
                    yield f"{state.name_of(who)}'s {account} account is below zero"
            if state.owed.get(who, 0) < 0:
                yield f"{state.name_of(who)} repaid more than was owed"


def _defined(base: type[T], naming: str, modules: Iterable[ModuleType]) -> Iterator[type[T]]:
    for module in modules:
        for it in vars(module).values():
            if (
                isinstance(it, type)
                and it.__module__ == module.__name__
                and base in it.__mro__
                and naming in vars(it)
            ):
                yield it


def system_names() -> list[str]:
    return sorted(path.parent.name for path in Path(__file__).parent.glob("*/system.py"))


@cache
def load_system(name: str) -> System[Any]:
    # The name may come from a file, so it is checked before anything is imported.
    if name not in (known := system_names()):
        raise Refusal(
            f'There is no game system "{name}".{nearest(name, known)} Choose {listed(known, "or")}.'
        )
    system: System[Any] = import_module(f"ledger.{name}.system").SYSTEM
    return system
