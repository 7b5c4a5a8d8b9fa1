"""What a front end must remember about a hosted campaign, where every process finds it."""

from collections.abc import Mapping
from threading import Lock
from typing import Protocol


class Keeper(Protocol):
    """Bytes, by kind and name. Failures are `StoreError`s."""

    def get(self, kind: str, name: str = "") -> bytes | None: ...

    def put(self, kind: str, values: Mapping[str, bytes], most: int | None = None) -> None:
        """Only the latest `most` of the kind are kept."""


class Records(Keeper, Protocol):
    """One campaign's, or one person's. They are never part of a log."""

    def swap(self, kind: str, name: str, old: bytes | None, new: bytes | None) -> bool:
        """False if the record is no longer `old`. None stands for no record."""

    def drop(self, kind: str) -> None: ...

    def announce(self) -> None:
        """Has every process read again whatever it remembers of the register."""


class InMemory:
    """The keeper of a process that works alone."""

    def __init__(self) -> None:
        self._kinds: dict[str, dict[str, bytes]] = {}
        self._lock = Lock()

    def get(self, kind: str, name: str = "") -> bytes | None:
        return self._kinds.get(kind, {}).get(name)

    def put(self, kind: str, values: Mapping[str, bytes], most: int | None = None) -> None:
        with self._lock:
            older = [pair for pair in self._kinds.get(kind, {}).items() if pair[0] not in values]
            self._kinds[kind] = dict([*older, *values.items()][-(most or 0) :])
