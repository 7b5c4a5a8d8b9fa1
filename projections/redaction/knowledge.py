"""What players know at one point: which entries, who exists, under what name, and whose sheet.

It is read from the entries through the index, and never stored. So `hide`, `reveal` and `undo` change it at
once, and a campaign of any age has it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from ledger.audience import Audience
from ledger.command import needing_stats, referring
from ledger.common.amending.secrecy import EntryRevealed
from ledger.common.cast import Said, stats_tag
from ledger.common.characters import (
    CharacterJoined,
    CharacterRenamed,
    CharacterRetired,
    CharacterReturned,
    ComingOrGoing,
    former_name_tag,
)
from ledger.common.sessions import SessionEdited, SessionStarted, heading_tag
from ledger.entry import SECRETS, Entry, events_in
from ledger.event import Event
from ledger.features import written_tag
from ledger.log.history import History
from ledger.log.read_models.finding import TAGS
from ledger.model.state import CHARACTER, PERSON, Listing
from ledger.names import created_in

if TYPE_CHECKING:
    from ledger.log.cuts import Cut

# The id that replaces one which players may not know. No entry 0 exists to have made it.
NOBODY = "@0"


class Rename(NamedTuple):
    entry: int
    who: str
    old: str
    new: str


@dataclass(slots=True)
class _Lookups:
    """What has been read from one history. The many views of a replay share it."""

    # By the character, and the hero whose player is reading.
    first_named: dict[tuple[str, str | None], int | None] = field(default_factory=dict)
    # By the tag under which they were found.
    renames: dict[str, list[Rename]] = field(default_factory=dict)
    has_secrets: dict[str, bool] = field(default_factory=dict)
    has_secret_features: dict[tuple[str, tuple[str, ...]], bool] = field(default_factory=dict)
    came_or_went: list[str] | None = None


_LOOKUPS: WeakKeyDictionary[History, _Lookups] = WeakKeyDictionary()


class Knowledge:
    """`history` is the point in question, and `today` the end of the log. `hero` is the reading player's own."""

    def __init__(
        self, history: History, today: History, hero: str | None = None, cut: "Cut | None" = None
    ) -> None:
        self.history = history
        self.cut = cut
        self.today = today
        self.hero = hero
        self._sees: dict[str, bool] = {}
        self._lookups = _LOOKUPS.get(today) or _LOOKUPS.setdefault(today, _Lookups())

    def audience(self, entry: Entry) -> Audience:
        """Those who were in it then, and still are today."""
        audience = self.history.audience(entry)
        return audience if self.today is self.history else audience.within(self.today.audience(entry))

    def withholds(self, entry: Entry) -> bool:
        """Whether an entry is not for this reader."""
        return not self.audience(entry).includes(self.hero)

    def conceals(self, number: int) -> bool:
        """Whether an entry's words are kept from this reader: it is not for them, or is struck today.

        One that is only being rehearsed is not concealed.
        """
        return self.is_struck(number) or self.is_not_for_them(number)

    def is_struck(self, number: int) -> bool:
        return self.today.struck_by(number) is not None

    def is_not_for_them(self, number: int) -> bool:
        """`withholds`, by the entry's number."""
        if not 1 <= number <= self.today.number:
            return False
        hidden = self.history.state.secrecy.get(number) or self.today.state.secrecy.get(number)
        if hidden or self.today.last_tagged(SECRETS, number) == number:
            return self.withholds(self.today.entry(number))
        return False

    def was_ever_concealed(self, number: int) -> bool:
        """False only if the entry is open to every reader, at every point."""
        today = self.today
        return (
            number in today.state.secrecy
            or today.last_tagged(SECRETS, number) == number
            or self.is_struck(number)
        )

    def has_secrets(self, tag: str) -> bool:
        """Whether any entry with this tag `was_ever_concealed`. It reads no entry."""
        found = self._lookups.has_secrets
        if tag not in found:
            rows = self.today.read(TAGS).rows(tag, newest_first=True)
            found[tag] = any(self.was_ever_concealed(number) for number, _ in rows)
        return found[tag]

    def has_secret_features(self, who: str, *which: str) -> bool:
        """False only if every reader has always known the features on a sheet, or those of a kind and name."""
        found = self._lookups.has_secret_features
        if (who, which) not in found:
            is_secret = self.was_ever_concealed(created_in(who)) or self.has_secrets(written_tag(who, *which))
            found[who, which] = is_secret
        return found[who, which]

    def rewordings(self, number: int) -> Iterator[Entry]:
        """The entries that have reworded one for this reader, by today. So no earlier point has the old words."""
        later = self.today.state.reworded.get(number, ())
        return (self.today.entry(rewording) for rewording in later if self._is_told_of(rewording, number))

    def _is_told_of(self, rewording: int, number: int) -> bool:
        """An entry is revealed in the words that it then has, so that takes along its secret rewordings."""
        if not self.conceals(rewording):
            return True
        state = self.today.state
        if self.is_struck(rewording) or not (number in state.secrecy or number in state.told):
            return False
        since = events_in(self.today.entries(rewording, tag=f"kind:{EntryRevealed.kind}"), EntryRevealed)
        return any(event.entry == number and (not event.to or self.hero in event.to) for _, event in since)

    def overridden(self) -> list[int]:
        """The standing entries that `hide` or `reveal` has ruled on, then or since."""
        history = self.history
        numbers = sorted({*history.state.secrecy, *self.today.state.secrecy})
        return [number for number in numbers if number <= history.number and history.stands(number)]

    def session_title(self, number: int) -> str:
        """The latest title that a session was given in public."""
        tag = heading_tag(self.today.state.session_now(number, self.history.number))
        headings = self.today.entries(tag=tag, newest_first=True, struck=True)
        public = (
            entry
            for entry in headings
            if (entry.number <= self.history.number or entry.verb == "reword")
            and (
                self._is_told_of(entry.number, entry.command["entry"])
                if entry.verb == "reword"
                else not self.conceals(entry.number)
            )
        )
        titles = (
            event.title
            for entry in public
            for event in entry.events
            if isinstance(event, SessionStarted | SessionEdited)
        )
        return next(filter(None, titles), "")

    def sees(self, who: str) -> bool:
        """Whether players see the sheet. A player's is theirs however it came about. A secret pool's is not."""
        if who not in self._sees:
            self._sees[who] = self._is_open(who)
        return self._sees[who]

    def _is_open(self, who: str) -> bool:
        then, today = self.history.state.roster.get(who), self.today.state.roster.get(who)
        if not (listing := then or today) or listing.npc or (today and today.npc):
            return False
        return listing.sort == CHARACTER or created_in(who) == 1 or not self.conceals(created_in(who))

    def hides(self, who: str) -> bool:
        return not self.sees(who)

    def knows(self, who: str, at: int | None = None) -> bool:
        """Whether players know that it exists, now or `at` an entry."""
        if self.sees(who):
            return True
        since = self._known_since(who)
        return since is not None and since <= (self.history.number if at is None else at)

    def among(self, ids: Iterable[str]) -> list[str]:
        """Those of them whom players know."""
        return list(filter(self.knows, ids))

    def strangers(self, ids: Iterable[str]) -> list[str]:
        """The characters among them whom players do not know."""
        roster = self.history.state.roster
        cast = (who for who in ids if who in roster and roster[who].sort in (CHARACTER, PERSON))
        return [who for who in cast if not self.knows(who)]

    def last_said(self, kind: type[Said], who: str, actual: str | None) -> str | None:
        """The words that players last had for a field of a listing that now holds `actual`."""
        if actual is None or not self.has_secrets(kind.tag_of(who)):
            return actual
        for entry, event in events_in(self.history.entries(tag=kind.tag_of(who), newest_first=True), kind):
            if event.who == who and not (event.secret or self.conceals(entry.number)):
                return event.text
        return None

    def knows_of_stats(self, who: str) -> bool:
        """Whether players were told that someone who began without stats has some, or have seen them used."""
        if self.sees(who) or not self.has_secrets(stats_tag(who)):
            return True
        given = next(self.history.entries(tag=stats_tag(who))).number
        commands = self.history.system.commands
        return not self.conceals(given) or any(
            who in entry.ids_in(needing_stats(commands[entry.verb]))
            for entry in self.history.entries(given, tag=f"who:{who}")
            if not self.conceals(entry.number)
        )

    def name(self, who: str, actual: str, at: int | None = None) -> str:
        """The last public name, now or `at` an entry, of one whose name was then `actual`."""
        for rename in reversed(self.renames(who, actual)):
            if rename.entry <= (self.history.number if at is None else at) and rename.new == actual:
                if not self.conceals(rename.entry):
                    break
                actual = rename.old
        return actual

    def renames(self, who: str, actual: str) -> Sequence[Rename]:
        """Those that may have given someone the name `actual`, in order.

        Struck renames count too, since they named the entries that were struck with them.
        """
        listing = self.history.state.roster.get(who)
        if listing and listing.name == actual and not listing.renamed:
            return ()
        return [rename for rename in self._renames(f"renamed:{who}") if rename.who == who]

    def once_called(self, name: str) -> list[str]:
        """Among these are all who have given up a name, in public or in secret."""
        return [rename.who for rename in self._renames(former_name_tag(name))]

    def _renames(self, tag: str) -> list[Rename]:
        found = self._lookups.renames
        if tag not in found:
            found[tag] = [
                Rename(entry.number, event.who, event.old, event.new)
                for entry in self.today.entries(tag=tag, struck=True)
                for event in entry.events_of(CharacterRenamed)
            ]
        return found[tag]

    def witnessed(self, who: str) -> Iterator[Event]:
        """What has happened to a known character in plain sight and in public, the latest first."""
        since = self._known_since(who) or 1
        for entry in self.history.entries(since - 1, tag=f"seen:{who}", newest_first=True):
            if not self.withholds(entry):
                for event in reversed(entry.events):
                    if event.plain_sight and not event.secret and event.involves()[:1] == (who,):
                        yield event

    def retired_unseen(self) -> dict[str, bool]:
        """For the Judge's known characters who may have left or come back in secret, whether they seem retired."""
        if (moved := self._lookups.came_or_went) is None:
            today = self.today
            tags = [f"kind:{event.kind}" for event in (CharacterRetired, CharacterReturned)]
            hidden = (n for n in today.state.secrecy if any(today.last_tagged(tag, n) == n for tag in tags))
            entries = (*today.entries(tag=ComingOrGoing.secret_tag, struck=True), *map(today.entry, hidden))
            moved = self._lookups.came_or_went = [event.who for _, event in events_in(entries, ComingOrGoing)]
        roster = self.history.state.roster
        return {
            who: self._was_seen_to_retire(who)
            for who in dict.fromkeys(moved)
            if who in roster and self.hides(who) and self.knows(who)
        }

    def _was_seen_to_retire(self, who: str) -> bool:
        seen = (event for event in self.witnessed(who) if isinstance(event, ComingOrGoing))
        return isinstance(next(seen, None), CharacterRetired)

    def mentions(self, entry: Entry) -> dict[str, str]:
        """Those whom the command refers to, with their true names at the time. An event need not involve them."""
        command = self.history.system.commands.get(entry.verb)
        ids = entry.ids_in(referring(command)) if command else []
        return {
            who: entry.names.get(who) or self._name_then(who, entry.number)
            for who in ids
            if self.sees(who) or self._listings(who)
        }

    def group_of(self, who: str) -> str:
        return next((listing.group for listing in self._listings(who)), "")

    def _name_then(self, who: str, at: int) -> str:
        name = self._listings(who)[-1].name
        for rename in reversed(self.renames(who, name)):
            if rename.entry > at and rename.new == name:
                name = rename.old
        return name

    def named_in(self, entry: Entry) -> list[str]:
        """Those whom the Judge's command names one by one.

        A command is stored with ids, so several of one group are taken to have been given by the group's name,
        as are those that it lists as `grouped`. One that is told to `reveal` names them all.
        """
        shows_all = entry.command.get("reveal")
        if (command := self.history.system.commands.get(entry.verb)) and not (command.reveals or shows_all):
            return []
        listings = {who: self._listings(who)[0] for who in self.mentions(entry)}
        heroes = [(entry.names.get(who), listing) for who, listing in listings.items() if not listing.npc]
        if entry.skipped or (entry.by and any(entry.by in (then, hero.player) for then, hero in heroes)):
            return []
        groups = Counter((created_in(who), listing.group) for who, listing in listings.items())
        grouped = entry.command.get("grouped", ())
        return [
            who
            for who, listing in listings.items()
            if shows_all
            or not (who in grouped or (listing.group and groups[created_in(who), listing.group] > 1))
        ]

    def _listings(self, who: str) -> list[Listing]:
        """As it was then, and as it is today."""
        return list(filter(None, (self.history.state.roster.get(who), self.today.state.roster.get(who))))

    def _known_since(self, who: str) -> int | None:
        created = created_in(who)
        if not 1 <= created <= self.today.number:
            return None
        if not self.conceals(created):
            return created
        first_named = self._lookups.first_named
        if (who, self.hero) not in first_named:
            first_named[who, self.hero] = self._first_named(who)
        number = first_named[who, self.hero]
        return None if number is None or self.conceals(number) else number

    def _first_named(self, who: str) -> int | None:
        """The entry that reveals a secret character. Other secret things are revealed only by `reveal`."""
        today, created = self.today, created_in(who)
        if not any(event.who == who for event in today.entry(created).events_of(CharacterJoined)):
            return None
        naming = (entry for entry in today.entries(created, tag=f"named:{who}") if self._reveals(entry, who))
        first = next((entry.number for entry in naming), None)
        # The index leaves out entries that were written as secrets, though `reveal` may have opened them.
        opened = (number for number, secret in today.state.secrecy.items() if not secret)
        for number in sorted({*opened, *today.state.told}):
            earlier = created < number < (first or today.number + 1)
            if earlier and today.stands(number) and self._reveals(today.entry(number), who):
                return number
        return first

    def _reveals(self, entry: Entry, who: str) -> bool:
        return self.today.audience(entry).includes(self.hero) and who in self.named_in(entry)
