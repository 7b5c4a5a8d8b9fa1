"""Open campaigns to lend to the server's threads, and the pages already made from the current head."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Lock
from typing import Generic, TypeVar

from ledger.campaign import Campaign
from ledger.log.history import History
from projections.view import View

T = TypeVar("T")


def seal_of(campaign: Campaign) -> str:
    last = campaign.store.last()
    return f"{last}:{campaign.log.hash_at(last)}"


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
        if history is None or seal != seal_of(campaign):
            history = campaign.history()
            self._latest[campaign] = history.seal, history
        return View(history, players)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


@dataclass
class _Slot(Generic[T]):
    lock: Lock = field(default_factory=Lock)
    value: T | None = None


class Memo(Generic[T]):
    """Keeps the latest results. Fifty viewers who ask for one page at once wait for one making of it."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._slots: OrderedDict[Hashable, _Slot[T]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            slot = self._slots.setdefault(key, _Slot())
            self._slots.move_to_end(key)
            if len(self._slots) > self.size:
                self._slots.popitem(last=False)
        with slot.lock:
            if slot.value is None:
                slot.value = make()
            return slot.value
