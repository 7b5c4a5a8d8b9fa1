"""Commands by verb and events by kind. Making a class is slow, so a module is imported when it is first needed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from types import ModuleType
from typing import NamedTuple, TypeVar

from ledger.command import Command
from ledger.event import Event

T = TypeVar("T")


class Declared(NamedTuple):
    """What a module defines, known without importing it. A test compares each declaration with its module."""

    module: str
    verbs: Sequence[str] = ()
    events: Sequence[str] = ()

    @classmethod
    def of(cls, module: ModuleType) -> "Declared":
        verbs, events = _defined(Command, "verb", module), _defined(Event, "kind", module)
        return cls(module.__name__, [name for name, _ in verbs], [name for name, _ in events])


class Registry(Mapping[str, type[T]]):
    """It is closed: only a declared name leads to an import, so nothing in a campaign can name a module."""

    def __init__(self, base: type[T], naming: str, homes: Mapping[str, str]) -> None:
        """`naming` is the class variable that holds a class's name, and `homes` the module of each name."""
        self._base = base
        self._naming = naming
        self._homes = homes
        self._loaded: dict[str, type[T]] = {}

    def __getitem__(self, name: str) -> type[T]:
        if name not in self._loaded:
            module = import_module(self._homes[name])
            self._loaded[name] = dict(_defined(self._base, self._naming, module))[name]
        return self._loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self._homes

    def __iter__(self) -> Iterator[str]:
        return iter(self._homes)

    def __len__(self) -> int:
        return len(self._homes)


def commands_of(modules: Iterable[Declared]) -> Registry[Command]:
    """A verb replaces an earlier one of the same name."""
    return Registry(Command, "verb", {verb: it.module for it in modules for verb in it.verbs})


def events_of(modules: Iterable[Declared]) -> Registry[Event]:
    homes: dict[str, str] = {}
    for module, kinds in {it.module: it.events for it in modules}.items():
        for kind in kinds:
            if kind in homes:
                raise TypeError(f"two events are called {kind}")
            homes[kind] = module
    return Registry(Event, "kind", homes)


def _defined(base: type[T], naming: str, module: ModuleType) -> Iterator[tuple[str, type[T]]]:
    """The subclasses of `base` that the module defines, and that set the class variable `naming` themselves."""
    for it in vars(module).values():
        is_own = isinstance(it, type) and it.__module__ == module.__name__
        if is_own and base in it.__mro__ and naming in vars(it):
            yield vars(it)[naming], it
