"""A campaign at one point, as one reader may see it. Every report starts here."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, cast

from typing_extensions import TypeVar

from ledger.audience import JUDGE_ALONE, Audience, whisper_to
from ledger.campaign import Campaign
from ledger.entry import ASKING, Entry
from ledger.errors import Refusal
from ledger.log.fold import evolve
from ledger.log.history import History
from ledger.log.read_models.sessions import Sitting
from ledger.model.changes import Change, ChangeTracker
from ledger.model.points import is_timed
from ledger.model.resolver import ANY, NameResolver
from ledger.model.state import CHARACTER, State
from ledger.names import SOMEONE
from ledger.story.calendar import game_time

if TYPE_CHECKING:
    from ledger.common.sessions import SessionStarted
    from ledger.log.cuts import Cut
    from ledger.log.timeline import Timeline
    from projections.redaction.knowledge import Knowledge

S = TypeVar("S", bound=State, default=State, covariant=True)


class ReplayStep(NamedTuple, Generic[S]):
    """An entry in a replay. `view` shows the state after it, until the replay moves on."""

    entry: Entry
    changes: tuple[Change, ...]
    view: "View[S]"


class View(Generic[S]):
    """A game's own reports take `View[ItsState]`. `View` alone has the state that all games share.

    `history` and `today` are not redacted. What is shown to players must come from the other members.
    Its reader is the Judge, or with `players` the player of the `hero` with that id, or else an onlooker.
    At a session or a date it has a `cut`, and the points on its sheets go by when they happened.
    """

    def __init__(
        self,
        history: History,
        players: bool = False,
        today: History | None = None,
        hero: str | None = None,
        cut: "Cut | None" = None,
    ) -> None:
        self.history = history
        self.players = players
        self.today = today or history
        self.system = history.system
        self.number = history.number
        self.hero = hero
        self.cut = cut

    @classmethod
    def of(
        cls,
        campaign: Campaign,
        as_of: int | str | None = None,
        players: bool = False,
        hero: str | None = None,
        as_player: str | None = None,
    ) -> "View[Any]":
        """The campaign now, or at a point. Its game is only known at run time, so any report may take it."""
        now = cls(campaign.history(), players, hero=hero)
        now = now if as_player is None else now.as_player(as_player)
        return now if as_of is None else now.at(as_of)

    @cached_property
    def known(self) -> "Knowledge":
        from projections.redaction.knowledge import Knowledge

        return Knowledge(self.history, self.today, self.hero, self.cut)

    @cached_property
    def state(self) -> S:
        """For players it has been through the redaction, and a foe whom they know has a blank sheet."""
        if not self.players:
            return cast(S, self.history.state)
        from projections.redaction.state import players_state

        return cast(S, players_state(self.known))

    @cached_property
    def resolver(self) -> NameResolver:
        """Finds whatever this reader knows of, whether or not they see its sheet."""
        return NameResolver(self.system, self.state)

    @property
    def cast(self) -> NameResolver:
        """`resolver`, which also finds those without stats."""
        return self.resolver.with_people()

    def game_time(self, number: int) -> str:
        """The game clock just after an entry, in words."""
        return game_time(self.history.state, self.history.clock_after(number))

    def at(self, point: int | str) -> "View[S]":
        if not is_timed(point):
            return self.as_recorded(point)
        from ledger.log.cuts import end_of

        if (cut := end_of(self.timeline, str(point).strip())).is_empty:
            self.whole.point(point)  # Refuses a day before anything happened.
        return self.by(cut)

    def by(self, cut: "Cut") -> "View[S]":
        return View(cut.history, self.players, self.today, self.hero, cut)

    @cached_property
    def whole(self) -> "View[S]":
        """The view that also has the entries which had happened by its cut and were recorded later."""
        return self.then(self.cut.today) if self.cut and self.cut.is_retimed else self

    @cached_property
    def timeline(self) -> "Timeline":
        from ledger.log.timeline import Timeline

        return self.cut.timeline if self.cut else Timeline(self.history)

    @cached_property
    def in_hindsight(self) -> "View[S]":
        """On its timeline each correction counts with what it corrects. The periods of one view share it."""
        from ledger.log.timeline import Timeline

        view = self.then(self.history)
        view.timeline = Timeline(self.history, hindsight=True)
        return view

    @property
    def sessions(self) -> list[Sitting]:
        """Those that had been played, in that order."""
        return self.cut.sessions if self.cut else self.history.sessions

    @property
    def caveat(self) -> str:
        """What its sheets take in or leave out, because it was recorded out of order."""
        return self.cut.caveat if self.cut else ""

    def then(self, history: History) -> "View[S]":
        """The same reader's view of an earlier history."""
        return View(history, self.players, self.today, self.hero)

    def with_state(self, state: State) -> History:
        """Its history with another state, on which a command can be rehearsed."""
        return History(self.history.log, self.number, state)

    def for_players(self) -> "View[S]":
        return self if self.players and not self.hero else View(self.history, True, self.today, cut=self.cut)

    def as_player(self, name: str) -> "View[S]":
        """What a hero's link gives. Only the Judge may look as someone else."""
        try:
            hero = self.resolver.find(name, CHARACTER)
        except Refusal as refusal:
            refusal.field = "as_player"
            raise
        if self.players and hero != self.hero:
            raise Refusal("Only the Judge can look as another player.", "Leave it out.", field="as_player")
        if self.state.roster[hero].npc:
            cause = "is one of the Judge's characters, and has no player."
            raise self.state.refusal(hero, cause, "Name a hero.", field="as_player")
        # The link of a hero who has left play only looks on.
        return View(
            self.history, True, self.today, None if self.state.roster[hero].retired else hero, self.cut
        )

    def point(self, point: int | str) -> int:
        """The number of the entry at which a point ends. Players cannot name a secret mark."""
        return self.history.point(point, self.state.marks)

    def as_recorded(self, point: int | str) -> "View[S]":
        """What was recorded by a point, whenever it happened."""
        return self.then(self.history.at(self.point(point)))

    def find(self, name: str, sort: str = ANY, people: bool = False) -> str:
        """The id of the one thing with a visible sheet that a name, or the start of one, refers to."""
        if (who := self.resolver.exactly(name, CHARACTER)) and not self._may_show(who):
            raise Refusal(f"Only the Judge sees {self.name(who)}'s sheet.", "The dossier has what you know.")
        return NameResolver(self.system, self.state, self._may_show, people).find(name, sort)

    def find_shown(self, name: str) -> str:
        """`find`, or else someone without stats."""
        return self.find(name, people=True)

    def _may_show(self, who: str) -> bool:
        return self.sees(who) or self.state.is_person(who)

    def name(self, who: str) -> str:
        return self.state.name_of(who) if who in self.state.roster else SOMEONE

    def listed(self, sort: str = CHARACTER) -> list[str]:
        """The ids of one sort of thing, in the order they were added."""
        # Only characters retire, so the other sorts are found without reading the archive.
        roster = self.history.state.roster if sort == CHARACTER else self.history.state.current()
        return [who for who, listing in roster.items() if listing.sort == sort and self.sees(who)]

    def in_play(self) -> list[str]:
        """The characters who have not retired."""
        return [who for who in self.history.state.in_play() if self.sees(who)]

    def player_characters(self) -> list[str]:
        """Those in play who are not the Judge's."""
        return [who for who in self.in_play() if not self.state.roster[who].npc]

    def sees(self, who: str) -> bool:
        """Whether this reader may see the sheet, if there is one. Players do not see NPCs' and secret pools'."""
        return self.known.sees(who) if self.players else not self.history.state.is_person(who)

    def knows(self, who: str) -> bool:
        """Whether this reader knows that it exists. Players do not know of secret characters and pools."""
        return who in self.state.roster

    def conceals(self, number: int) -> bool:
        """Whether an entry's cause is kept from this reader."""
        return self.players and self.known.conceals(number)

    def audience(self, entry: Entry) -> Audience:
        """Those who were in it then and still are, as far as this reader knows. A player knows of nobody else."""
        audience = self.known.audience(entry)
        if not (self.players and audience.secret):
            return audience
        return whisper_to(self.hero) if self.hero and audience.includes(self.hero) else JUDGE_ALONE

    def is_secret(self, entry: Entry) -> bool:
        """Whether it is kept from the table. That a request is goes without saying, for those who can read it."""
        audience = self.audience(entry)
        return audience.secret and not (audience.heroes and entry.verb in ASKING)

    def shown(self, entry: Entry) -> Entry:
        """The entry as this reader may see it."""
        state = self.history.state
        is_refiled = state.redated or state.swaps or "date" in entry.command
        if not (self.players or is_refiled or entry.number in state.reworded):
            return entry
        return self.as_written(self._reworded(entry))

    def as_written(self, entry: Entry) -> Entry:
        """`shown`, but in the words that the entry has, whatever was reworded since."""
        redated = self.history.state.redated
        if self.history.state.swaps or "date" in entry.command:
            from ledger.common.refiling import refiled

            entry = refiled(entry, self.history.state)
        if entry.session in redated:
            entry = entry._replace(day=redated[entry.session])
        if not self.players:
            return entry
        from projections.redaction.entries import redact

        return redact(entry, self.known)

    def sheet(self, who: str) -> Mapping[str, Any]:
        """The game's own keys of `show`: game state only, without real times or entry numbers."""
        return self.system.whole_sheet(self.state, who, self.name)

    def session(self, number: int) -> "SessionStarted":
        """A session's start, with the title and date that it has now."""
        from ledger.common.sessions import heading, heading_tag

        if not (entries := list(self.entries(tag=heading_tag(number)))):
            self.history.session_span(number)  # Refuses a session that does not exist.
        return heading(entries)

    @property
    def reworded(self) -> Mapping[int, tuple[int, ...]]:
        """`State.reworded`. Players get today's words, however far back they look."""
        return (self.today if self.players else self.history).state.reworded

    def _reworded(self, entry: Entry) -> Entry:
        if not (later := self.reworded.get(entry.number)):
            return entry
        from ledger.story.wording import latest_wording, with_wording

        text = latest_wording(
            self.known.rewordings(entry.number) if self.players else map(self.history.entry, later)
        )
        return with_wording(entry, text) if text else entry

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
        # The index knows the rows of an old log by sessions that have been given other numbers since.
        if not (self.players or (self.history.state.spared and str(tag).startswith("session:"))):
            return map(self.shown, entries)
        return (entry for entry in map(self.shown, entries) if not tag or tag in entry.tags())

    def counted(self, tag: str | None = None, newest_first: bool = False) -> Iterator[Entry]:
        """The entries whose points are on its sheets, in the order of the log."""
        if not (self.cut and self.cut.is_retimed):
            return self.entries(tag=tag, newest_first=newest_first)
        cut, recorded = self.cut, self.whole.entries(0, self.cut.last, tag=tag, newest_first=newest_first)
        return (entry for entry in recorded if cut.counts(entry.number))

    def replay(
        self, after: int = 0, upto: int | None = None, struck: bool = False
    ) -> Iterator[ReplayStep[S]]:
        """Folds the standing entries, one at a time.

        With `struck` it goes through every entry, with the campaign as it was when that was the last. So what was
        struck later still counts, and an undo is a step with changes of its own.
        """
        log = self.history.log
        then = self.then(History(log, after, None if struck else self.history.state_after(after)))
        before = None
        for entry in self.history.entries(after, upto, struck=struck):
            if not entry.amends:
                state, before = then.history.state, then.gauges(entry, before)
                evolve(self.system, state, entry)
                then = self.then(History(log, entry.number, state))
            elif struck:
                earlier, then = then, self.then(History(log, entry.number))
                watched = (who for who in earlier.state.current() if earlier.sees(who) and then.sees(who))
                before = ChangeTracker(self.system, earlier.state, watched)
            else:
                continue
            yield ReplayStep(self.shown(entry), before.changes(then.state), then)

    def gauges(self, entry: Entry, last: ChangeTracker | None = None) -> ChangeTracker:
        """The numbers that an entry is about to change, as this reader sees them, to compare with a later state."""
        whose = dict.fromkeys(who for event in entry.events for who in event.involves())
        return ChangeTracker(self.system, self.state, filter(self.sees, whose), last)
