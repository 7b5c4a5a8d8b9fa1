"""Storypath's fights. One runs from a scene's first initiative or attack to the end of its rounds."""

from collections.abc import Iterator, Sequence

from ledger.common.sessions import SessionEnded
from ledger.entry import Entry
from ledger.names import counted
from ledger.storypath.characters.injuries import Killed, TakenOut
from ledger.storypath.combat.scenes import InitiativeRolled, RoundBegan, RoundsEnded, SceneBegan
from ledger.storypath.derived import can_act
from ledger.storypath.rolls.open_rolls import PoolRolled
from ledger.storypath.state import StorypathState
from projections.lens import Moment
from projections.story.fights import FightNotes
from projections.view import View


def fights(view: View[StorypathState], entries: Sequence[Entry]) -> Iterator[Moment]:
    fight = None
    for entry in entries:
        for event in entry.events:
            if isinstance(event, InitiativeRolled) or (isinstance(event, PoolRolled) and event.attack):
                fight = fight or FightNotes(entry)
                fight.include(view, (who for who in event.involves() if who in view.state.sheets))
            elif fight is None:
                continue
            elif isinstance(event, RoundBegan):
                fight.length = counted(event.number, "round")
            elif isinstance(event, TakenOut | Killed):
                fight.fallen[event.who] = "dead" if isinstance(event, Killed) else "down"
            elif isinstance(event, RoundsEnded | SceneBegan | SessionEnded):
                fight.ended = True
                yield from fight.told(view)
                fight = None
        if fight:
            fight.witness(entry)
    if fight:
        yield from fight.told(view)


def is_up(view: View[StorypathState], who: str) -> bool:
    return can_act(view.state, who)
