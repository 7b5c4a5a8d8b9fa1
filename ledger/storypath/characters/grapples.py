"""A grapple binds two characters. The one who is not in control holds the Complication `grappled`."""

from ledger.storypath.events import CharacterEvent
from ledger.storypath.state import GRAPPLED, Complication, StorypathState


class GrappleEstablished(CharacterEvent):
    kind = "grapple_established"
    told = "{who} grapples {other}, who is Grappled {level}"
    plain_sight = True

    level: int

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).grappling, state.fight(self.other).grappling = self.other, self.who
        state.fight(self.other).complications[GRAPPLED] = Complication(self.level, self.who, lasting=True)


class ControlGained(CharacterEvent):
    kind = "control_gained"
    told = "{who} takes control, and {other} is Grappled {level}"
    plain_sight = True

    level: int

    def apply(self, state: StorypathState) -> None:
        _clear_hold(state, self.who, self.other)
        state.fight(self.other).complications[GRAPPLED] = Complication(self.level, self.who, lasting=True)


class GrapplersPinned(CharacterEvent):
    kind = "grapplers_pinned"
    told = "{who} pins {other}: both have {amount} less Defense against others"
    plain_sight = True

    amount: int

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).pinned = state.fight(self.other).pinned = self.amount


class GrappleEnded(CharacterEvent):
    kind = "grapple_ended"
    told = "The grapple between {who} and {other} ends"
    plain_sight = True

    def apply(self, state: StorypathState) -> None:
        _clear_hold(state, self.who, self.other)
        for fight in (state.fight(self.who), state.fight(self.other)):
            fight.grappling = ""
            fight.boosts = [boost for boost in fight.boosts if boost.cause != "position"]
            for complication in fight.complications.values():
                complication.held_down = False


def _clear_hold(state: StorypathState, *grapplers: str) -> None:
    for fight in map(state.fight, grapplers):
        fight.complications.pop(GRAPPLED, None)
        fight.pinned = 0


def release(state: StorypathState, who: str) -> list[GrappleEnded]:
    other = state.fight(who).grappling
    return [GrappleEnded(who=who, other=other)] if other else []
