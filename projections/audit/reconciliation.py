"""Opening + gains - losses - spending = closing, for everyone, by session and by cause."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TypedDict

from ledger.common.amending.corrections import counted_transfers
from ledger.entry import Entry
from ledger.model.accounts import GIFT, GONE_IN_SECRET, LAPSED, account_name, owner
from ledger.names import created_in
from projections.view import View

COLUMNS = ("opening", "gains", "losses", "spending", "lapsed", "given", "unexplained")
# These are shown only where they are not all zero.
RARE_COLUMNS = COLUMNS[4:]
OPENING, GAINS, LOSSES, SPENDING, LAPSES, GIVEN, UNEXPLAINED = range(len(COLUMNS))
MINIONS = "minions"
# An audit of the whole table sums earlier periods into one row. An audit of one name lists them all.
MOST_PERIODS = 200
MOST_UNPOSTED = 1000

# (N, 0) is session N and (N, 1) is the time after it, so that periods sort in the order of play.
Period = tuple[int, int]
BEFORE_PLAY: Period = (-1, 1)
EARLIER: Period = (-2, 0)


class Equation(TypedDict):
    """Three more are taken off, apart from losses and spending.

    They are what `lapsed`, what was `given` to other heroes less what they gave, and for players what went in secret.
    """

    opening: int
    gains: int
    losses: int
    spending: int
    lapsed: int
    given: int
    unexplained: int
    closing: int


class PeriodJson(Equation):
    """A session, or the time between two, which has no `session`. `brought` is the part of `opening` that is new."""

    brought: int
    session: int | None
    period: str


class CauseJson(TypedDict):
    cause: str
    column: str
    amount: int


class BookJson(Equation):
    sessions: list[PeriodJson]
    causes: list[CauseJson]


class AccountJson(BookJson):
    name: str
    sort: str
    npc: bool
    unit: str
    owed: int


class Book:
    """The movements of one unit for one holder. Past `most` periods, the earliest are summed into one."""

    __slots__ = ("causes", "most", "periods")

    def __init__(self, most: int | None) -> None:
        self.most = most
        self.periods: dict[Period, list[int]] = {}
        self.causes: Counter[tuple[int, str]] = Counter()

    def post(self, period: Period, column: int, cause: str, amount: int) -> None:
        self.causes[column, cause] += amount
        if period not in self.periods:
            if self.most and len(self.periods) > 2 * self.most:
                self._sum_up_earliest(self.most)
            if EARLIER in self.periods and period < min(other for other in self.periods if other != EARLIER):
                period = EARLIER
        self.periods.setdefault(period, [0] * len(COLUMNS))[column] += amount

    def as_json(self) -> BookJson:
        if self.most and len(self.periods) > self.most + 1:
            self._sum_up_earliest(self.most)
        sessions: list[PeriodJson] = []
        carried = 0
        for period, (opening, *flows) in sorted(self.periods.items()):
            row = _equation([carried + opening, *flows])
            session = None if period[1] or period == EARLIER else period[0]
            sessions.append({"session": session, **row, "period": _label(period), "brought": opening})
            carried = row["closing"]
        causes: list[CauseJson] = [
            {"cause": cause, "column": COLUMNS[column], "amount": amount}
            for (column, cause), amount in sorted(self.causes.items(), key=lambda it: (it[0][0], -it[1]))
            if amount
        ]
        return {**_equation(_added(self.periods.values())), "sessions": sessions, "causes": causes}

    def _sum_up_earliest(self, keep: int) -> None:
        self.periods[EARLIER] = _added([self.periods.pop(period) for period in sorted(self.periods)[:-keep]])


def _added(rows: Iterable[list[int]]) -> list[int]:
    return [sum(column) for column in zip([0] * len(COLUMNS), *rows, strict=True)]


def _equation(row: list[int]) -> Equation:
    opening, gains, losses, spending, lapsed, given, unexplained = row
    closing = opening + gains - losses - spending - lapsed - given - unexplained
    return {
        "opening": opening,
        "gains": gains,
        "losses": losses,
        "spending": spending,
        "lapsed": lapsed,
        "given": given,
        "unexplained": unexplained,
        "closing": closing,
    }


def _column_of_outgoing(target: str) -> int:
    if target in (GONE_IN_SECRET, LAPSED):
        return LAPSES if target == LAPSED else UNEXPLAINED
    return LOSSES if target.startswith("losses:") else SPENDING


def _label(period: Period) -> str:
    named = {EARLIER: "earlier", BEFORE_PLAY: "before any"}
    session, is_after = period
    return named.get(period) or (f"after {session}" if is_after else str(session))


class Reconciliation:
    """Karma given to a pool is spent by the giver and gained by the pool. Banking it is neither."""

    def __init__(self, view: View, who: str | None) -> None:
        self.view = view
        self.who = who
        # By holder and unit, and by unit. They are whole once they are settled.
        self.books: dict[tuple[str, str], Book] = {}
        self.totals: dict[str, Book] = {}
        self._net: Counter[str] = Counter()
        self._between = self._period = BEFORE_PLAY
        # The transfers of one period, summed by source, target, unit and cause, so that each sum is posted once.
        self._unposted: defaultdict[tuple[str, str, str, str], int] = defaultdict(int)

    def take(self, entry: Entry) -> None:
        if entry.session is not None:
            self._between = (entry.session, 1)
        for transfer in counted_transfers(entry, self.view.system):
            session = transfer.filed_under(entry.session)
            period = self._between if session is None else (session, 0)
            if period != self._period or len(self._unposted) > MOST_UNPOSTED:
                self.settle()
                self._period = period
            self._unposted[transfer.source, transfer.target, transfer.unit, transfer.cause] += transfer.amount

    def settle(self) -> None:
        for route, amount in self._unposted.items():
            self._post(*route, amount)
        self._unposted.clear()

    def accounts(self) -> Iterator[AccountJson]:
        roster = self.view.state.roster
        for (who, unit), book in self.books.items():
            listing = roster.get(who)
            yield {
                "name": listing.name if listing else "(minions)",
                "sort": listing.sort if listing else MINIONS,
                "npc": not listing or listing.npc,
                "unit": unit,
                **book.as_json(),
                "owed": self.view.system.debt_in(self.view.state, who, unit),
            }

    def faults(self) -> Iterator[str]:
        """Where the sheets, which may come from a cache, are not the sum of the movements."""
        books = self.view.state.books
        for account in {**books, **self._net}:
            who = owner(account)
            held, moved = books.get(account, 0), self._net[account]
            if who and held != moved and self.who in (None, who) and self.view.sees(who):
                name = self.view.name(who) if who in self.view.state.roster else who
                yield f"{name}'s {account_name(account)} account shows {held:,}, but its entries come to {moved:,}."

    def _post(self, source: str, target: str, unit: str, cause: str, amount: int) -> None:
        giver, taker = owner(source), owner(target)
        sides = (
            (giver, source, -amount, _column_of_outgoing(target)),
            (taker, target, amount, OPENING if cause == "opening" else GAINS),
        )
        for who, account, change, column in sides:
            if (
                not who
                or self.who not in (None, who)
                or (self.view.cut and created_in(who) > self.view.number)
            ):
                continue
            self._net[account] += change
            if giver != taker:
                for book in self._books_of(who, unit):
                    if cause == GIFT:
                        book.post(self._period, GIVEN, cause, -change)
                    else:
                        book.post(self._period, column, cause, amount)

    def _books_of(self, who: str, unit: str) -> tuple[Book, Book]:
        listing = self.view.state.roster.get(who)
        holder = (who if self.who or (listing and not listing.minion) else MINIONS, unit)
        if holder not in self.books:
            most = None if self.who else MOST_PERIODS
            self.books[holder] = Book(most)
            self.totals.setdefault(unit, Book(most))
        return self.books[holder], self.totals[unit]
