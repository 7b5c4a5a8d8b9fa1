"""Open campaigns to lend to a front end's threads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ledger.campaign import Campaign
from ledger.log.history import History
from projections.view import View


class CampaignPool:
    def __init__(self, location: str) -> None:
        self.location = location
        # Told the campaign's id at each loan, since the file may have been replaced.
        self.on_loan: Callable[[str], None] = lambda campaign_id: None
        self._idle: list[Campaign] = []
        self._latest: dict[Campaign, tuple[str, History]] = {}

    @contextmanager
    def borrowed(self) -> Iterator[Campaign]:
        """The one returned last is lent first, since it has the least to catch up on."""
        try:
            campaign = self._idle.pop()
        except IndexError:
            campaign = Campaign.open(self.location)
        try:
            with campaign.store.connected():
                self.on_loan(campaign.log.entry(1).campaign)
                yield campaign
        finally:
            self._idle.append(campaign)

    def view(self, campaign: Campaign, players: bool) -> View:
        """Of a borrowed campaign, as it is now. Until the next write, what was learned of strikes is kept."""
        seal, history = self._latest.get(campaign, ("", None))
        if history is None or seal != campaign.log.seal():
            history = campaign.history()
            self._latest[campaign] = history.seal, history
        return View(history, players)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
