"""Recognising a row that was imported before, by its origin: a digest of its content, and a count of repeats."""

import hashlib
import json
import time

from ledger.log.history import History

# About how long it takes to read one entry.
SECONDS_TO_READ = 0.00004


def digest(*content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()[:20]


class Origins:
    """The first standing entry of each origin. A row that was undone is new again."""

    def __init__(self, past: History) -> None:
        self._past = past
        self._numbers: dict[str, int] = {}
        # Searches are timed, since one is slow while the index lags behind the log. Either way finds the same.
        self._seconds_left = past.number * SECONDS_TO_READ
        self._log_is_read = False

    def find(self, origin: str) -> int | None:
        if self._seconds_left > 0:
            started = time.perf_counter()
            found = next(self._past.entries(tag=f"origin:{origin}"), None)
            self._seconds_left -= time.perf_counter() - started
            if found:
                return found.number
        elif not self._log_is_read:
            # For a long file, reading the log once is cheaper than searching for every row.
            self._log_is_read = True
            for entry in self._past.entries():
                if entry.imported_row:
                    self.add(entry.imported_row, entry.number)
        return self._numbers.get(origin)

    def add(self, origin: str, number: int) -> None:
        self._numbers.setdefault(origin, number)
