"""The work that only one of a host's processes may do."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Thread
from typing import Protocol

from ledger.errors import LedgerError

ASK_SECONDS = 2.0
STOP_SECONDS = 5.0
# It works until the event is set.
Duty = Callable[[Event], None]

_log = logging.getLogger(__name__)


class Lead(Protocol):
    def is_ours(self) -> bool: ...

    def resign(self) -> None: ...


class Alone:
    """The lead of a process that shares its folder with no other."""

    def is_ours(self) -> bool:
        return True

    def resign(self) -> None:
        pass


@contextmanager
def leading(lead: Lead, duties: Sequence[Duty]) -> Iterator[None]:
    """Each duty runs in a thread of its own, whenever this process has the lead."""
    stopped = Event()

    def run() -> None:
        while not stopped.is_set():
            if lead.is_ours():
                _log.info("This process leads: it runs the backups and any bot.")
                with _working(duties):
                    while not stopped.wait(ASK_SECONDS) and lead.is_ours():
                        pass
            stopped.wait(ASK_SECONDS)
        lead.resign()

    thread = Thread(target=run, name="lead", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join(2 * STOP_SECONDS)


def every(seconds: float, chore: Callable[[Callable[[], bool]], object]) -> Duty:
    """The chore is given a way to ask whether it should stop."""

    def repeat(deposed: Event) -> None:
        while not deposed.is_set():
            try:
                chore(deposed.is_set)
            except LedgerError as error:
                _log.error("%s", error.cause)
            except Exception:  # The next round may go better.
                _log.exception("A chore failed.")
            deposed.wait(seconds)

    return repeat


@contextmanager
def _working(duties: Sequence[Duty]) -> Iterator[None]:
    deposed = Event()
    threads = [Thread(target=duty, args=(deposed,), daemon=True) for duty in duties]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        deposed.set()
        for thread in threads:
            thread.join(STOP_SECONDS / len(threads))
