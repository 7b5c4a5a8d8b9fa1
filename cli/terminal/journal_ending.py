"""Whether a script is a journal, and whether it reaches the entry that it states as its last."""

import re
from collections.abc import Iterable, Iterator

from cli.application.files.restored import CutShort
from ledger.advice import advise, retry

JOURNAL = "# karmaledger journal, up to seal"
# Journals before 1.2.0 have neither of these lines.
LAST_ENTRY = "# Its last entry is {}, and its last line says that it is whole."
WHOLE = "# The journal is whole."
_STATED = re.compile(LAST_ENTRY.format(r"(\d{1,9})"))
_SEALED = re.compile(JOURNAL + r" (\d{1,9}):")


class JournalEnding:
    """Watches a script's lines go by."""

    def __init__(self) -> None:
        self._last = 0
        self._promised = self._closed = self._reached = False

    def watching(self, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
        for number, line in lines:
            if number == 1 and (sealed := _SEALED.match(line)):
                self._last = int(sealed[1])
            if number <= 2 and (stated := _STATED.match(line)):
                self._last, self._promised = int(stated[1]), True
            self._closed = self._closed or line.rstrip() == WHOLE
            self._reached = self._reached or line.rstrip().endswith(f"  # {self._last}")
            yield number, line

    @property
    def unfinished(self) -> bool:
        """Whether it is a journal whose end has not gone by. That of an older one is its last entry's number."""
        return bool(self._last) and not (self._closed if self._promised else self._reached)

    def check(self, entries: int) -> None:
        """Refuses a journal that states its ending, and has made too few entries or stops before its last line."""
        if self._promised and (self.unfinished or entries < self._last):
            raise CutShort(
                self._shortfall(entries),
                "Nothing was stored. Export it again, or find a whole copy.",
                advise(
                    "To restore what it holds, delete its last line if that is incomplete, and say that it was edited",
                    retry(edited=True),
                ),
            )

    def warning(self, entries: int) -> str:
        """For an older journal, which promises no ending."""
        if self._promised or not (self.unfinished or entries < self._last):
            return ""
        return f"{self._shortfall(entries)} Its last line may be incomplete too."

    def _shortfall(self, entries: int) -> str:
        if entries < self._last:
            return f"The journal stops short: it holds {entries:,} of its {self._last:,} entries."
        return (
            f"The journal stops short, at the last of its {self._last:,} entries or in the checks after it."
        )
