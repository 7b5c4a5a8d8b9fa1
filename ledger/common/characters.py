"""Who is in the campaign. A system's own `character add` and `character edit` build on the bases here."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Self

from ledger.advice import TO_FILL, advise, retry, suggest
from ledger.command import Command, Past
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.grammar import USUAL, WHY, Label, NameArg, WhoArg, Wording, arg, opt
from ledger.model.decision import Decision, TimersPostponed
from ledger.model.state import Listing, State
from ledger.model.story import Career
from ledger.names import Names, key


class CharacterJoined(Personal):
    kind = "character_joined"
    plain_sight = True

    name: str
    npc: bool = False
    player: str = ""
    minion: bool = False
    group: str = ""

    def apply(self, state: State) -> None:
        listing = Listing(self.name, npc=self.npc, player=self.player, minion=self.minion, group=self.group)
        enlist(state, self.who, listing)
        take_part(state, self.who)

    def tell(self, names: Names) -> str:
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


class CharacterRetired(Personal):
    kind = "character_retired"
    plain_sight = True
    told = "{who} retires"

    def apply(self, state: State) -> None:
        listing = state.roster[self.who]
        listing.retired, listing.stopped_at = True, state.clock


class CharacterReturned(Personal):
    kind = "character_returned"
    plain_sight = True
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
    decision.system.retire(decision, who)
    decision.emit(CharacterRetired(who=who))


class NewCharacter(Command):
    section = "Characters"

    name: Annotated[Label, arg("NAME")]
    npc: Annotated[bool, opt("Not in the party, and hidden from players."), Wording("One of the Judge's")] = (
        False
    )
    player: Annotated[Label, opt("Who plays the character.", "NAME"), USUAL] = ""

    def join(self, decision: Decision[Any], name: str = "", minion: bool = False) -> str:
        """Adds the character and returns its id. Given a `name`, it joins the group that the command names."""
        decision.resolver.check_new(name or self.name)
        who = decision.new_id()
        group = self.name if name else ""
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


class CharacterEdit(Command):
    section = "Characters"
    exclusive = (("npc", "pc"),)
    remarks_wording: ClassVar = {"note": WHY}

    name: NameArg
    npc: Annotated[
        bool, opt("Take them out of the party, and hide them from players."), Wording("One of the Judge's")
    ] = False
    pc: Annotated[bool, opt("Make the character a player's."), Wording("A player's character")] = False
    player: Annotated[Label, opt("Who plays the character.", "NAME")] = ""

    def decide(self, decision: Decision[Any]) -> None:
        if not self.only_describes(decision.state):
            begin_edit(decision, self.name)
        listing = decision.state.roster[self.name]
        npc = (listing.npc or self.npc) and not self.pc
        player = self.player or listing.player
        if (npc, player) != (listing.npc, listing.player):
            decision.emit(
                CharacterRecast(who=self.name, npc=npc, player=player, minion=listing.minion and npc)
            )
        self.edit(decision)
        if all(isinstance(event, SheetEdited | TimersPostponed) for event in decision.events):
            raise Refusal(
                f"That would change nothing on {listing.name}'s sheet.", "Give the values that differ."
            )

    def only_describes(self, state: Any) -> bool:
        """Whether it changes only what the rules leave free, and so needs no reason and is no finding."""
        return False

    def edit(self, decision: Decision[Any]) -> None:
        """Emits the changes to the game's own part of the sheet."""
        raise NotImplementedError


class Rename(Command):
    """Change a name. The character's history follows it."""

    verb = "character rename"
    caption = "Rename"
    section = "Characters"
    example = 'character rename Ada "Lady Volt"'

    old: Annotated[str, arg("OLD", refers="character"), Wording("Who")]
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

    who: WhoArg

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

    who: Annotated[WhoArg, Wording(among="those away")]

    def resolved(self, history: Past, today: str) -> Self:
        """Here a group's name means those of it who are away."""
        resolver, roster = history.resolver, history.state.roster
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
