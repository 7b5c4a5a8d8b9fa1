"""What the campaign has already posted, which an import must not post again."""

from collections.abc import Iterable

from ledger.entry import Entry
from ledger.model.accounts import Transfer


def postings(entries: Iterable[Entry]) -> list[tuple[str, int]]:
    """Each account and amount of the entries' transfers. What is taken out is negative."""
    transfers = (event for entry in entries for event in entry.events if isinstance(event, Transfer))
    return [posting for transfer in transfers for posting in transfer.postings()]
