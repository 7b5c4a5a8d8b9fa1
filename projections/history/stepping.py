"""A replay that waits: one entry at a time, forward or back, with the sheets as they stood."""

from collections.abc import Iterable, Iterator

from ledger.advice import advise, suggest
from ledger.errors import Refusal
from ledger.story.calendar import game_time
from projections.document import Block, Cell, Heading, Line, Table
from projections.lens import lens_of
from projections.periods import Period
from projections.sheets import side_by_side
from projections.view import View
from projections.wording.narration import told


class Stepper:
    """Each step is folded from the nearest snapshot, so going back costs no more than going on.

    Where things were recorded out of order, it is folded from the beginning of the replay.
    """

    def __init__(self, span: Period) -> None:
        self.span = span
        self.view = span.view
        self.numbers = span.numbers
        self.place = -1
        if not self.forward():
            raise Refusal(
                f"No entry from {span.start.number + 1} to {span.end.number} stands.",
                advise("See the struck ones", suggest("log", struck=True).labelled("Show struck entries")),
            )

    def forward(self) -> bool:
        """Whether there was an entry to move to. `back` answers likewise."""
        return self._move_to_first(range(self.place + 1, len(self.numbers)))

    def back(self) -> bool:
        return self._move_to_first(reversed(range(self.place)))

    def go_to(self, point: int | str) -> None:
        """The last entry that stands at the point, or the nearest end of the replay."""
        places, then = range(len(self.numbers)), self.view.at(point)
        if then.cut:
            reached = sum(map(then.cut.holds, self.numbers))
        elif then.number in self.numbers:
            reached = self.numbers.index(then.number) + 1
        else:
            reached = sum(number <= then.number for number in self.numbers)
        if not self._move_to_first(reversed(places[:reached])):
            self._move_to_first(places)

    def frame(self, sheets: bool = False) -> Iterator[Block]:
        """With `sheets`, the whole sheet of everyone involved rather than the table at a glance."""
        number = self.numbers[self.place]
        steps = self.view.replay(number - 1, number) if self.span.is_as_recorded else self.span.replay()
        entry, changes, then = next(step for step in steps if step.entry.number == number)
        session = "" if entry.session is None else f", session {entry.session}"
        yield Heading(f"Entry {entry.number} of {max(self.numbers)}{session}, {game_time(then.state)}")
        yield from told(self.view, entry, changes)
        involved = [who for who in entry.names if then.sees(who)]
        if sheets and involved:
            for who in involved:
                yield from lens_of(then).page(then, who)
        else:
            yield from _glances(then, involved)

    def _move_to_first(self, places: Iterable[int]) -> bool:
        history = self.view.history
        for place in places:
            if history.stands(number := self.numbers[place]) and not history.entry(number).amends:
                self.place = place
                return True
        return False


def _glances(view: View, involved: list[str]) -> Iterator[Block]:
    roster = view.state.roster
    names = {
        who: Cell(f"> {view.name(who)}", "strong") if who in involved else Cell(f"  {view.name(who)}")
        for who in view.listed()
        if who in involved or not (roster[who].npc or roster[who].retired)
    }
    headers, rows = side_by_side(view, names)
    yield Table(["  Name", *headers], rows) if rows else Line("Nobody is in play yet.", "dim")
    yield from lens_of(view).table_page(view)
