"""The pages already made from the current head."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass
class _Slot(Generic[T]):
    lock: Lock = field(default_factory=Lock)
    value: T | None = None


class Memo(Generic[T]):
    """Keeps the latest results. Fifty viewers who ask for one page at once wait for one making of it."""

    def __init__(self, size: int) -> None:
        self._slot = lru_cache(size)(lambda key: _Slot[T]())
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            slot = self._slot(key)
        with slot.lock:
            if slot.value is None:
                slot.value = make()
            return slot.value
