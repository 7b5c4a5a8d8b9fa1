"""A stretch of a campaign between two points, and what belongs to it by when it happened."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.log.cuts import Cut, beginning_of, count, end_of
from ledger.log.fold import evolve
from ledger.log.history import History
from ledger.log.read_models.sessions import Sitting
from ledger.log.working_state import copy_of
from ledger.model.accounts import owner
from ledger.model.points import DATE, is_timed
from ledger.model.state import State
from ledger.spans import FieldName, say
from projections.view import ReplayStep, View


class Edge(NamedTuple):
    """One end of a period: what had happened by a `cut`, or else what was recorded by entry `number`."""

    number: int
    cut: Cut | None = None

    def holds(self, entry: int) -> bool:
        return self.cut.holds(entry) if self.cut else entry <= self.number


class Period:
    """Both points are included. `view` is the reader's view of the whole campaign, which has all of its entries."""

    def __init__(self, view: View, start: Edge, end: Edge) -> None:
        self.view = view
        self.start = start
        self.end = end

    def place(self, entry: int) -> int:
        """Whether an entry, and so each of its postings, happened before it (-1), in it (0) or after it (1)."""
        return -1 if self.start.holds(entry) else 0 if self.end.holds(entry) else 1

    def holds(self, entry: int) -> bool:
        return self.place(entry) == 0

    @cached_property
    def sessions(self) -> list[Sitting]:
        """Those of which any part lies in it, in the order of play."""
        return [
            session
            for session in self.view.sessions
            # Its last entry may be a late award for an earlier one.
            if self.end.holds(session.first) and not all(map(self.start.holds, (session.first, session.last)))
        ]

    @cached_property
    def before(self) -> View | None:
        """The campaign just before it, or None if it starts where the campaign does."""
        number, cut = self.start
        return None if (cut.is_empty if cut else not number) else self._view_at(self.start)

    @cached_property
    def after(self) -> View:
        """The campaign at its end."""
        return self._view_at(self.end)

    def _view_at(self, edge: Edge) -> View:
        return self.view.by(edge.cut) if edge.cut else self.view.at(edge.number)

    @property
    def caveat(self) -> str:
        return self.after.caveat or (self.before.caveat if self.before else "")

    @cached_property
    def numbers(self) -> list[int]:
        """Those of its entries, struck or not. If a session or a date bounds it, they are in the order of events."""
        within = range(self.start.number + 1, self.end.number + 1)
        if not (cuts := [cut for _, cut in (self.start, self.end) if cut]):
            return list(within)
        timeline = self.view.timeline
        moved = (number for cut in cuts for number in (*cut.late, *cut.early))
        found = filter(self.holds, {*within, *moved, *timeline.displaced})
        return sorted(found, key=timeline.order)

    def entries(
        self, tag: str | None = None, newest_first: bool = False, struck: bool = False
    ) -> Iterator[Entry]:
        """As `View.entries`, in the order of `numbers`."""
        view = self.view
        whole = range(self.start.number + 1, self.end.number + 1)
        spans = [whole] if self.is_as_recorded else runs(self.numbers)
        for run in reversed(spans) if newest_first else spans:
            yield from view.entries(
                run.start - 1, run.stop - 1, tag=tag, newest_first=newest_first, struck=struck
            )

    def replay(self) -> Iterator[ReplayStep]:
        """As `View.replay`, but the points before and after each entry are those of when it happened."""
        view, history = self.view, self.view.history
        if self.is_as_recorded:
            yield from view.replay(self.start.number, self.end.number)
            return
        state = copy_of(self._view_at(self.start).history.state) if self.start.number else State()
        reached = None
        for entry in (
            entry for run in runs(self.numbers) for entry in history.entries(run.start - 1, run.stop - 1)
        ):
            if entry.amends:
                reached = entry.number if reached == entry.number - 1 else reached
                continue
            _, row = view.timeline.displaced.get(entry.number, (None, None))
            only_points = (
                row and not (row.more or row.opens) and all(who in state.roster for who in entry.names)
            )
            if not (only_points or reached == entry.number - 1):
                state = _with_points_of(state, history.state_after(entry.number - 1))
            then = view.then(History(history.log, entry.number, state))
            before = then.gauges(entry)
            if row and only_points:
                count(state, row.points, view.timeline.paced_in(entry.number))
            else:
                evolve(view.system, state, entry)
            if not only_points or reached == entry.number - 1:
                reached = entry.number
            then = view.then(History(history.log, entry.number, state))
            yield ReplayStep(view.shown(entry), before.changes(then.state), then)

    @cached_property
    def is_as_recorded(self) -> bool:
        """Whether it is simply the entries between two others."""
        if any(cut and cut.is_retimed for _, cut in (self.start, self.end)):
            return False
        return not (self.start.cut or self.end.cut) or len(runs(self.numbers)) <= 1


