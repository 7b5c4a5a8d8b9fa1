"""Notes. One is about those whom the Judge names, and anyone whose name its text holds."""

import re
from collections.abc import Iterable
from typing import Annotated, ClassVar

from ledger.event import Event, Hidden
from ledger.grammar import USUAL, Text, Who, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.model.state import State
from ledger.names import Names, key, listed
from ledger.story.filing import Filed

PROSE = "prose"


def word_tags(text: str) -> list[str]:
    """The index terms of a text. Only ASCII runs are used, since not every script parts its words."""
    return [f"word:{word}" for word in re.findall(r"[a-z0-9]{1,100}", key(text))]


class Prose(Event):
    """An event that holds the Judge's own words. They are indexed, so that a name can be found in them."""

    def prose(self) -> str:
        raise NotImplementedError

    def tags(self) -> Iterable[str]:
        return (*super().tags(), PROSE, *word_tags(self.prose()))

    def without_sheets(self, hidden: Hidden) -> Event:
        return self


class NoteTaken(Prose):
    kind = "note_taken"
    parties = ("about",)

    text: str
    about: tuple[str, ...] = ()
    # The session under which reports file it, if not its entry's.
    session: int | None = None

    def prose(self) -> str:
        return self.text

    def tags(self) -> Iterable[str]:
        filed = [] if self.session is None else [f"session:{self.session}"]
        return (*super().tags(), *filed, *(f"notes:{who}" for who in self.about))

    def tell(self, names: Names) -> str:
        about = f" on {listed(names[who] for who in self.about)}" if self.about else ""
        filed = "" if self.session is None else f", for session {self.session}"
        return f"Note{about}{filed}: {self.text}"


class Note(Filed):
    """Write down something that happened in the story. It is about anyone whose whole name it holds."""

    verb = "note"
    caption = "Story note"
    remarks_wording: ClassVar = {
        "secret": USUAL,
        "whisper": Wording("Whisper to", "Only their players are told.", usual=True, among="the party"),
    }
    section = "Story"
    example = 'note "The mayor is a robot"'
    requested_as = "a note: {text}"
    aside = True

    text: Annotated[Text, arg("TEXT"), Wording("What happened")]
    about: Annotated[Who, opt("Whom else it is about.", "WHO", refers="who", people=True)] = ()

    def decide(self, decision: Decision[State]) -> None:
        decision.emit(NoteTaken(text=self.text, about=self.about, session=self.for_session))
