"""What is true: entries, the rules that make them, and the state that they fold to."""

from typing import TYPE_CHECKING

from ledger.campaign import Campaign, Receipt
from ledger.command import Command
from ledger.entry import Entry
from ledger.errors import LedgerError, Malformed, Refusal, StoreError
from ledger.event import Event
from ledger.later import exported_later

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
# Every command imports this package, and few need this.
__getattr__ = exported_later(__name__, "ledger.common.founding:Init")
