"""What can go wrong. Every message names the cause and the next step."""


class LedgerError(Exception):
    """Something that the user can mend. Nothing was stored."""


class Refusal(LedgerError):
    """The rules do not allow the command."""


class Malformed(LedgerError):
    """The command is not written as the grammar asks."""


class StoreError(LedgerError):
    """The campaign cannot be read or written."""


class Damaged(StoreError):
    """A stored entry is not what was written."""

    def __init__(self, number: int, fault: str) -> None:
        super().__init__(f"Entry {number} {fault}.\nRun `karmaledger verify` to see what is intact.")
        self.number = number
        self.fault = fault


class Conflict(StoreError):
    """Another writer stored an entry first."""


class Unavailable(StoreError):
    """The store is busy or out of reach, so trying again may work."""


class Disconnected(Unavailable):
    """The connection broke, so a write that was on its way may have been stored."""


class Unreadable(StoreError):
    """The store's own structure is broken, as when a file is cut short."""


class NoRoom(StoreError):
    """The disk is full, or failing."""
