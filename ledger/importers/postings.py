"""What the campaign has already posted, which an import must not post again."""

from collections.abc import Iterable

from ledger.campaign import Campaign
from ledger.entry import Entry
from ledger.model.accounts import Transfer
from ledger.names import created_in


def postings(entries: Iterable[Entry]) -> list[tuple[str, int]]:
    """Each account and amount of the entries' transfers. What is taken out is negative."""
    transfers = (event for entry in entries for event in entry.events if isinstance(event, Transfer))
    return [posting for transfer in transfers for posting in transfer.postings()]


def opened_with(campaign: Campaign, who: str, account: str) -> int:
    """What `character add` put into one of a character's accounts."""
    added = campaign.log.entry(created_in(who))
    return sum(amount for posted, amount in postings([added]) if posted == f"{who}:{account}")
