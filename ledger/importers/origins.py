"""Recognising a row that was imported before, by its origin: a digest of its content, and a count of repeats."""

import hashlib
import json

from ledger.entry import Entry
from ledger.log.history import History

# A search for one origin takes about as long as reading this many entries.
ENTRIES_PER_SEARCH = 4


def digest(*content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()[:20]


class Origins:
    """The first standing entry of each origin, for anyone or for one character. A row that was undone is new again."""

    def __init__(self, past: History) -> None:
        self._past = past
        self._numbers: dict[tuple[str, str], int] = {}
        self._searches_left = past.number // ENTRIES_PER_SEARCH
        self._log_is_read = False

    def find(self, origin: str, who: str = "") -> int | None:
        if self._searches_left:
            self._searches_left -= 1
            for entry in self._past.entries(tag=f"origin:{origin}"):
                self.add(origin, entry)
        elif not self._log_is_read:
            # For a long file, reading the log once is cheaper than searching for every row.
            self._log_is_read = True
            for entry in self._past.entries():
                if entry.imported_row:
                    self.add(entry.imported_row, entry)
        return self._numbers.get((origin, who))

    def add(self, origin: str, entry: Entry) -> None:
        for who in ("", *entry.names):
            self._numbers.setdefault((origin, who), entry.number)
