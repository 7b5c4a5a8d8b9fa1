"""Making an entry secret, or public, after the fact."""

from collections.abc import Iterator
from typing import Annotated, Self

from ledger.command import Command, Past
from ledger.entry import Entry, events_in
from ledger.errors import Refusal
from ledger.event import Event
from ledger.grammar import EntryNumber, arg
from ledger.model.decision import Decision
from ledger.model.state import State
from ledger.names import Names
from ledger.spans import EntryLink, say


class HasSequels(Event):
    """An event that later entries can give away, as settling a roll gives away the roll."""

    def sequels(self, history: Past, number: int) -> Iterator[int]:
        """The entries after its own, `number`, that must be hidden with it."""
        raise NotImplementedError


def latest_entry(history: Past, kind: type[Event], who: str) -> Entry | None:
    """The latest entry in which such an event concerns this character alone."""
    entries = history.entries(tag=f"who:{who}", newest_first=True)
    return next((entry for entry, event in events_in(entries, kind) if event.involves() == (who,)), None)


class EntryHidden(Event):
    kind = "entry_hidden"

    entry: int

    def apply(self, state: State) -> None:
        state.secrecy[self.entry] = True

    def tell(self, names: Names) -> str:
        return say(EntryLink(self.entry), " is now secret")


class EntryRevealed(Event):
    kind = "entry_revealed"

    entry: int

    def apply(self, state: State) -> None:
        state.secrecy[self.entry] = False

    def tell(self, names: Names) -> str:
        return say(EntryLink(self.entry), " is now public")


class _Secrecy(Command):
    section = "History"

    entry: Annotated[EntryNumber, arg("N")]

    def resolved(self, history: Past, today: str) -> Self:
        secret = history.is_secret(history.entry(self.entry))
        if secret == isinstance(self, Hide):
            raise Refusal(
                f"Entry {self.entry} is already {'secret' if secret else 'public'}.",
                "Check its number.",
                field="entry",
            )
        return self


class Hide(_Secrecy):
    """Make an entry secret from now on.

    An entry that would give it away is hidden with it: its correction, or the one that settled its roll.
    """

    verb = "hide"
    caption = "Hide an entry"
    example = "hide 12"

    sequels: tuple[int, ...] = ()

    def resolved(self, history: Past, today: str) -> Self:
        found = sorted(set(_sequels(history, self.entry)))
        public = tuple(number for number in found if not history.is_secret(history.entry(number)))
        return super().resolved(history, today).model_copy(update={"sequels": public})

    def decide(self, decision: Decision[State]) -> None:
        for number in (self.entry, *self.sequels):
            decision.emit(EntryHidden(entry=number))


def _sequels(history: Past, number: int) -> Iterator[int]:
    """The later entries that would give this one away."""
    yield from (entry.number for entry in history.entries(number, tag=f"corrects:{number}", struck=True))
    for event in history.entry(number).events_of(HasSequels):
        for later in event.sequels(history, number):
            yield later
            yield from _sequels(history, later)


class Reveal(_Secrecy):
    """Make a secret entry public from now on."""

    verb = "reveal"
    caption = "Reveal an entry"
    example = "reveal 12"

    def decide(self, decision: Decision[State]) -> None:
        decision.emit(EntryRevealed(entry=self.entry))
