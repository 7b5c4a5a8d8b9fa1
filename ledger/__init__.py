"""What is true: entries, the rules that make them, and the state that they fold to."""

from typing import TYPE_CHECKING

from ledger.campaign import Campaign, Receipt
from ledger.command import Command
from ledger.entry import Entry
from ledger.errors import LedgerError, Malformed, Refusal, StoreError
from ledger.event import Event

if TYPE_CHECKING:
    from ledger.common.founding import Init

__all__ = [
    "Campaign",
    "Command",
    "Entry",
    "Event",
    "Init",
    "LedgerError",
    "Malformed",
    "Receipt",
    "Refusal",
    "StoreError",
]


def __getattr__(name: str) -> object:
    """Every command imports this package, and few need `Init`."""
    if name != "Init":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from ledger.common.founding import Init

    return Init
