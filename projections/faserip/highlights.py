"""FASERIP's share in the recap."""

from collections.abc import Iterator, Sequence
from functools import partial

from ledger.entry import Entry, events_in
from ledger.event import Event
from ledger.faserip.health.dying import TraitDisabled
from ledger.faserip.health.wounds import (
    Died,
    DyingBegan,
    DyingStopped,
    KnockedOut,
    RankLost,
    Revived,
    WentInsane,
    Wound,
)
from ledger.faserip.karma.advancement import Purchased
from ledger.faserip.karma.adventures import AdventureEnded, AdventureStarted
from ledger.faserip.rolls.results import Rolled, RollResult, RollSettled
from ledger.faserip.rolls.stunts import StuntAttempted, StuntEvent, StuntMastered, StuntSucceeded
from ledger.faserip.state import Faserip, stamina
from ledger.names import counted
from ledger.telling import in_one_line
from projections.faserip.popularity import fame_and_gear
from projections.lens import Moment
from projections.story.moments import (
    CLOSE_CALLS,
    STORY,
    STUNTS,
    Ending,
    best_and_worst,
    moment_of,
    told_under,
)
from projections.view import View


def highlights(view: View[Faserip], entries: Sequence[Entry]) -> Iterator[Moment]:
    yield from told_under(STORY, entries, AdventureStarted, AdventureEnded, Purchased)
    yield from _stunts(entries)
    yield from _close_calls(view, entries)
    yield from fame_and_gear(view, entries)
    yield from dice(view, entries)


def dice(view: View[Faserip], entries: Sequence[Entry]) -> Iterator[Moment]:
    return best_and_worst(entries, _die_of, partial(_as_settled, view))


def _stunts(entries: Sequence[Entry]) -> Iterator[Moment]:
    practice: dict[tuple[str, str], list[tuple[Entry, StuntEvent]]] = {}
    for entry, event in events_in(entries, StuntEvent):
        practice.setdefault((event.who, event.stunt), []).append((entry, event))
    for (who, stunt), steps in practice.items():
        events = [event for _, event in steps]
        successes = [event for event in events if isinstance(event, StuntSucceeded)]
        if tries := sum(isinstance(event, StuntAttempted) for event in events):
            text = f"{counted(len(successes), 'success', 'successes')} in {counted(tries, 'try', 'tries')}"
            if any(isinstance(event, StuntMastered) for event in events):
                text += ", and mastered"
            elif successes:
                text += f", now {successes[-1].success} of {successes[-1].goal}"
            yield Moment(STUNTS, steps[-1][0].number, f'{steps[-1][0].names_then[who]}, "{stunt}": {text}')


def _close_calls(view: View[Faserip], entries: Sequence[Entry]) -> Iterator[Moment]:
    """The heroes' close calls. An NPC's death is part of the story."""
    lowest: dict[tuple[str, bool], str] = {}
    for entry in entries:
        saved = {event.who for event in entry.events if isinstance(event, DyingStopped | Revived)}
        for event in entry.events:
            text = ""
            if isinstance(event, Wound) and not view.sees(event.who):
                if isinstance(event, Died | Revived):
                    yield moment_of(STORY, entry, event)
            elif isinstance(event, RankLost):
                lowest[event.who, event.mental] = f"{stamina(event.mental)} down to {event.rank}"
            elif isinstance(event, DyingStopped):
                depth = lowest.pop((event.who, event.mental), "")
                text = f"{entry.names_then[event.who]} is saved"
                if event.helper:
                    text += f" by {entry.names_then[event.helper]}"
                if depth:
                    text += f", with {depth}"
            elif isinstance(event, DyingBegan | Died | Revived | WentInsane | TraitDisabled) or (
                isinstance(event, KnockedOut) and event.who not in saved
            ):
                text = in_one_line(entry, event)
            elif isinstance(event, RollResult) and saved_by_karma(view.state, event):
                text = f"{entry.names_then[event.who]} passes a Kill check only by paying {event.karma} Karma"
            if text:
                yield Moment(CLOSE_CALLS, entry.number, text, event.involves())


def saved_by_karma(state: Faserip, roll: RollResult) -> bool:
    if not (roll.purpose == "Kill check" and roll.success and roll.karma):
        return False
    return roll.die < state.ladder.named(roll.column).needs(roll.need or "green") <= roll.total


def _as_settled(view: View[Faserip], entry: Entry, roll: Event) -> Ending:
    """A roll in words, with the color that it came to if it was left open."""
    assert isinstance(roll, Rolled)
    result = _settled(view, entry, roll)
    failed = result.color == "white" if result.success is None else not result.success
    return Ending(in_one_line(entry, result), failed)


def _settled(view: View[Faserip], entry: Entry, roll: Rolled) -> RollResult:
    if roll.success is None:
        for _, event in events_in(view.entries(entry.number, tag=f"who:{roll.who}"), RollResult):
            if event.who == roll.who:
                # Any other roll of theirs means that this one was settled in secret.
                settles = isinstance(event, RollSettled) and event.first_die == roll.die
                return event if settles else roll
    return roll


def _die_of(event: Event) -> float | None:
    return event.die if isinstance(event, Rolled) and event.who else None
