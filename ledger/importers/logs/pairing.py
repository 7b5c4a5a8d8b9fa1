"""Which row of a log is which posting in the books. An import and a comparison both go by it."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from enum import IntEnum
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import NamedTuple

from ledger.common.amending.shares import CORRECTION
from ledger.importers.logs.books import OPENING_CAUSES, Posting, Telling
from ledger.importers.logs.lines import LogLine
from ledger.importers.logs.wording import NO_REASON, are_alike, is_opening
from ledger.names import key

# A posting is tried against so many of the rows nearest in time, which keeps a long log linear.
TRIED = 12
# A row may be dated so many days from the evening that it tells of.
DAYS_ASTRAY = 3


class Trust(IntEnum):
    SURE = 0
    DOUBTFUL = 1
    # Good enough to show side by side, and too little to hold up an import.
    SLIGHT = 2


class Pair(NamedTuple):
    posting: Posting
    trust: Trust


def paired(
    rows: Sequence[LogLine],
    postings: Sequence[Posting],
    down_to: Trust,
    given: Mapping[int, Pair] = MappingProxyType({}),
    new: Container[int] = (),
) -> dict[int, Pair]:
    """The posting for each row that has one, by the row's index, beginning with those that are `given`.

    The rows that are known to be `new` are left out of any doubt, which then falls on the next likeliest.
    """
    pairing = _Pairing(rows, postings, given)
    for trust, steps in _STEPS.items():
        for step in steps if trust <= down_to else ():
            pairing.take(step, trust, () if trust == Trust.SURE else new)
    return pairing.pairs


class _Candidate(NamedTuple):
    """A row and a posting that may be one. Its properties are the evidence."""

    row: LogLine
    posting: Posting
    told: Telling
    pairing: "_Pairing"
    # Whether as many rows as postings are left that look like this.
    even: bool

    @property
    def days_apart(self) -> int | None:
        """How much later the row is."""
        return _ordinal(self.row.day) - _ordinal(self.told.day) if self.row.day and self.told.day else None

    @property
    def timely(self) -> bool:
        """Nothing puts them at different times."""
        apart, sessions = self.days_apart, {self.row.session, self.told.session} - {None}
        if apart is not None and self.posting.dated:
            return not apart or (abs(apart) <= DAYS_ASTRAY and len(sessions) < 2 and not self.posting.log)
        return len(sessions) < 2 and (apart or 0) <= 1

    @property
    def alike(self) -> bool:
        """A column that was added may have turned the old reason into a note."""
        return are_alike(self.row.reason, self.told.reason) or self.told.reason in self.row.note.split("; ")

    @property
    def expected(self) -> bool:
        """It came from an earlier version of this log, so the log should have it."""
        return self.posting.log in self.pairing.logs and not self.posting.struck_by

    @property
    def rare(self) -> bool:
        """Its reason is no habit, such as a patrol every week."""
        return all(count[key(self.row.reason)] < 2 for count in self.pairing.reasons)

    @property
    def possible(self) -> bool:
        """It may be the same although the times differ."""
        return self.timely or self.expected or self.pairing.covers(self.told)

    @property
    def lately_played(self) -> bool:
        """It was played here, and the row may have been written down from it."""
        close = abs(self.days_apart or 0) <= DAYS_ASTRAY or bool(self.pairing.logs)
        return not self.posting.log and bool(self.posting.earned) and close

    @property
    def of_one_evening(self) -> bool:
        return self.posting.dated and self.days_apart is not None and self.timely and self.lately_played


class _Step(NamedTuple):
    # What a row and a posting must share.
    fields: str
    holds: Callable[[_Candidate], object] = bool
    # Whether opening balances and an import's corrections take part, which would pass for any gain of their size.
    all_causes: bool = False


# Surest first.
_STEPS = {
    Trust.SURE: (
        _Step("mark"),
        _Step("amount reason day session", all_causes=True),
        _Step("amount reason day", all_causes=True),
        _Step("amount reason session", lambda it: it.timely),
        _Step("amount reason", lambda it: it.timely and (it.posting.log or it.even), all_causes=True),
        _Step("amount opening", all_causes=True),
        _Step("amount day", lambda it: it.alike),
        _Step("amount session", lambda it: it.timely and it.alike),
        _Step("sign reason day"),
        _Step("sign reason session", lambda it: it.timely),
        _Step("amount", lambda it: it.posting.log and it.timely and it.alike),
        _Step("reason", lambda it: it.expected and it.timely),
        _Step("amount day", lambda it: it.expected),
        _Step("amount session", lambda it: it.expected and it.timely),
    ),
    Trust.DOUBTFUL: (
        _Step("amount reason", lambda it: it.possible or it.rare),
        _Step("opening"),
        _Step("amount day"),
        _Step("amount session", lambda it: it.timely),
        _Step("amount", lambda it: it.possible and it.alike),
        _Step("day", lambda it: it.expected or it.alike),
        _Step("session", lambda it: it.timely and (it.expected or it.alike)),
        _Step("reason", lambda it: it.rare and it.possible),
        _Step("amount", lambda it: it.timely and (it.expected or it.lately_played)),
        _Step("sign", lambda it: it.expected and it.timely),
        # An evening that was played here has a row too many and an entry too many.
        _Step("sign session", lambda it: it.timely and it.lately_played and it.pairing.is_familiar),
        _Step("sign", lambda it: it.of_one_evening),
    ),
    # Players word their reasons freely, so the amount alone may do.
    Trust.SLIGHT: tuple(
        _Step(fields, all_causes=True) for fields in ("amount reason", "amount session", "amount", "reason")
    ),
}


class _Pairing:
    def __init__(
        self, rows: Sequence[LogLine], postings: Sequence[Posting], given: Mapping[int, Pair]
    ) -> None:
        self.rows = rows
        self.postings = postings
        self.pairs = dict(given)
        # The logs imported earlier that this one has a row of.
        self.logs: set[str] = set()
        taken = {pair.posting for pair in given.values()}
        left = (posting for posting in postings if posting not in taken)
        # Those that a log need not show, such as luck, are matched last.
        self._left = sorted(left, key=lambda it: (bool(it.struck_by), not it.earned, not it.log))

    @cached_property
    def reasons(self) -> tuple[Counter[str], Counter[str]]:
        """How often the log has each, and how often the books."""
        told = (posting.told.reason for posting in self.postings)
        return Counter(key(row.reason) for row in self.rows), Counter(map(key, told))

    @cached_property
    def _days(self) -> range:
        days = [_ordinal(row.day) for row in self.rows if row.day]
        return range(min(days) - DAYS_ASTRAY, max(days) + DAYS_ASTRAY + 1) if days else range(0)

    @cached_property
    def _sessions(self) -> set[int | None]:
        return {row.session for row in self.rows} - {None}

    @property
    def is_familiar(self) -> bool:
        """Whether the books have some of the log, so that both count their sessions alike."""
        return bool(self.pairs)

    @cached_property
    def _distant(self) -> set[Posting]:
        """What was played on evenings outside a dated log. Only its very words could make it one of the rows."""
        if not all(row.day for row in self.rows):
            return set()
        played = (posting for posting in self.postings if posting.dated and not posting.log)
        return {it for it in played if all(told.day and not self.covers(told) for told in it.tellings)}

    def covers(self, told: Telling) -> bool:
        """Whether it falls in the time that the log tells of."""
        return _ordinal(told.day) in self._days if told.day and self._days else told.session in self._sessions

    def take(self, step: _Step, trust: Trust, but: Container[int]) -> None:
        if not self._left or len(self.pairs) == len(self.rows):
            return
        fields = step.fields.split()
        any_time = step.all_causes or trust == Trust.SLIGHT or fields in (["mark"], ["amount", "reason"])
        offers = [
            (posting, shared, told)
            for posting in self._left
            if (any_time or posting not in self._distant)
            and (step.all_causes or not _is_bookkeeping(posting))
            for shared, told in dict(_offers(fields, posting)).items()
            if shared
        ]
        if not offers:
            return
        # Latest first, so that the usual case takes from the end.
        waiting: dict[Hashable, list[tuple[int, int]]] = defaultdict(list)
        for index, row in enumerate(self.rows):
            if index not in self.pairs and index not in but:
                told = Telling(row.reason, row.day, row.session)
                if shared := _shared(fields, row.amount, told, row.mark):
                    waiting[shared].append((-_ordinal(row.day), -index))
        for queue in waiting.values():
            queue.sort()
        offers = [offer for offer in offers if offer[1] in waiting]
        offered = Counter(shared for _, shared, _ in offers)
        even = {shared for shared, count in offered.items() if count >= len(waiting[shared])}
        taken: set[Posting] = set()
        for posting, shared, told in offers:
            queue = waiting[shared]
            for place in () if posting in taken else _nearest(queue, told.day):
                index = -queue[place][1]
                if step.holds(_Candidate(self.rows[index], posting, told, self, shared in even)):
                    self.pairs[index] = Pair(posting, trust)
                    taken.add(posting)
                    del queue[place]
                    break
        self._left = [posting for posting in self._left if posting not in taken]
        if trust == Trust.SURE:
            self.logs |= logs_of(taken)


def logs_of(postings: Iterable[Posting]) -> set[str]:
    """The logs that they came from. An opening balance came from a sheet."""
    return {posting.log for posting in postings if posting.log and posting.cause not in OPENING_CAUSES}


def _is_bookkeeping(posting: Posting) -> bool:
    return posting.cause in OPENING_CAUSES or bool(posting.log and posting.cause == CORRECTION)


def _offers(fields: list[str], posting: Posting) -> Iterator[tuple[Hashable, Telling]]:
    """All that a row could share with it."""
    if fields == ["mark"]:
        yield from ((_shared(fields, 0, posting.told, mark), posting.told) for mark in posting.marks)
        return
    for told in posting.tellings:
        if posting.cause in OPENING_CAUSES and "opening" in fields:
            told = told._replace(reason=posting.cause)
        for amount in (*posting.right, *posting.overruled):
            yield _shared(fields, amount, told, ""), told


def _shared(fields: list[str], amount: int, told: Telling, mark: str) -> Hashable:
    """The values of these fields, or None if one is unknown."""
    values: list[object] = []
    for name in fields:
        match name:
            case "amount":
                values.append(amount)
            case "sign":
                values.append(amount < 0)
            case "reason":
                values.append(key(told.reason) if told.reason != NO_REASON else None)
            case "opening":
                values.append(is_opening(told.reason) or None)
            case "day":
                values.append(told.day or None)
            case "session":
                values.append(told.session)
            case _:
                values.append(mark or None)
    return None if None in values else tuple(values)


def _nearest(queue: list[tuple[int, int]], day: str) -> Iterator[int]:
    """Places in a queue, from the row that is nearest to a day. Of rows equally near, the earliest is first."""
    if not day or (queue and not queue[0][0]):
        yield from range(len(queue) - 1, max(-1, len(queue) - 1 - TRIED), -1)
        return
    wanted = -_ordinal(day)
    split = bisect_left(queue, (wanted, 1))
    around = range(max(0, split - TRIED), min(len(queue), split + TRIED))
    yield from sorted(around, key=lambda place: (abs(queue[place][0] - wanted), -place))[:TRIED]


@lru_cache(maxsize=4096)
def _ordinal(day: str) -> int:
    return date.fromisoformat(day).toordinal() if day else 0
