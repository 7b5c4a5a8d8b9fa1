"""GURPS's share in the annual."""

from collections.abc import Iterator, Sequence
from typing import cast

from ledger.entry import Entry, events_in
from ledger.gurps.characters.fatigue import Collapsed
from ledger.gurps.characters.powers import PowerCrippled
from ledger.gurps.sheets import CharacterSheet
from ledger.gurps.state import GurpsState
from ledger.gurps.stunts.attempts import StuntTried
from ledger.names import counted
from projections.gurps.highlights import dice
from projections.gurps.stunts import WORDING
from projections.lens import Moment, Portrait
from projections.story.moments import CLOSE_CALLS, STUNTS, told_under
from projections.view import View


def milestones(view: View[GurpsState], entries: Sequence[Entry]) -> Iterator[Moment]:
    """No stunt is mastered in GURPS, so it tells those that came off. The ledger decides no deaths."""
    tries: dict[tuple[str, str], list[tuple[int, bool]]] = {}
    for entry, event in events_in(entries, StuntTried):
        what = f"{event.ability} {WORDING[event.stunt].format(event.aim)}"
        tries.setdefault((event.who, what), []).append((entry.number, event.success))
    for (who, what), own in sorted(tries.items()):
        if won := [number for number, success in own if success]:
            tally = f"{counted(len(won), 'success', 'successes')} in {counted(len(own), 'try', 'tries')}"
            yield Moment(STUNTS, won[0], f"{view.name(who)}, {what}: {tally}", (who,))
    calls = told_under(CLOSE_CALLS, entries, Collapsed, PowerCrippled)
    yield from (call for call in calls if view.sees(call.who[0]))
    yield from dice(entries)


def portrait(view: View[GurpsState], who: str) -> Portrait:
    sheet = cast(CharacterSheet, view.sheet(who))
    attributes = {**sheet["attributes"], "HP": sheet["max_hp"], "FP": sheet["max_fp"]}
    return {
        "Attributes": {name: str(score) for name, score in attributes.items()},
        "Abilities": {
            name: counted(ability["points"], "point")
            for name, ability in sheet["abilities"].items()
            if not ability["improvised"]
        },
        "Skills": {name: str(level) for name, level in sheet["skills"].items()},
        "Traits": dict.fromkeys(sheet["traits"], ""),
    }
