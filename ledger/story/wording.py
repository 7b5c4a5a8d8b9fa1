"""Mending the words of an earlier entry, which itself never changes."""

from collections.abc import Iterable
from typing import Annotated, Self

from ledger.command import Past, Sequel
from ledger.common.sessions import SessionEdited, SessionStarted
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.event import Event, Hidden
from ledger.grammar import LONGEST_NAME, Text, Wording, arg, tidy_label
from ledger.model.accounts import Transfer
from ledger.model.decision import Decision
from ledger.model.state import State
from ledger.names import Names, key
from ledger.spans import EntryLink, UsersOwn, say
from ledger.story.notes import Prose
from ledger.story.requests import RequestApproved
from ledger.story.threads import check_title_free

# The fields of events that hold words for people. An entry's wording is the first of these that it has.
FIELDS = ("text", "reason", "title")
NOTE = "note"


class Reworded(Prose):
    """`by` is the number of its own entry."""

    kind = "reworded"

    entry: int
    by: int
    text: str

    def prose(self) -> str:
        return self.text

    def apply(self, state: State) -> None:
        state.reworded[self.entry] = (*state.reworded.get(self.entry, ()), self.by)
        if self.entry in state.threads:
            state.threads[self.entry].title = self.text

    def tell(self, names: Names) -> str:
        return say(EntryLink(self.entry), f" now reads: {self.text}" if self.text else " is reworded")

    def without_sheets(self, hidden: Hidden) -> Event:
        # Players read the new words in the earlier entry, if they may read that at all.
        return self.model_copy(update={"text": ""})


def wording_of(entry: Entry) -> tuple[str, str]:
    """The field that `reword` would mend, and its words. They are empty if the entry has none."""
    # The reason for a deed is the rules' own, so a note that the Judge wrote comes before it.
    if entry.note and entry.command.keys().isdisjoint(FIELDS):
        return NOTE, entry.note
    for field in FIELDS:
        for event in entry.events:
            opening = isinstance(event, Transfer) and event.cause in ("opening", "starting")
            if isinstance(words := getattr(event, field, None), str) and words and not opening:
                return field, words
    return NOTE, entry.note


def with_wording(entry: Entry, text: str) -> Entry:
    """The entry as it reads after a `reword`. Its stored bytes and hash are left as they were."""
    field, old = wording_of(entry)
    if field == NOTE:
        return entry._replace(note=text)

    def quoting(words: str) -> str:
        """An approval repeats what was asked for, after saying what kind of thing that is."""
        return words.replace(f": {old}", f": {text}", 1)

    def mended(event: Event) -> Event:
        if isinstance(event, RequestApproved):
            return event.model_copy(update={"words": quoting(event.words)})
        return (
            event.model_copy(update={field: UsersOwn(text)}) if getattr(event, field, None) == old else event
        )

    command = {
        name: text if name in FIELDS and value == old else value for name, value in entry.command.items()
    }
    if "words" in command:
        command["words"] = quoting(command["words"])
    return entry._replace(events=tuple(map(mended, entry.events)), command=command)


def latest_wording(rewordings: Iterable[Entry]) -> str:
    """The words of the last of these entries, or none."""
    texts = [event.text for entry in rewordings for event in entry.events_of(Reworded)]
    return texts[-1] if texts else ""


class Reword(Sequel):
    """Mend the wording of an entry's reason, note or title. Reports show the new words, and the entry both."""

    verb = "reword"
    section = "Corrections"
    example = 'reword 12 "saved the dam"'
    aside = True
    secret_fields = ("text", "session")

    text: Annotated[Text, arg("TEXT"), Wording("New words")]
    # Filled in by `resolved`, if the words are this session's title.
    session: int | None = None

    def resolved(self, history: Past, today: str) -> Self:
        entry = history.entry(self.entry)
        field, words = wording_of(entry)
        if entry.verb == self.verb:
            raise Refusal(
                f"Entry {self.entry} is itself a rewording.",
                f"Reword entry {entry.command['entry']} again.",
                field="entry",
            )
        if not (words and history.stands(self.entry)):
            fault = "is struck" if words else "has no reason, note or title"
            raise Refusal(f"Entry {self.entry} {fault}.", "Check its number.", field="entry")
        starts = entry.events_of(SessionStarted)
        session = history.state.session_now(starts[0].number, entry.number) if starts else None
        if field == "title":
            return self.model_copy(update={"text": _as_title(self.text), "session": session})
        return self.model_copy(update={"session": None})

    def decide(self, decision: Decision[State]) -> None:
        if self.session is not None:
            decision.emit(SessionEdited(number=self.session, entry=self.entry, title=self.text))
        if (thread := decision.state.threads.get(self.entry)) and key(thread.title) != key(self.text):
            check_title_free(decision.state, self.text)
        decision.emit(Reworded(entry=self.entry, by=decision.number, text=self.text))


def _as_title(text: str) -> str:
    if len(text) > LONGEST_NAME or not text.isprintable():
        raise Refusal(
            f"A title is one line of at most {LONGEST_NAME} characters.", "Shorten it.", field="text"
        )
    return tidy_label(text)
