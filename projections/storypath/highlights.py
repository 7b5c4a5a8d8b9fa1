"""What a recap tells of a Storypath evening."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from ledger.entry import Entry, events_in
from ledger.event import Event
from ledger.names import capitalized
from ledger.spans import joined, say, term
from ledger.storypath.characters.injuries import BackInAction, Killed, TakenOut
from ledger.storypath.combat.scenes import SceneBegan
from ledger.storypath.rolls.milestones import ActionEnded, ActionStarted
from ledger.storypath.rolls.open_rolls import PoolRolled, RollClosed
from ledger.storypath.rolls.pools import LARGEST_POOL
from ledger.storypath.state import StorypathState
from ledger.storypath.stunts.buying import StuntBought
from ledger.storypath.stunts.general import FateTwisted
from ledger.telling import in_one_line
from projections.lens import Moment
from projections.story.moments import STORY, STUNTS, Ending, best_and_worst, told_under
from projections.view import View


def highlights(view: View[StorypathState], entries: Sequence[Entry]) -> Iterator[Moment]:
    yield from told_under(
        STORY, entries, SceneBegan, ActionStarted, ActionEnded, TakenOut, Killed, BackInAction
    )
    for entry, twist in events_in(entries, FateTwisted):
        text = f"{entry.names_then[twist.who]} twists Fate: {twist.detail}"
        yield Moment(STORY, entry.number, text, (twist.who,))
    yield from stunts(view, entries)
    yield from dice(view, entries)


def stunts(view: View[StorypathState], entries: Sequence[Entry]) -> Iterator[Moment]:
    """What each character bought, the favorite first."""
    bought: dict[str, Counter[str]] = {}
    first: dict[str, int] = {}
    for entry, event in events_in(entries, StuntBought):
        bought.setdefault(event.who, Counter())[event.stunt] += 1
        first.setdefault(event.who, entry.number)
    for who, own in bought.items():
        counts = [say(term(stunt), f" x{times}" if times > 1 else "") for stunt, times in own.most_common()]
        yield Moment(STUNTS, first[who], say(f"{view.name(who)}: ", joined(", ", counts)), (who,))


def dice(view: View[StorypathState], entries: Sequence[Entry]) -> Iterator[Moment]:
    return best_and_worst(entries, _luck, partial(_as_closed, view))


def _as_closed(view: View[StorypathState], entry: Entry, roll: Event) -> Ending:
    """A roll in words, with the Complication that later made it fail."""
    assert isinstance(roll, PoolRolled)
    text = in_one_line(entry, roll)
    if roll.success and roll.verb != "defense":
        rest = entry.events[entry.events.index(roll) :]
        later = (it for later in view.entries(entry.number, tag=f"who:{roll.who}") for it in later.events)
        for event in chain(rest, later):
            if isinstance(event, RollClosed) and event.who == roll.who and not event.guard:
                if event.spoiled:
                    return Ending(f"{text}, then failure: {capitalized(event.spoiled)}", True)
                break
    return Ending(text, not roll.success)


def _luck(event: Event) -> float | None:
    """Successes on the dice, over what the pool should give. A botch is worse than any failure."""
    if not isinstance(event, PoolRolled):
        return None
    expected = event.pool * (11 - event.target_number) / 10
    luck = event.hits - expected
    return luck - LARGEST_POOL if event.botch else luck
