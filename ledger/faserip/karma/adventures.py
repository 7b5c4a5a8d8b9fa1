"""Adventures, which refill luck and end temporary pools (K1, P3, P4)."""

from typing import Annotated

from ledger.advice import TO_FILL, advise, suggest
from ledger.command import Command
from ledger.common.counters import refill
from ledger.errors import Refusal
from ledger.event import Event
from ledger.faserip.karma.pools import dissolve
from ledger.faserip.state import Adventure, Faserip
from ledger.grammar import Label, arg
from ledger.model.decision import Decision


class AdventureStarted(Event):
    kind = "adventure_started"
    told = "A new adventure: {name}"

    name: str
    entry: int

    def apply(self, state: Faserip) -> None:
        _set_adventure(state, Adventure(self.name, self.entry))


class AdventureEnded(Event):
    kind = "adventure_ended"
    told = "The adventure ends"

    def apply(self, state: Faserip) -> None:
        _set_adventure(state, None)


def _set_adventure(state: Faserip, adventure: Adventure | None) -> None:
    state.adventure = adventure
    for pool in state.pools.values():
        pool.left.clear()


def _end(decision: Decision[Faserip]) -> None:
    for pool, team in decision.state.pools.items():
        if team.temporary and not team.dissolved:
            dissolve(decision, pool)
    decision.emit(AdventureEnded())


class StartAdventure(Command):
    """Begin an adventure, which ends the one before and resets everyone's luck."""

    verb = "adventure start"
    section = "Campaign"
    example = 'adventure start "The Flood"'

    name: Annotated[Label, arg("NAME")]

    def decide(self, decision: Decision[Faserip]) -> None:
        if decision.state.adventure:
            _end(decision)
        for pool in decision.state.pools:
            # Luck pooled between adventures would otherwise be there twice after the reset.
            if decision.state.balance(pool, "luck"):
                dissolve(decision, pool)
        decision.emit(AdventureStarted(name=self.name, entry=decision.number))
        refill(decision, "adventure")
        if decision.state.word("karma.starting") != "luck":
            return
        for who in decision.state.in_play():
            gap = decision.state.heroes[who].luck - decision.state.balance(who, "luck")
            decision.move("sources:luck", f"{who}:luck", max(0, gap), "luck", "luck refilled")
            decision.move(f"{who}:luck", "losses:luck", max(0, -gap), "luck", "spare luck lapses")


class EndAdventure(Command):
    """End the adventure, and dissolve its temporary pools."""

    verb = "adventure end"
    section = "Campaign"

    def decide(self, decision: Decision[Faserip]) -> None:
        if not decision.state.adventure:
            raise Refusal(
                "No adventure is under way.",
                advise("Begin one", suggest("adventure start", name=TO_FILL).labelled("Start an adventure")),
            )
        _end(decision)
