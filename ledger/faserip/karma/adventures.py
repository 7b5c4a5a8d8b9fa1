"""Adventures, which refill luck and end temporary pools (K1, P3, P4)."""

from typing import Annotated

from ledger.command import Command
from ledger.errors import Refusal
from ledger.event import Event
from ledger.faserip.karma.pools import dissolve
from ledger.faserip.state import Adventure, Faserip, Ruling
from ledger.grammar import Label, arg
from ledger.names import Names


class AdventureStarted(Event):
    kind = "adventure_started"

    name: str
    entry: int

    def apply(self, state: Faserip) -> None:
        _turn_the_page(state, Adventure(self.name, self.entry))

    def tell(self, names: Names) -> str:
        return f"A new adventure: {self.name}"


class AdventureEnded(Event):
    kind = "adventure_ended"

    def apply(self, state: Faserip) -> None:
        _turn_the_page(state, None)

    def tell(self, names: Names) -> str:
        return "The adventure ends"


def _turn_the_page(state: Faserip, adventure: Adventure | None) -> None:
    state.adventure = adventure
    for pool in state.pools.values():
        pool.left.clear()


def _end(t: Ruling) -> None:
    for pool, it in t.state.pools.items():
        if it.temporary and not it.dissolved:
            dissolve(t, pool)
    t.emit(AdventureEnded())


class StartAdventure(Command):
    """Begin an adventure, which ends the one before and resets everyone's luck."""

    verb = "adventure start"
    section = "Campaign"
    example = 'adventure start "The Flood"'

    name: Annotated[Label, arg("NAME")]

    def decide(self, t: Ruling) -> None:
        if t.state.adventure:
            _end(t)
        for pool in t.state.pools:
            # Luck pooled between adventures would otherwise be there twice after the reset.
            if t.state.balance(pool, "luck"):
                dissolve(t, pool)
        t.emit(AdventureStarted(name=self.name, entry=t.number))
        if t.state.word("karma.starting") != "luck":
            return
        for who, hero in t.state.heroes.items():
            gap = 0 if t.state.roster[who].retired else hero.luck - t.state.balance(who, "luck")
            t.move("sources:luck", f"{who}:luck", max(0, gap), "luck", "luck refilled")
            t.move(f"{who}:luck", "losses:luck", max(0, -gap), "luck", "spare luck lapses")


class EndAdventure(Command):
    """End the adventure, and dissolve its temporary pools."""

    verb = "adventure end"
    section = "Campaign"
    example = "adventure end"

    def decide(self, t: Ruling) -> None:
        if not t.state.adventure:
            raise Refusal("No adventure is under way. Begin one with `adventure start NAME`.")
        _end(t)
