"""What a fork keeps in place of a command that its rules refuse."""

from ledger.entry import SKIPPED
from ledger.event import Event, Hidden
from ledger.names import Names


class CommandSkipped(Event):
    """It changes nothing. Its entry keeps the command, and every later entry its number."""

    kind = SKIPPED

    verb: str
    reason: str = ""

    def tell(self, names: Names) -> str:
        return f"Skipped {self.verb}" + (f": {self.reason}" if self.reason else " under these rules")

    def tone(self) -> str:
        return "warn"

    def without_sheets(self, hidden: Hidden) -> Event:
        # A refusal may quote any sheet.
        return self.model_copy(update={"reason": ""})
