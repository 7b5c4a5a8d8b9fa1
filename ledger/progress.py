"""Lets long work say how far it is, and stand aside for urgent work, without knowing who watches."""

from collections.abc import Callable
from contextvars import ContextVar

Watcher = Callable[[str, int, int | None], None]
# This is part of most other tasks, whose own name says more.
READING = "Reading entries"

watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
# It returns once nothing more urgent is being done.
waiter: ContextVar[Callable[[], None] | None] = ContextVar("waiter", default=None)


def report(task: str, done: int, total: int | None) -> None:
    if watch := watcher.get():
        watch(task, done, total)


def give_way() -> None:
    """Call it between small steps, while the store is not locked."""
    if wait := waiter.get():
        wait()
