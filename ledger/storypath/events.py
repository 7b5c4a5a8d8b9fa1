"""What the events of this system share."""

from collections.abc import Iterable
from typing import ClassVar

from ledger.event import Event, Hidden, Personal
from ledger.model.decision import Decision
from ledger.storypath.state import StorypathState

StorypathDecision = Decision[StorypathState]


class CharacterEvent(Personal):
    """An event on the sheet of `who`, so players see it even when the `other` is an NPC."""

    parties: ClassVar[tuple[str, ...]] = ("who", "other")

    other: str = ""

    def without_sheets(self, hidden: Hidden) -> Event | None:
        return self if self.plain_sight or not hidden(self.who) else None


def emit_all(decision: StorypathDecision, events: Iterable[Event]) -> None:
    for event in events:
        decision.emit(event)
