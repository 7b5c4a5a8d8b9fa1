"""FASERIP's share in the recap, the dossier and the briefing: fights, wounds and stunts."""

from collections.abc import Iterator, Sequence

from ledger.entry import Entry, events_in
from ledger.event import Event
from ledger.faserip.fight_state import HEROES
from ledger.faserip.fights.blows import AttackMade
from ledger.faserip.fights.ending import FightEnded
from ledger.faserip.fights.joining import FightBegan, FightJoined, FightLeft
from ledger.faserip.health.wounds import Died, DyingBegan, KnockedOut
from ledger.faserip.state import Faserip
from ledger.names import counted
from projections.lens import Moment
from projections.story.fights import FightNotes
from projections.view import View

# A stunt is near mastery within this many successes.
NEAR = 3
# A fight of more turns than this was left open through a wait, so its length means nothing.
LONGEST_FIGHT = 100


def fights(view: View[Faserip], entries: Sequence[Entry]) -> Iterator[Moment]:
    fight = None
    for entry, event in events_in(entries, Event):
        # A fight may have begun before these entries did.
        if fight is None and isinstance(event, FightBegan | FightJoined | AttackMade | FightEnded):
            fight = FightNotes(entry)
        if fight is None:
            continue
        if event.in_scene:
            fight.witness(entry)
        _note(view, fight, event)
        if fight.ended:
            yield from fight.told(view)
            fight = None
    if fight:
        yield from fight.told(view)


def _note(view: View[Faserip], fight: FightNotes, event: Event) -> None:
    if isinstance(event, FightJoined):
        fight.sides[event.who] = event.side == HEROES
        if view.state.rules["initiative.idle_fought"]:
            fight.actors.add(event.who)
    elif isinstance(event, FightLeft) and event.who not in fight.actors:
        fight.sides.pop(event.who, None)
    elif isinstance(event, AttackMade | FightEnded):
        fight.include(view, event.involves())
    elif isinstance(event, KnockedOut | DyingBegan | Died):
        fight.fallen[event.who] = "dead" if isinstance(event, Died) else "down"
    if isinstance(event, FightEnded):
        fight.ended = True
        # A hero who fell with a check still due has no other event that says so.
        for who in event.defeated:
            fight.fallen.setdefault(who, "down")
        if event.turns <= LONGEST_FIGHT:
            fight.length = counted(event.turns, "turn")


def hurt(view: View[Faserip], who: str) -> str:
    hero = view.state.heroes[who]
    words = [] if hero.status == "conscious" else [hero.status]
    for mental, label in ((False, "Health"), (True, "mental Health")):
        track = hero.track(mental)
        if track.points < hero.maximum(mental):
            words.append(f"{label} {track.points:,} of {hero.maximum(mental):,}")
        if track.lowered is not None:
            words.append(f"{'Psyche' if mental else 'Endurance'} still lowered")
    return ", ".join(words)


def is_up(view: View[Faserip], who: str) -> bool:
    return view.state.is_up(who)


def last_side(view: View[Faserip], who: str) -> bool | None:
    joinings = events_in(view.entries(tag=f"seen:{who}", newest_first=True), FightJoined)
    return next((joined.side == HEROES for _, joined in joinings if joined.who == who), None)


def contacts(view: View[Faserip], who: str) -> list[str]:
    return list(view.state.heroes[who].contacts)


def near_mastery(view: View[Faserip], who: str) -> Iterator[str]:
    needed = view.state.number("stunts.mastery")
    for name, stunt in view.state.heroes[who].stunts.items():
        left = needed - stunt.successes
        if stunt.successes and 0 < left <= NEAR and not (stunt.mastered or stunt.forbidden):
            yield f'{view.name(who)}, "{name}": {counted(left, "success", "successes")} to go'
