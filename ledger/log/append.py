"""Storing entries exactly once, despite other writers and lost acknowledgements."""

import random
import time
from collections.abc import Callable, Iterator

from ledger.advice import advise, suggest
from ledger.errors import Conflict, Disconnected, StoreError, Unavailable
from ledger.log.entries import Log

RETRY_SECONDS = 30


def retries() -> Iterator[None]:
    """Until the deadline, with jitter between them so that racing writers fall out of step."""
    deadline = time.monotonic() + RETRY_SECONDS
    pause = 0.002
    yield
    while time.monotonic() < deadline:
        time.sleep(random.uniform(0, pause))
        pause = min(pause * 2, 0.1)
        yield


def append_once(log: Log, write: Callable[[], None], number: int, digest: str) -> bool:
    """Run `write`, whose last entry has this number and hash. False if another writer was first.

    Only the same bytes are ever sent again: a write that is still on its way can then not be doubled.
    """
    in_doubt = False
    for _ in retries():
        try:
            try:
                write()
            except Conflict:
                # Two writers can make the very same entry, so a matching hash is taken for ours
                # only if the acknowledgement of an earlier attempt was lost.
                return in_doubt and log.hash_at(number) == digest
            return True
        except Unavailable as error:
            in_doubt = in_doubt or isinstance(error, Disconnected)
            failure: StoreError = error
        except StoreError as error:
            if not in_doubt:
                raise
            failure = error
            break
    if in_doubt:
        raise StoreError(
            f"The connection to {log.store.label} was lost during the write, so it may or may not be stored.",
            advise(
                "When the server is back, look at the latest entries before you repeat it",
                suggest("log", last=3),
            ),
        ) from failure
    raise Unavailable(failure.cause, *failure.advice, "Nothing was stored.")
