"""What the campaign has already posted, which an import must not post again."""

from collections.abc import Iterable

from ledger.entry import Entry
from ledger.model.accounts import Transfer


def posted_to(account: str, entries: Iterable[Entry]) -> list[int]:
    """The amounts that the entries put into an account, and as negative numbers those that they take out."""
    transfers = (event for entry in entries for event in entry.events if isinstance(event, Transfer))
    return [amount for transfer in transfers for posted, amount in transfer.postings() if posted == account]
