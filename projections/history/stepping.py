"""A replay that waits: one entry at a time, forward or back, with the sheets as they stood."""

from collections.abc import Iterable, Iterator

from ledger.advice import advise, suggest
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.story.calendar import game_time
from projections.document import Block, Cell, Heading, Line, Table
from projections.lens import lens_of
from projections.sheets import side_by_side
from projections.view import View
from projections.wording.narration import told


class Stepper:
    """Each step is folded from the nearest snapshot, so going back costs no more than going on."""

    def __init__(self, view: View, after: int, upto: int) -> None:
        self.view = view
        self.after = after
        self.upto = upto
        self.number = after
        if not self.forward():
            raise Refusal(
                f"No entry from {after + 1} to {upto} stands.",
                advise("See the struck ones", suggest("log", struck=True).labelled("Show struck entries")),
            )

    def forward(self) -> bool:
        """Whether there was an entry to move to. `back` answers likewise."""
        return self._move_to_first(self.view.history.entries(self.number, self.upto))

    def back(self) -> bool:
        return self._back_from(self.number - 1)

    def go_to(self, point: int | str) -> None:
        """The last entry that stands at the point, or the nearest end of the replay."""
        if not self._back_from(min(self.view.point(point), self.upto)):
            self._move_to_first(self.view.history.entries(self.after, self.upto))

    def frame(self, sheets: bool = False) -> Iterator[Block]:
        """With `sheets`, the whole sheet of everyone involved rather than the table at a glance."""
        entry, changes, then = next(self.view.replay(self.number - 1, self.number))
        session = "" if entry.session is None else f", session {entry.session}"
        yield Heading(f"Entry {entry.number} of {self.upto}{session}, {game_time(then.state)}")
        yield from told(self.view, entry, changes)
        involved = [who for who in entry.names if then.sees(who)]
        if sheets and involved:
            for who in involved:
                yield from lens_of(then).page(then, who)
        else:
            yield from _glances(then, involved)

    def _back_from(self, number: int) -> bool:
        return self._move_to_first(self.view.history.entries(self.after, number, newest_first=True))

    def _move_to_first(self, entries: Iterable[Entry]) -> bool:
        number = next((entry.number for entry in entries if not entry.amends), None)
        self.number = number or self.number
        return number is not None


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
