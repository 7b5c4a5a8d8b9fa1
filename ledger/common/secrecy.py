"""Making an entry secret, or public, after the fact."""

from typing import Annotated, Self

from ledger.command import Command
from ledger.decision import Decision
from ledger.errors import Refusal
from ledger.event import Event
from ledger.grammar import EntryNumber, arg
from ledger.history import History
from ledger.names import Names
from ledger.state import State


class EntryHidden(Event):
    kind = "entry_hidden"

    entry: int

    def apply(self, state: State) -> None:
        state.secrecy[self.entry] = True

    def tell(self, names: Names) -> str:
        return f"#{self.entry} is now secret"


class EntryRevealed(Event):
    kind = "entry_revealed"

    entry: int

    def apply(self, state: State) -> None:
        state.secrecy[self.entry] = False

    def tell(self, names: Names) -> str:
        return f"#{self.entry} is now public"


class _Secrecy(Command):
    section = "History"

    entry: Annotated[EntryNumber, arg("N")]

    def resolved(self, history: History, today: str) -> Self:
        secret = history.state.secrecy.get(self.entry, history.entry(self.entry).secret)
        if secret == isinstance(self, Hide):
            raise Refusal(
                f"Entry {self.entry} is already {'secret' if secret else 'public'}. Check its number."
            )
        return self


class Hide(_Secrecy):
    """Make an entry secret from now on."""

    verb = "hide"
    example = "hide 12"

    def decide(self, t: Decision[State]) -> None:
        t.emit(EntryHidden(entry=self.entry))


class Reveal(_Secrecy):
    """Make a secret entry public from now on."""

    verb = "reveal"
    example = "reveal 12"

    def decide(self, t: Decision[State]) -> None:
        t.emit(EntryRevealed(entry=self.entry))
