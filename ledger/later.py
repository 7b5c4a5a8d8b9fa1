"""Loading on demand. `tests/test_later.py` checks each "module:name", since mypy and import-linter cannot."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any


@cache
def load(name: str) -> Any:
    """As `pkgutil.resolve_name`, whose import and regular expression would slow every command."""
    module, member = name.split(":")
    return getattr(import_module(module), member)


class Later:
    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return load(self.name)


def later(name: str) -> Any:
    """A class attribute that is imported from "module:name" when it is first read. A function gets no `self`."""
    return Later(name)


def exported_later(package: str, *names: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, which imports each "module:name" when that name is first read."""
    exported = {name.partition(":")[2]: name for name in names}

    def attribute(name: str) -> Any:
        if name not in exported:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return load(exported[name])

    return attribute
