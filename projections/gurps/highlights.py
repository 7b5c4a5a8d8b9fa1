"""What a recap tells of a GURPS session: links, stunts, close calls, and the best and worst rolls."""

from collections.abc import Iterator, Sequence

from ledger.entry import Entry
from ledger.event import Event
from ledger.gurps.characters.fatigue import Collapsed
from ledger.gurps.characters.powers import PowerCrippled
from ledger.gurps.links.membership import MemberLinked
from ledger.gurps.rolls import OUTCOMES, SuccessRolled
from ledger.gurps.state import GurpsState
from ledger.gurps.stunts.attempts import StuntTried
from ledger.names import listed
from ledger.telling import in_one_line
from projections.gurps.stunts import WORDING
from projections.lens import Moment
from projections.story.moments import CLOSE_CALLS, STUNTS, Ending, best_and_worst, told_under
from projections.view import View


def highlights(view: View[GurpsState], entries: Sequence[Entry]) -> Iterator[Moment]:
    for entry in entries:
        names = entry.names_then
        if linked := entry.events_of(MemberLinked):
            members = listed(names[member.who] for member in linked)
            yield Moment(STUNTS, entry.number, f'"{names[linked[0].link]}" links {members}')
        for event in entry.events_of(StuntTried):
            what = f"{event.ability} {WORDING[event.stunt].format(event.aim)}"
            if event.maintained:
                what += ", maintained"
            result = OUTCOMES[event.success, event.critical].lower()
            yield Moment(STUNTS, entry.number, f"{names[event.who]}, {what}: {result}, {event.fp} FP")
    yield from told_under(CLOSE_CALLS, entries, Collapsed, PowerCrippled)
    yield from dice(entries)


def dice(entries: Sequence[Entry]) -> Iterator[Moment]:
    return best_and_worst(entries, _luck, _ending)


def _ending(entry: Entry, roll: Event) -> Ending:
    assert isinstance(roll, SuccessRolled)
    return Ending(in_one_line(entry, roll), not roll.success)


def _luck(event: Event) -> float | None:
    """How lucky a roll was. A low total is a good one."""
    return -sum(event.faces) if isinstance(event, SuccessRolled) and event.faces else None
