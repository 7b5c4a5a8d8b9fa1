"""Classes by name. Making a class is slow, so its module is imported when the name is first used."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from ledger.later import load

T = TypeVar("T")

ROOT = Path(__file__).parent.parent


def index_file(package: str) -> Path:
    """It gives the module and the class of each name that a package declares. `tests.generators.index` writes it."""
    return ROOT.joinpath(*package.split("."), "index.json")


class Registry(Mapping[str, type[T]]):
    """It is closed: only a name in an index leads to an import, so nothing in a campaign can name a module."""

    def __init__(self, section: str, *packages: str) -> None:
        """One section of these packages' indexes. A later package's class replaces an earlier one's."""
        self._section = section
        self._packages = packages

    @cached_property
    def _homes(self) -> dict[str, str]:
        homes: dict[str, str] = {}
        for package in self._packages:
            own = json.loads(index_file(package).read_bytes())[self._section]
            homes = {name: home for name, home in homes.items() if name not in own} | own
        return homes

    def __getitem__(self, name: str) -> type[T]:
        found: type[T] = load(self._homes[name])
        return found

    def __contains__(self, name: object) -> bool:
        return name in self._homes

    def __iter__(self) -> Iterator[str]:
        return iter(self._homes)

    def __len__(self) -> int:
        return len(self._homes)
