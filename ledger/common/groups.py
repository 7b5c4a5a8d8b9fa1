"""Adding several alike at once: groups, copies and reinforcements (J4, E3, F16)."""

from collections.abc import Iterator
from itertools import count, islice
from typing import Annotated, Any, Self

from pydantic import Field

from ledger.command import Past
from ledger.common.characters import CharacterJoined, NewCharacter
from ledger.grammar import Wording, opt
from ledger.model.archive import loaded
from ledger.model.decision import Decision
from ledger.model.state import State
from ledger.names import created_in, key


def members_in_play(state: State, group: str) -> list[str]:
    """Those whom a newcomer under this name would join."""
    if not state.rules.get("groups.reinforce", True):
        return []
    # Each row of a roster comes here, so those in no group must cost next to nothing.
    wanted, listings = key(group), loaded(state.roster).items()
    return [who for who, it in listings if it.group and key(it.group) == wanted and not it.is_offstage]


def _free_names(state: State, group: str, members: list[str]) -> Iterator[str]:
    """A number is used again only if it was last that of a minion of an earlier group, who has retired."""
    begun = min(map(created_in, members))
    for number in count(1):
        holder = state.ids.get(key(name := f"{group} {number}"))
        if not holder or (
            (listing := state.roster[holder]).minion and listing.retired and created_in(holder) < begun
        ):
            yield name


class NewCharacters(NewCharacter):
    """A `character add` that can add a group, add to one, or copy a sheet."""

    count: Annotated[
        int | None,
        Field(ge=1, le=500),
        opt("Add so many. They are numbered, and their name means them all.", "N"),
        Wording("How many"),
    ] = None
    like: Annotated[
        str,
        opt(
            "Copy this character's or group's sheet, unhurt and with nothing earned.",
            "NAME",
            refers="character",
        ),
        Wording("Same sheet as", among="anyone"),
    ] = ""

    def resolved(self, history: Past, today: str) -> Self:
        """A group's name stands for its latest member, in play or not. Reinforcements without stats copy it."""
        resolver = history.resolver
        if self.no_stats:
            return super().resolved(history, today)
        if self.like and not resolver.exactly(self.like) and (member := resolver.newest_member(self.like)):
            return self.model_copy(update={"like": member})
        if not (self.like or self.gives_stats()) and (members := members_in_play(history.state, self.name)):
            return self.model_copy(update={"like": members[-1]})
        return super().resolved(history, today)

    def join_each(self, decision: Decision[Any]) -> Iterator[str]:
        """Adds them one by one, so that each one's sheet follows their joining."""
        state, minion = decision.state, self.as_minion()
        if members := members_in_play(state, self.name):
            like = state.roster[members[-1]]
            for name in list(islice(_free_names(state, like.group, members), self.count or 1)):
                who = decision.new_id()
                cast = {"npc": like.npc or self.npc or minion, "minion": like.minion or minion}
                decision.emit(
                    CharacterJoined(who=who, name=name, group=like.group, player=self.player, **cast)
                )
                yield who
        elif self.count:
            decision.resolver.check_new(self.name)
            for number in range(1, self.count + 1):
                yield self.join(decision, f"{self.name} {number}")
        else:
            yield self.join(decision)
