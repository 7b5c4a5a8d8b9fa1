"""Whether a campaign needs reading again, told without opening it.

Opening a SQLite file makes its write-ahead log, and closing it deletes that, which keeps a synced folder busy.
"""

import os
import time
from pathlib import Path

from ledger.store import is_url

# Some disks keep times only to two seconds, so a second write within them may leave the same stamp.
SETTLING_SECONDS = 2.1


class FileWatch:
    def __init__(self, location: str) -> None:
        self.location = location
        self._stamp: tuple[int, ...] | None = None
        self._look_again: float | None = None

    def may_have_changed(self) -> bool:
        """Since the last call. It is always so for a database server."""
        stamp = None if is_url(self.location) else _stamp(Path(os.path.realpath(self.location)))
        if stamp is None or stamp != self._stamp:
            self._stamp, self._look_again = stamp, time.monotonic() + SETTLING_SECONDS
            return True
        if self._look_again is not None and time.monotonic() > self._look_again:
            self._look_again = None
            return True
        return False


def _stamp(path: Path) -> tuple[int, ...] | None:
    """None if the file is missing, or may lack entries that are still in the write-ahead log."""
    try:
        waiting = Path(f"{path}-wal").stat().st_size
    except OSError:
        waiting = 0
    try:
        found = path.stat()
    except OSError:
        return None
    return None if waiting else (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)
