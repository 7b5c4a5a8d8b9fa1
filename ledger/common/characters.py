"""Who is in the campaign. A system's own `character add` and `character edit` build on the bases here."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from ledger.advice import TO_FILL, advise, retry, suggest
from ledger.command import Command, Past
from ledger.common.cast import CastOptions, StatsGiven
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.grammar import USUAL, WHY, Label, Who, Wording, arg, opt
from ledger.model.decision import Decision, TimersPostponed
from ledger.model.state import CHARACTER, PEOPLE, PERSON, Listing, State
from ledger.model.story import Career
from ledger.names import Names, key
from ledger.spans import FieldName, say

CastArg = Annotated[Who, Field(min_length=1), arg("WHO", refers="who", people=True)]


class CharacterJoined(Personal):
    kind = "character_joined"
    plain_sight = True

    name: str
    npc: bool = False
    player: str = ""
    minion: bool = False
    group: str = ""
    no_stats: bool = False

    def tags(self) -> Iterable[str]:
        return (*super().tags(), *([PEOPLE] if self.no_stats else []))

    def apply(self, state: State) -> None:
        sort = PERSON if self.no_stats else CHARACTER
        listing = Listing(self.name, sort, self.npc, self.player, self.minion, self.group)
        enlist(state, self.who, listing)
        take_part(state, self.who)

    def tell(self, names: Names) -> str:
        if self.no_stats:
            return f"{self.name} enters the story, without stats"
        joins = f"{self.name} joins the campaign"
        if self.minion:
            return f"{joins}, a minion"
        if self.npc:
            return f"{joins}, an NPC"
        return f"{joins}, played by {self.player}" if self.player else joins


def former_name_tag(name: str) -> str:
    """The index term of the entries that took a name from someone. It is escaped, since any text may be asked for."""
    return f"formerly:{key(name)!a}"[:200]


class CharacterRenamed(Personal):
    kind = "character_renamed"
    told = "{old} is now called {new}"

    old: str
    new: str

    def apply(self, state: State) -> None:
        listing = state.roster[self.who]
        if state.ids.get(key(listing.name)) == self.who:
            del state.ids[key(listing.name)]
        listing.name, listing.renamed = self.new, True
        state.ids[key(self.new)] = self.who

    def tags(self) -> Iterable[str]:
        return (*super().tags(), f"renamed:{self.who}", former_name_tag(self.old))


class CharacterRecast(Personal):
    kind = "character_recast"

    npc: bool
    player: str
    minion: bool = False

    def apply(self, state: State) -> None:
        listing = state.roster[self.who]
        listing.npc, listing.player, listing.minion = self.npc, self.player, self.minion
        take_part(state, self.who)

    def tell(self, names: Names) -> str:
        role = "a minion" if self.minion else "an NPC" if self.npc else "a player character"
        return f"{names[self.who]} is {role}" + (f", played by {self.player}" if self.player else "")


class SheetEdited(Personal):
    """Marks the events after it as the Judge's edit rather than the result of play."""

    kind = "sheet_edited"
    told = "{who}'s sheet is edited"


class ComingOrGoing(Personal):
    """Someone leaves play, or comes back."""

    plain_sight = True
    secret_tag: ClassVar[str] = "secret coming or going"

    def secret_tags(self) -> Iterable[str]:
        return (self.secret_tag,)


class CharacterRetired(ComingOrGoing):
    kind = "character_retired"
    told = "{who} retires"

    def apply(self, state: State) -> None:
        listing = state.roster[self.who]
        listing.retired, listing.stopped_at = True, state.clock


class CharacterReturned(ComingOrGoing):
    kind = "character_returned"
    told = "{who} returns"

    def apply(self, state: State) -> None:
        listing = state.roster[self.who]
        listing.retired = listing.absent = False
        take_part(state, self.who)


def enlist(state: State, who: str, listing: Listing) -> None:
    state.roster[who] = listing
    state.ids[key(listing.name)] = who


def take_part(state: State, who: str) -> None:
    """Count the open session, if any, as one that a hero in play attends."""
    listing = state.roster[who]
    if not listing.npc:
        career = state.careers.setdefault(who, Career())
        if (session := state.open_session) is not None and not (listing.retired or listing.absent):
            career.attend(session)


