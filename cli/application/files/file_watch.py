"""Whether a campaign needs reading again, told without opening it.

Windows lets no sync replace a file while it is open.
"""

import time
from collections.abc import Callable

from cli.application.files.campaign_pool import CampaignPool
from ledger.store import is_url
from ledger.store.disk import Stamp, stamp

# Some disks keep times only to two seconds, so a second write within them may leave the same stamp.
SETTLING_SECONDS = 2.1


class FileWatch:
    """`location` is asked each time, since a rename moves the file."""

    def __init__(self, location: Callable[[], str]) -> None:
        self.location = location
        self._stamp: Stamp | None = None
        self._look_again: float | None = None

    def may_have_changed(self) -> bool:
        """Since the last call."""
        found = stamp(self.location())
        if found is None or found != self._stamp:
            self._stamp, self._look_again = found, time.monotonic() + SETTLING_SECONDS
            return True
        if self._look_again is not None and time.monotonic() > self._look_again:
            self._look_again = None
            return True
        return False


def watch_on(pool: CampaignPool, tell: Callable[[], object] | None = None) -> Callable[[], bool]:
    """Gives `may_have_changed`, to be called in a thread. A server's writes go to `tell` instead, at once."""
    if not is_url(pool.location):
        return FileWatch(lambda: pool.location).may_have_changed
    from ledger.store.announcements import ServerWatch  # The driver is optional.

    return ServerWatch(pool.location, tell).may_have_changed
