"""What a front end must remember about a hosted campaign, where every process finds it."""

from collections.abc import Mapping
from typing import Protocol


class Records(Protocol):
    """One campaign's, by kind and name. They are never part of its log. Failures are `StoreError`s."""

    def get(self, kind: str, name: str = "") -> bytes | None: ...

    def put(self, kind: str, values: Mapping[str, bytes], most: int | None = None) -> None:
        """Only the latest `most` of the kind are kept."""

    def swap(self, kind: str, name: str, old: bytes | None, new: bytes | None) -> bool:
        """False if the record is no longer `old`. None stands for no record."""

    def drop(self, kind: str) -> None: ...

    def announce(self) -> None:
        """Has every process read again whatever it remembers of the register."""
