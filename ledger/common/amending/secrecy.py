"""Changing an entry's audience after the fact."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Self

from ledger.audience import EVERYONE, JUDGE_ALONE, Audience, whisper_to
from ledger.command import Command, Past
from ledger.entry import Entry, events_in
from ledger.errors import Refusal
from ledger.event import Event
from ledger.grammar import EntryNumber, arg
from ledger.model.decision import Decision
from ledger.model.state import State
from ledger.names import Names, listed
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


def audience_of_latest(history: Past, kind: type[Event], who: str, **fields: object) -> Audience:
    """That of the latest entry with such an event, which concerns this character and has these values."""
    wanted = {"who": who, **fields}.items()
    found = events_in(history.entries(tag=f"who:{who}", newest_first=True), kind)
    return next(
        (history.audience(entry) for entry, event in found if wanted <= vars(event).items()), EVERYONE
    )


class Continuation(Command):
    """A command that moves on or ends something, such as a fight. It is for whoever has been told of that."""

    def told_in(self, history: Past) -> Iterable[Entry]:
        """The entries that tell of it, or none if nothing is going on."""
        raise NotImplementedError

    def default_audience(self, history: Past) -> Audience:
        audiences = []
        for audience in map(history.audience, self.told_in(history)):
            if not audience.secret:
                return EVERYONE
            audiences.append(audience)
        return whisper_to(*(hero for told in audiences for hero in told.heroes)) if audiences else EVERYONE

    def earlier_audience(self, history: Past) -> Audience:
        return EVERYONE


class EntryHidden(Event):
    kind = "entry_hidden"

    entry: int

    def apply(self, state: State) -> None:
        state.secrecy[self.entry] = True
        state.told.pop(self.entry, None)

    def tell(self, names: Names) -> str:
        return say(EntryLink(self.entry), " is now secret")


class EntryRevealed(Event):
    """To the players of some heroes, or else to everyone."""

    kind = "entry_revealed"
    parties = ("to",)

    entry: int
    to: tuple[str, ...] = ()

    def apply(self, state: State) -> None:
        if self.to:
            state.told[self.entry] = (*state.told.get(self.entry, ()), *self.to)
        else:
            state.secrecy[self.entry] = False

    def tell(self, names: Names) -> str:
        heroes = listed(names[who] for who in self.to)
        return say(EntryLink(self.entry), f" is now whispered to {heroes}" if heroes else " is now public")


class _Secrecy(Command):
    section = "History"

    entry: Annotated[EntryNumber, arg("N")]

    def already(self, what: str) -> Refusal:
        return Refusal(f"Entry {self.entry} is already {what}.", "Check its number.", field="entry")


class Hide(_Secrecy):
    """Make an entry secret from now on.

    An entry that would give it away is hidden with it: its correction, or the one that settled its roll.
    """

    verb = "hide"
    caption = "Hide an entry"
    example = "hide 12"

    sequels: tuple[int, ...] = ()

    def resolved(self, history: Past, today: str) -> Self:
        def is_told(number: int) -> bool:
            return history.audience(history.entry(number)) != JUDGE_ALONE

        if not is_told(self.entry):
            raise self.already("secret")
        found = sorted(set(_sequels(history, self.entry)))
        return self.model_copy(update={"sequels": tuple(filter(is_told, found))})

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
    """Make a secret entry public from now on.

    With --whisper it is revealed only to those heroes' players.
    """

    verb = "reveal"
    caption = "Reveal an entry"
    example = "reveal 12"

    to: tuple[str, ...] = ()

    def whispered_to(self, heroes: tuple[str, ...]) -> Self:
        return self.model_copy(update={"to": heroes})

    def resolved(self, history: Past, today: str) -> Self:
        entry = history.entry(self.entry)
        audience = history.audience(entry)
        if not audience.secret:
            raise self.already("public")
        if self.to and all(map(audience.includes, self.to)):
            raise self.already(f"whispered to {listed(map(history.state.name_of, self.to))}")
        if not self.to and entry.widest_audience.secret and audience.includes(entry.command["name"]):
            raise Refusal(
                f"Entry {self.entry} is between you and the player who asked.",
                "To tell everyone, write a note.",
                field="entry",
            )
        return self

    def decide(self, decision: Decision[State]) -> None:
        decision.emit(EntryRevealed(entry=self.entry, to=self.to))