def retire(decision: Decision[Any], who: str) -> None:
    if decision.state.has_sheet(who):
        decision.system.retire(decision, who)
    decision.emit(CharacterRetired(who=who))


class NewCharacter(CastOptions):
    section = "Characters"

    name: Annotated[Label, arg("NAME")]
    npc: Annotated[bool, opt("Not in the party, and hidden from players."), Wording("One of the Judge's")] = (
        False
    )
    player: Annotated[Label, opt("Who plays the character.", "NAME"), USUAL] = ""
    no_stats: Annotated[
        bool,
        opt(
            "Someone, somewhere or some organisation that is only in the story. An edit can give them stats."
        ),
        Wording("No stats"),
    ] = False

    def decide(self, decision: Decision[Any]) -> None:
        if self.no_stats:
            self._add_person(decision)
            return
        self.check_sheet(decision)
        for who in self.join_each(decision):
            self.write_sheet(decision, who)
            self.describe(decision, who)

    def gives_stats(self) -> bool:
        """Whether it says enough for a sheet of its own."""
        raise NotImplementedError

    def check_sheet(self, decision: Decision[Any]) -> None:
        """Refuses, before anyone joins, options that make no sheet."""

    def write_sheet(self, decision: Decision[Any], who: str) -> None:
        """Emits a first sheet, with its opening balances."""
        raise NotImplementedError

    def as_minion(self) -> bool:
        return False

    def join_each(self, decision: Decision[Any]) -> Iterator[str]:
        yield self.join(decision)

    def _add_person(self, decision: Decision[Any]) -> None:
        for field in self.given_besides("no_stats", "npc"):
            raise Refusal(
                say("Someone without stats takes no ", FieldName(field), "."),
                "Leave it out, or add them with stats.",
                field=field,
            )
        decision.resolver.check_new(self.name)
        who = decision.new_id()
        decision.emit(CharacterJoined(who=who, name=self.name, npc=True, no_stats=True))
        self.describe(decision, who)

    def join(self, decision: Decision[Any], name: str = "") -> str:
        """Adds the character and returns its id. Given a `name`, it joins the group that the command names."""
        decision.resolver.check_new(name or self.name)
        who = decision.new_id()
        group = self.name if name else ""
        minion = self.as_minion()
        npc = self.npc or minion
        decision.emit(
            CharacterJoined(
                who=who, name=name or self.name, npc=npc, player=self.player, minion=minion, group=group
            )
        )
        return who


def begin_edit(decision: Decision[Any], who: str) -> None:
    """Marks what follows as the Judge's edit, which needs a reason."""
    if not decision.note:
        raise Refusal(
            "An edit changes a sheet outside the rules.",
            advise("Say why", retry(note=TO_FILL).labelled("Give a reason")),
        )
    decision.emit(SheetEdited(who=who))


