"""What a fork or a merge keeps in place of a command that it does not carry out."""

from ledger.entry import MATCHED, SKIPPED
from ledger.event import Event, Hidden
from ledger.names import Names
from ledger.spans import EntryLink, say


class CommandSkipped(Event):
    """It changes nothing. Its entry keeps the command, and every later entry its number."""

    kind = SKIPPED
    tone = "warn"

    verb: str
    reason: str = ""

    def tell(self, names: Names) -> str:
        return f"Skipped {self.verb}" + (f": {self.reason}" if self.reason else "")

    def without_sheets(self, hidden: Hidden) -> Event:
        # A refusal may quote any sheet.
        return self.model_copy(update={"reason": ""})


class CommandMatched(Event):
    """It changes nothing, because both copies of a merged campaign did the same. `entry` did it here."""

    kind = MATCHED

    verb: str
    entry: int

    def tell(self, names: Names) -> str:
        return say(f"The other copy's {self.verb} is already here: see ", EntryLink(self.entry))
