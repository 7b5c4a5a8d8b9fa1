"""Calling a function in a second process, so that a long check can use two cores."""

import gc
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ledger.errors import StoreError
from ledger.log.entries import Log
from ledger.log.history import History
from ledger.store import open_store
from ledger.store.base import Store
from ledger.store.sqlite import SQLiteStore

# From this many entries, a second process saves more than it takes to start.
LONG_LOG = 30_000
_PROGRAM = """
import gc, json, sys
gc.set_threshold({2})
import {0}
json.dump({0}.{1}(*json.loads(sys.argv[1])), sys.stdout)
"""


def is_worth_sharing(store: Store, entries: int) -> bool:
    """Whether a second process would help. It opens the campaign by the store's label, which is a file's path."""
    return entries >= LONG_LOG and (os.cpu_count() or 1) > 1 and isinstance(store, SQLiteStore)


@contextmanager
def in_another_process(function: Callable[..., object], *arguments: object) -> Iterator[Callable[[], Any]]:
    """Yields a function that waits for the result, which is None after any failure. Values travel as JSON.

    `multiprocessing` would import the caller's main module again, which a plain script does not survive.
    """
    # -P keeps the current folder off the path, so that nothing beside a campaign is imported.
    program = _PROGRAM.format(function.__module__, function.__name__, gc.get_threshold()[0])
    with subprocess.Popen(
        [sys.executable, "-P", "-c", program, json.dumps(arguments)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])},
        # Windows would give the child of a windowless program a console window of its own.
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:

        def result() -> Any:
            output, _ = process.communicate()
            return None if process.returncode else json.loads(output)

        try:
            yield result
        finally:
            process.kill()


@contextmanager
def reopened(location: str, seal: str) -> Iterator[History]:
    """The first process's history, for the second. It fails if the file has been replaced meanwhile."""
    with closing(open_store(location)) as store, store.connected():
        history = History(Log(store), int(seal.partition(":")[0]))
        if history.seal != seal:
            raise StoreError(f"{location} does not have the seal {seal}.")
        yield history