class CharacterEdit(CastOptions):
    section = "Characters"
    # The game's `character add`, which writes the first sheet of someone who had none.
    adding: ClassVar[type[NewCharacter]]
    exclusive: ClassVar[tuple[tuple[str, ...], ...]] = (("npc", "pc"),)
    remarks_wording: ClassVar = {"note": WHY}

    name: Annotated[str, arg("NAME", refers=CHARACTER, people=True), Wording("Who")]
    npc: Annotated[
        bool, opt("Take them out of the party, and hide them from players."), Wording("One of the Judge's")
    ] = False
    pc: Annotated[bool, opt("Make the character a player's."), Wording("A player's character")] = False
    player: Annotated[Label, opt("Who plays the character.", "NAME")] = ""

    def decide(self, decision: Decision[Any]) -> None:
        listing = decision.state.roster[self.name]
        if self.needs_a_reason(decision.state):
            begin_edit(decision, self.name)
        if listing.sort != PERSON:
            self._recast(decision)
            self.edit(decision)
        elif given := self.given_besides("npc"):
            self._give_stats(decision, given)
        self.describe(decision, self.name)
        if all(isinstance(event, SheetEdited | TimersPostponed) for event in decision.events):
            if listing.sort == PERSON:
                raise decision.state.refusal(
                    self.name, "would not change.", "Give their stats, a description or their whereabouts."
                )
            raise Refusal(
                f"That would change nothing on {listing.name}'s sheet.", "Give the values that differ."
            )

    def _give_stats(self, decision: Decision[Any], given: dict[str, Any]) -> None:
        """As `character add` would have, so it needs no reason."""
        listing = decision.state.roster[self.name]
        shared = {field: value for field, value in given.items() if field in self.adding.model_fields}
        about = listing.about if self.about is None else self.about
        adding = self.adding.model_construct(name=listing.name, about=about, **shared)
        if not adding.gives_stats() or given.keys() - {*shared, "pc"}:
            raise decision.state.refusal(self.name, "has no stats to change.", "Give their abilities first.")
        adding.check_sheet(decision)
        decision.emit(StatsGiven(who=self.name))
        self._recast(decision)
        if adding.as_minion():
            decision.emit(CharacterRecast(who=self.name, npc=True, player=listing.player, minion=True))
        adding.write_sheet(decision, self.name)

    def _recast(self, decision: Decision[Any]) -> None:
        listing = decision.state.roster[self.name]
        npc = (listing.npc or self.npc) and not self.pc
        player = self.player or listing.player
        if (npc, player) != (listing.npc, listing.player):
            decision.emit(
                CharacterRecast(who=self.name, npc=npc, player=player, minion=listing.minion and npc)
            )

    def needs_a_reason(self, state: State) -> bool:
        return state.has_sheet(self.name) and not self.only_describes(state)

    def only_describes(self, state: Any) -> bool:
        """Whether it changes only what the rules leave free, and so needs no reason and is no finding."""
        return (self.about, self.whereabouts) != (None, None) and not self.given_besides()

    def edit(self, decision: Decision[Any]) -> None:
        """Emits the changes to the game's own part of the sheet."""
        raise NotImplementedError


class Rename(Command):
    """Change a name. The character's history follows it."""

    verb = "character rename"
    caption = "Rename"
    section = "Characters"
    example = 'character rename Ada "Lady Volt"'

    old: Annotated[str, arg("OLD", refers="character", people=True), Wording("Who")]
    new: Annotated[Label, arg("NEW"), Wording("New name")]

    def decide(self, decision: Decision[State]) -> None:
        decision.resolver.check_new(self.new, renaming=self.old)
        decision.emit(CharacterRenamed(who=self.old, old=decision.name(self.old), new=self.new))


class Retire(Command):
    """Take characters out of the party. Their sheets and history stay."""

    verb = "character retire"
    caption = "Retire"
    section = "Characters"
    example = "character retire Ada"

    who: CastArg

    def decide(self, decision: Decision[State]) -> None:
        for who in self.who:
            if decision.state.roster[who].retired:
                back = advise(
                    "Bring them back", suggest("character return", who=(decision.state.named(who),))
                )
                raise decision.state.refusal(who, "has already retired.", back, field="who")
            retire(decision, who)


class Return(Command):
    """Bring back characters who are retired or absent."""

    verb = "character return"
    caption = "Bring back"
    section = "Characters"
    example = "character return Ada"

    who: Annotated[CastArg, Wording(among="those away")]

    def resolved(self, history: Past, today: str) -> Self:
        """Here a group's name means those of it who are away."""
        resolver, roster = history.resolver.with_people(), history.state.roster
        texts: list[str] = []
        for text in self.who:
            group = [] if resolver.exactly(text) else resolver.members(text)
            texts += [who for who in group if roster[who].retired or roster[who].absent] or [text]
        return self.model_copy(update={"who": resolver.who(tuple(texts))})

    def decide(self, decision: Decision[State]) -> None:
        for who in self.who:
            listing = decision.state.roster[who]
            if not (listing.retired or listing.absent):
                status = advise("See who is in play", suggest("status"))
                raise decision.state.refusal(who, "is neither retired nor absent.", status, field="who")
            decision.emit(CharacterReturned(who=who))
