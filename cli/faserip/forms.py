"""FASERIP on the web page."""

from collections.abc import Iterator

from cli.verbs.forms import Kit, Ladder
from ledger.faserip.state import Faserip
from projections.document import Block
from projections.faserip.advancement import advancement
from projections.faserip.character_sheet import next_step
from projections.faserip.mastery import mastery
from projections.lens import sheet_json
from projections.view import View

LONGEST_LADDER = 30
RECENT = 5


def panels(view: View[Faserip], who: str, last: int | None = RECENT) -> Iterator[Block]:
    yield from advancement(view, who, last).blocks
    if view.state.heroes[who].stunts:
        yield from mastery(view, who, last).blocks


def ladders(view: View[Faserip], who: str) -> Iterator[Ladder]:
    goal = view.state.number("stunts.mastery")
    for name, stunt in sheet_json(view, who)["stunts"].items() if goal <= LONGEST_LADDER else ():
        steps = [view.state.stunt_needs(successes) for successes in range(goal)]
        yield Ladder(name, goal if stunt["mastered"] else stunt["successes"], steps, next_step(stunt))


KIT = Kit(
    "Pools",
    panels=panels,
    ladders=ladders,
    history=lambda view, who: panels(view, who, None),
)
