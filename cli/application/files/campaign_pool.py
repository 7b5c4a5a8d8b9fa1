"""Open campaigns to lend to a front end's threads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from threading import Condition, Lock

from ledger.campaign import Campaign
from ledger.errors import Refusal
from ledger.log.history import History
from projections.view import View

REST_SECONDS = 10
# In the whole process, since each holds a state, recent entries and parts of pages: a megabyte or two.
MOST_IDLE = 64
# Each with its pool. The one that has waited longest comes first.
_idle: dict[Campaign, "CampaignPool"] = {}
_idle_lock = Lock()


class CampaignPool:
    def __init__(self, location: str) -> None:
        self.location = location
        # Told the campaign's id at each loan, since the file may have been replaced.
        self.on_loan: Callable[[str], None] = lambda campaign_id: None
        self._latest: dict[Campaign, tuple[str, History]] = {}
        self._loans = 0
        self._returned = Condition()

    @contextmanager
    def borrowed(self) -> Iterator[Campaign]:
        """The same one is lent whenever it is free, since it has the least to catch up on and to draw again."""
        with self._returned:
            self._loans += 1
            campaign = self._take()
        try:
            campaign = campaign or Campaign.open(self.location)
            with campaign.store.connected():
                self.on_loan(campaign.log.entry(1).campaign)
                yield campaign
        finally:
            with self._returned:
                self._loans -= 1
                if campaign:
                    self._put_back(campaign)
                self._returned.notify_all()

    @contextmanager
    def resting(self) -> Iterator[None]:
        """Nothing is open or lent meanwhile, so the file can be moved, also on Windows. Borrowers wait."""
        with self._returned:
            if not self._returned.wait_for(lambda: not self._loans, REST_SECONDS):
                raise Refusal("The campaign is busy, so its file was not moved.", "Try again in a moment.")
            self.close()
            yield

    def view(self, campaign: Campaign, players: bool) -> View:
        """Of a borrowed campaign, as it is now. Until the next write, what was learned of strikes is kept."""
        seal, history = self._latest.get(campaign, ("", None))
        if history is None or seal != campaign.log.seal():
            before, history = history, campaign.history()
            if before and before.state.rules == history.state.rules:
                # Tables that are derived from them are kept by identity.
                history.state.rules = before.state.rules
            self._latest[campaign] = history.seal, history
        return View(history, players)

    def close(self) -> None:
        self._latest.clear()
        while campaign := self._take():
            campaign.close()

    def _take(self) -> Campaign | None:
        with _idle_lock:
            candidates = chain([*self._latest], reversed(_idle))
            campaign = next((campaign for campaign in candidates if _idle.get(campaign) is self), None)
            if campaign:
                del _idle[campaign]
            return campaign

    def _put_back(self, campaign: Campaign) -> None:
        with _idle_lock:
            _idle[campaign] = self
            if len(_idle) > MOST_IDLE:
                oldest = next(iter(_idle))
                _idle.pop(oldest)._latest.pop(oldest, None)
                oldest.close()
