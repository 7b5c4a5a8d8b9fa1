"""What players know at one point: which entries, who exists, under what name, and whose sheet.

It is read from the entries through the index, and never stored. So `hide`, `reveal` and `undo` change it at
once, and a campaign of any age has it.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

from ledger.command import params
from ledger.common.characters import CharacterJoined, CharacterRenamed
from ledger.common.sessions import SessionEdited, SessionStarted, heading_tag
from ledger.entry import Entry
from ledger.event import Event
from ledger.log.entries import Log
from ledger.log.history import History
from ledger.model.state import CHARACTER, Listing
from ledger.names import created_in

SOMEONE = "someone"
# The id that replaces one which players may not know. No entry 0 exists to have made it.
NOBODY = "@0"


@dataclass(slots=True)
class _Lookups:
    """What has been read from one history. The many views of a replay share it."""

    # Whether an entry was written as a secret, and whom it is private to.
    flags: dict[int, tuple[bool, str]] = field(default_factory=dict)
    first_named: dict[str, int | None] = field(default_factory=dict)
    renames: dict[str, list[tuple[int, CharacterRenamed]]] | None = None
    session_titles: dict[int, list[tuple[int, str]]] = field(default_factory=dict)


_BY_HISTORY: WeakKeyDictionary[History, _Lookups] = WeakKeyDictionary()
# With the seal at which they were read, so that requests share them until the next entry.
_LATEST: WeakKeyDictionary[Log, tuple[str, _Lookups]] = WeakKeyDictionary()


def _lookups_for(today: History) -> _Lookups:
    if today not in _BY_HISTORY:
        seal, latest = today.seal, _LATEST.get(today.log)
        if latest is None or latest[0] != seal:
            latest = _LATEST[today.log] = seal, _Lookups()
        _BY_HISTORY[today] = latest[1]
    return _BY_HISTORY[today]


class Knowledge:
    """`history` is the point in question, and `today` the end of the log. `hero` is the reading player's own."""

    def __init__(self, history: History, today: History, hero: str | None = None) -> None:
        self.history = history
        self.today = today
        self.hero = hero
        self._sees: dict[str, bool] = {}

    @cached_property
    def _lookups(self) -> _Lookups:
        return _lookups_for(self.today)

    def is_secret(self, entry: Entry) -> bool:
        """What was secret then, or is today."""
        return self.history.is_secret(entry) or self.today.is_secret(entry)

    def withholds(self, entry: Entry) -> bool:
        """Whether an entry is secret, or is between the Judge and another hero's player."""
        return self.is_secret(entry) or entry.private_to not in ("", self.hero)

    def conceals(self, number: int) -> bool:
        """`withholds`, by the entry's number. One that is only being rehearsed is not withheld."""
        if not 1 <= number <= self.today.number:
            return False
        flags = self._lookups.flags
        if number not in flags:
            entry = self.today.entry(number)
            flags[number] = entry.secret, entry.private_to
        secret, private_to = flags[number]
        states = (self.history.state, self.today.state)
        return private_to not in ("", self.hero) or any(it.secrecy.get(number, secret) for it in states)

    def session_title(self, number: int) -> str:
        """The latest title that a session was given in public."""
        titles = self._lookups.session_titles
        if number not in titles:
            titles[number] = [
                (entry.number, event.title)
                for entry in self.today.entries(tag=heading_tag(number), newest_first=True, struck=True)
                for event in entry.events
                if isinstance(event, SessionStarted | SessionEdited) and event.title
            ]
        given = ((entry, title) for entry, title in titles[number] if entry <= self.history.number)
        return next(
            (title for entry, title in given if self.history.stands(entry) and not self.conceals(entry)), ""
        )

    def sees(self, who: str) -> bool:
        """Whether players see the sheet. A player's is theirs however it came about. A secret pool's is not."""
        if who not in self._sees:
            listings = self._listings(who)
            self._sees[who] = (
                bool(listings)
                and not any(listing.npc for listing in listings)
                and (
                    listings[0].sort == CHARACTER
                    or created_in(who) == 1
                    or not self.conceals(created_in(who))
                )
            )
        return self._sees[who]

    def knows(self, who: str, at: int | None = None) -> bool:
        """Whether players know that it exists, now or `at` an entry."""
        since = self._known_since(who)
        return since is not None and since <= (self.history.number if at is None else at)

    def name(self, who: str, actual: str, at: int | None = None) -> str:
        """The last public name, now or `at` an entry, of one whose name was then `actual`."""
        at = self.history.number if at is None else at
        for number, rename in reversed(self.renames().get(who, ())):
            # Struck renames count too, since they named the entries that were struck with them.
            if number <= at and rename.new == actual:
                if not self.conceals(number):
                    break
                actual = rename.old
        return actual

    def renames(self) -> dict[str, list[tuple[int, CharacterRenamed]]]:
        """By character, in order, with the numbers of their entries."""
        if self._lookups.renames is None:
            found: dict[str, list[tuple[int, CharacterRenamed]]] = {}
            for entry in self.today.entries(tag=f"kind:{CharacterRenamed.kind}", struck=True):
                for event in entry.events:
                    if isinstance(event, CharacterRenamed):
                        found.setdefault(event.who, []).append((entry.number, event))
            self._lookups.renames = found
        return self._lookups.renames

    def witnessed(self, who: str) -> Iterator[Event]:
        """What has happened to a known character in plain sight and in public, the latest first."""
        since = self._known_since(who) or 1
        for entry in self.history.entries(since - 1, tag=f"seen:{who}", newest_first=True):
            if not self.is_secret(entry):
                for event in reversed(entry.events):
                    if event.plain_sight and not event.secret and event.involves()[:1] == (who,):
                        yield event

    def mentions(self, entry: Entry) -> dict[str, str]:
        """Those whom the command refers to, with their true names at the time. An event need not involve them."""
        command = self.history.system.commands.get(entry.verb)
        ids = entry.ids_in(it.name for it in params(command) if it.refers) if command else []
        return {
            who: entry.names.get(who) or self._name_then(who, entry.number)
            for who in ids
            if self._listings(who)
        }

    def group_of(self, who: str) -> str:
        return next((listing.group for listing in self._listings(who)), "")

    def _name_then(self, who: str, at: int) -> str:
        name = self._listings(who)[-1].name
        for number, rename in reversed(self.renames().get(who, ())):
            if number > at and rename.new == name:
                name = rename.old
        return name

    def named_in(self, entry: Entry) -> list[str]:
        """Those whom the Judge's command names one by one.

        A command is stored with ids, so several of one group are taken to have been given by the group's name.
        """
        if (command := self.history.system.commands.get(entry.verb)) and not command.reveals:
            return []
        listings = {who: self._listings(who)[0] for who in self.mentions(entry)}
        heroes = [(entry.names.get(who), it) for who, it in listings.items() if not it.npc]
        if entry.skipped or (entry.by and any(entry.by in (then, it.player) for then, it in heroes)):
            return []
        groups = Counter((created_in(who), it.group) for who, it in listings.items())
        return [who for who, it in listings.items() if not it.group or groups[created_in(who), it.group] == 1]

    def _listings(self, who: str) -> list[Listing]:
        return [it.state.roster[who] for it in (self.history, self.today) if who in it.state.roster]

    def _known_since(self, who: str) -> int | None:
        if self.sees(who):
            return 0
        created = created_in(who)
        if not 1 <= created <= self.today.number:
            return None
        if not self.conceals(created):
            return created
        first_named = self._lookups.first_named
        if who not in first_named:
            first_named[who] = self._first_named(who)
        number = first_named[who]
        return None if number is None or self.conceals(number) else number

    def _first_named(self, who: str) -> int | None:
        """The entry that reveals a secret character. Other secret things are revealed only by `reveal`."""
        today, created = self.today, created_in(who)
        if not any(isinstance(it, CharacterJoined) and it.who == who for it in today.entry(created).events):
            return None
        naming = (it for it in today.entries(created, tag=f"named:{who}") if self._reveals(it, who))
        first = next((entry.number for entry in naming), None)
        # The index leaves out entries that were written as secrets, though `reveal` may have opened them.
        for number in sorted(number for number, secret in today.state.secrecy.items() if not secret):
            earlier = created < number < (first or today.number + 1)
            if earlier and today.stands(number) and self._reveals(today.entry(number), who):
                return number
        return first

    def _reveals(self, entry: Entry, who: str) -> bool:
        return not (self.today.is_secret(entry) or entry.private_to) and who in self.named_in(entry)
