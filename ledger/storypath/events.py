"""What the events of this system share."""

from collections.abc import Iterable

from ledger.event import Event, Hidden, Personal
from ledger.model.decision import Decision
from ledger.names import Names
from ledger.storypath.state import StorypathState

StorypathDecision = Decision[StorypathState]


class CharacterEvent(Personal):
    """An event on the sheet of `who`, so players see it even when the `other` is an NPC."""

    other: str = ""

    def tell(self, names: Names) -> str | list[str]:
        return self.told.format_map({**vars(self), "who": names[self.who], "other": names[self.other]})

    def involves(self) -> tuple[str, ...]:
        return (self.who, self.other) if self.other else (self.who,)

    def without_sheets(self, hidden: Hidden) -> Event | None:
        return self if self.plain_sight or not hidden(self.who) else None


def emit_all(decision: StorypathDecision, events: Iterable[Event]) -> None:
    for event in events:
        decision.emit(event)
