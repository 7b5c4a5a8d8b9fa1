"""A campaign at one point, as the Judge or the players may see it. Every report starts here."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Generic, NamedTuple, cast

from typing_extensions import TypeVar

from ledger.campaign import Campaign
from ledger.entry import Entry
from ledger.log.fold import evolve
from ledger.log.history import History
from ledger.model.changes import Change, ChangeTracker
from ledger.model.resolver import ANY, NameResolver
from ledger.model.state import CHARACTER, State
from ledger.names import created_in
from projections.redaction import redact

S = TypeVar("S", bound=State, default=State, covariant=True)


class Step(NamedTuple, Generic[S]):
    """An entry in a replay. `view` shows the state after it, until the replay moves on."""

    entry: Entry
    changes: tuple[Change, ...]
    view: "View[S]"


class View(Generic[S]):
    """A game's own reports take `View[ItsState]`. `View` alone has the state that all games share.

    `history` and `state` are not redacted. What is shown to players must come from the other members.
    """

    def __init__(self, history: History, players: bool = False, today: History | None = None) -> None:
        self.history = history
        self.players = players
        self.today = today or history
        self.system = history.system
        self.number = history.number
        self._hidden: dict[str, bool] = {}

    @classmethod
    def of(cls, campaign: Campaign, as_of: int | str | None = None, players: bool = False) -> "View[Any]":
        """The campaign now, or at a point. Its game is only known at run time, so any report may take it."""
        now = cls(campaign.history(), players)
        return now if as_of is None else now.at(as_of)

    @property
    def state(self) -> S:
        return cast(S, self.history.state)

    @cached_property
    def resolver(self) -> NameResolver:
        return NameResolver(self.system, self.state, self.sees)

    def at(self, point: int | str) -> "View[S]":
        return View(self.history.at(self.point(point)), self.players, self.today)

    def for_players(self) -> "View[S]":
        return View(self.history, True, self.today)

    def point(self, point: int | str) -> int:
        """The number of the entry at which a point ends. Players cannot name a secret mark."""
        marks = {name: number for name, number in self.state.marks.items() if not self.conceals(number)}
        return self.history.point(point, marks)

    def start_of(self, point: int | str) -> int:
        """The entry just before a span that starts at this point, so that the point's own entry is included."""
        return self.point(point) - 1

    def find(self, name: str, sort: str = ANY) -> str:
        """The id of the one visible thing that a name, or the start of one, refers to."""
        return self.resolver.find(name, sort)

    def name(self, who: str) -> str:
        return self.state.name_of(who) if self.sees(who) else "someone"

    def listed(self, sort: str = CHARACTER) -> list[str]:
        """The ids of one sort of thing, in the order they were added."""
        # Only characters retire, so the other sorts are found without reading the archive.
        roster = self.state.roster if sort == CHARACTER else self.state.current()
        return [who for who, listing in roster.items() if listing.sort == sort and self.sees(who)]

    def in_play(self) -> list[str]:
        """The characters who have not retired."""
        return [who for who in self.state.in_play() if self.sees(who)]

    def player_characters(self) -> list[str]:
        """Those in play who are not the Judge's."""
        return [who for who in self.in_play() if not self.state.roster[who].npc]

    def sees(self, who: str) -> bool:
        """Whether this reader may see the sheet. Players do not see those of NPCs and secret pools."""
        return not (self.players and self._is_hidden(who))

    def conceals(self, number: int) -> bool:
        """Whether an entry's cause is kept from this reader."""
        return self.players and self.is_secret(self.today.entry(number))

    def is_secret(self, entry: Entry) -> bool:
        """What was secret then, or is today."""
        return self.history.is_secret(entry) or self.today.is_secret(entry)

    def shown(self, entry: Entry) -> Entry:
        """The entry as this reader may see it."""
        return redact(entry, self.system, self.is_secret(entry), self._is_hidden) if self.players else entry

    def entry(self, number: int) -> Entry:
        return self.shown(self.history.entry(number))

    def entries(
        self,
        after: int = 0,
        upto: int | None = None,
        *,
        tag: str | None = None,
        newest_first: bool = False,
        struck: bool = False,
    ) -> Iterator[Entry]:
        """As `History.entries`, but with a `tag` players do not learn that a secret entry has it."""
        entries = self.history.entries(after, upto, tag=tag, newest_first=newest_first, struck=struck)
        if not self.players:
            return entries
        return (entry for entry in map(self.shown, entries) if not tag or tag in entry.tags())

    def replay(self, after: int = 0, upto: int | None = None) -> Iterator[Step[S]]:
        """Folds the standing entries, one at a time."""
        state = self.history.state_after(after)
        for entry in self.history.entries(after, upto):
            tracker = ChangeTracker(self.system, state)
            evolve(self.system, state, entry, tracker)
            if not entry.amends:
                then: View[S] = View(History(self.history.log, entry.number, state), self.players, self.today)
                yield Step(
                    self.shown(entry), tuple(it for it in tracker.changes() if self.sees(it.who)), then
                )

    def _is_hidden(self, who: str) -> bool:
        if who not in self._hidden:
            listings = [it.state.roster[who] for it in (self.history, self.today) if who in it.state.roster]
            created = created_in(who)
            self._hidden[who] = (
                not listings
                or any(listing.npc for listing in listings)
                # A player's sheet is theirs to see, however it came about. A secret pool is not.
                or (listings[0].sort != CHARACTER and created > 1 and self.conceals(created))
            )
        return self._hidden[who]
