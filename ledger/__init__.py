"""What is true: entries, the rules that make them, and the state that they fold to."""

from ledger.campaign import Campaign, Receipt
from ledger.command import Command
from ledger.common.founding import Init
from ledger.entry import Entry
from ledger.errors import LedgerError, Malformed, Refusal, StoreError
from ledger.event import Event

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