def _with_points_of(earlier: State, state: State) -> State:
    """The state, with the points that those who were there already have in an earlier one."""
    for account in [account for account in state.books if owner(account) in earlier.roster]:
        state.books[account] = earlier.books.get(account, 0)
    state.books.update(
        {account: held for account, held in earlier.books.items() if owner(account) in state.roster}
    )
    state.owed = earlier.owed
    state.careers.update({who: career for who, career in earlier.careers.items() if who in state.careers})
    return state


def runs(numbers: list[int]) -> list[range]:
    """The numbers in their order, as ranges."""
    found: list[range] = []
    for number in numbers:
        first = found.pop().start if found and found[-1].stop == number else number
        found.append(range(first, number + 1))
    return found


def period(
    view: View,
    start: int | str | None = None,
    end: int | str | None = None,
    session: int | None = None,
    hindsight: bool = True,
) -> Period:
    """From the beginning of `start` to the end of `end`, as far as that is within the view and any `session`.

    A date beyond the campaign means its beginning or its end. See `Timeline` for `hindsight`.
    """
    if view.whole is view:
        view = whole = view.in_hindsight if hindsight else view.then(view.history)
    else:
        whole = view.whole
    first = Edge(0) if start is None else _edge(whole, start, beginning=True)
    last = Edge(view.number, view.cut) if end is None else _edge(whole, end, beginning=False)
    if view.cut and _is_earlier(whole, Edge(view.number, view.cut), last):
        last = Edge(view.number, view.cut)
    if session is not None:
        opens, closes = (_edge(whole, f"session:{session}", beginning) for beginning in (True, False))
        if start is None or _is_earlier(whole, first, opens):
            first, start = opens, f"session:{session}"
        if not _is_earlier(whole, last, closes):
            last, end = closes, f"session:{session}"
    found = Period(whole, first, last)
    if start is not None and _is_backwards(found, str(start).strip(), str(end).strip()):
        raise Refusal(
            f"That starts at {_named(start)} but ends at {_named(view.number if end is None else end)}.",
            say("Put ", FieldName("start"), " before ", FieldName("end"), "."),
        )
    return found


def _edge(view: View, point: int | str, beginning: bool) -> Edge:
    if not is_timed(point):
        return Edge(view.point(point) - beginning)
    cut = (beginning_of if beginning else end_of)(view.timeline, str(point).strip())
    return Edge(cut.number, cut)


def _is_earlier(view: View, one: Edge, other: Edge) -> bool:
    def place(edge: Edge) -> tuple[int, int]:
        return sum(edge.holds(session.first) for session in view.sessions), edge.number

    return place(one) < place(other)


def _is_backwards(found: Period, start: str, end: str) -> bool:
    """Dates between which nothing happened bound an empty period, and that is no fault."""
    if DATE.fullmatch(start) or DATE.fullmatch(end):
        return bool(DATE.fullmatch(start) and DATE.fullmatch(end)) and start > end
    if found.start.cut and found.end.cut:
        return not found.sessions
    return not (found.numbers if found.start.cut or found.end.cut else found.start.number < found.end.number)


def _named(point: int | str) -> str:
    return f"entry {point}" if str(point).isdecimal() else str(point).replace("session:", "session ")
