"""Recognising a row that was imported before, by its origin: a digest of its content, and a count of repeats."""

import hashlib
import json

from ledger.log.history import History

# About as many entries as can be read in the time of one search of the index.
SEARCH_COST = 100


def digest(*content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()[:20]


class Origins:
    """The first standing entry of each origin. A row that was undone is new again."""

    def __init__(self, past: History) -> None:
        self._past = past
        self._numbers: dict[str, int] = {}
        self._searches_left = past.number // SEARCH_COST

    def find(self, origin: str) -> int | None:
        if self._searches_left > 0:
            self._searches_left -= 1
            if entry := next(self._past.entries(tag=f"origin:{origin}"), None):
                return entry.number
        elif self._searches_left == 0:
            # For a long file, reading the log once is cheaper than searching for every row.
            self._searches_left = -1
            for entry in self._past.entries():
                if entry.origin:
                    self.add(entry.origin, entry.number)
        return self._numbers.get(origin)

    def add(self, origin: str, number: int) -> None:
        self._numbers.setdefault(origin, number)
