"""Storypath's share in the annual."""

from collections.abc import Iterator, Sequence
from typing import cast

from ledger.entry import Entry
from ledger.storypath.characters.injuries import Killed, TakenOut
from ledger.storypath.rolls.milestones import ActionEnded
from ledger.storypath.sheets import CharacterSheet
from ledger.storypath.state import StorypathState
from projections.lens import Moment, Portrait
from projections.story.moments import NEAR_DEATHS, STORY, told_under
from projections.storypath.highlights import dice, stunts
from projections.view import View


def milestones(view: View[StorypathState], entries: Sequence[Entry]) -> Iterator[Moment]:
    """A hero never dies in Storypath, so to be Taken Out is as near as they come."""
    for moment in told_under(STORY, entries, ActionEnded, Killed):
        if not any(view.state.roster[who].minion for who in moment.who[:1]):
            yield moment
    own = (*stunts(view, entries), *told_under(NEAR_DEATHS, entries, TakenOut))
    yield from (moment for moment in own if view.sees(moment.who[0]))
    yield from dice(view, entries)


def portrait(view: View[StorypathState], who: str) -> Portrait:
    sheet = cast(CharacterSheet, view.sheet(who))
    return {
        "Attributes": {name: str(dots) for name, dots in sheet["attributes"].items()},
        "Skills": {name: str(dots) for name, dots in sheet["skills"].items() if dots},
        "Weapons": dict.fromkeys(sheet["weapons"], ""),
    }
