"""A character's books as a log would tell them: a posting for each thing that was gained, spent or lost."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ledger.common.amending.corrections import AmountCorrected, Correct
from ledger.common.amending.shares import CORRECTION
from ledger.entry import Entry
from ledger.model.accounts import LossAssessed, NothingGained, Transfer, account_name, owner
from ledger.model.game import GameModel

# The causes of what a character has before any history.
OPENING_CAUSES = ("opening", "starting")
LOG_DIGITS = 8


class Telling(NamedTuple):
    """What a posting was for and when, in the ledger's words or a log's."""

    reason: str
    day: str
    session: int | None


@dataclass(eq=False)
class Posting:
    """What one entry did for one reason. A player may have written down the earned part or the whole."""

    entry: int
    cause: str
    account: str
    # Its own, and then that of each row which the Judge has said is this posting.
    tellings: list[Telling]
    # False if its day is only the one on which it was recorded.
    dated: bool = True
    # If an import made it, a name for the log that it came from, which all versions of that log share.
    log: str = ""
    # The digests of the rows that it is known to be.
    marks: list[str] = field(default_factory=list)
    struck_by: int | None = None
    earned: int = 0
    whole: int = 0
    # What a loss would have been, had there been enough to lose.
    due: int = 0
    corrected: int | None = None
    # What a later import corrected it to.
    restated: int | None = None
    corrections: list["Posting"] = field(default_factory=list)
    # Amounts that a log may have although the Judge has ruled otherwise, each with the entry of the ruling.
    overruled: dict[int, int] = field(default_factory=dict)

    @property
    def told(self) -> Telling:
        return self.tellings[0]

    @property
    def amount(self) -> int:
        return self.earned or self.whole if self.corrected is None else self.corrected

    @property
    def as_imported(self) -> int:
        """What its file last said, whatever the Judge has ruled."""
        return self.whole if self.restated is None else self.restated

    @property
    def banks(self) -> bool:
        """Whether it moved earnings to another account of the same character's."""
        return self.earned < 0 == self.whole

    @property
    def right(self) -> set[int]:
        """What a true log may have for it."""
        return {self.amount, *filter(None, (self.whole, self.due) if self.corrected is None else ())}

    @property
    def stands_as_imported(self) -> bool:
        """Whether it rests on a log alone, with no ruling of the Judge's."""
        return bool(self.log) and not (self.struck_by or self.overruled)


def postings_in(
    entries: Iterable[Entry],
    who: str,
    system: GameModel[Any],
    unit: str,
    struck_by: Callable[[Entry], int | None] = lambda entry: None,
) -> list[Posting]:
    """`entries` are oldest first."""
    found: dict[int, list[Posting]] = {}
    logs: dict[int, str] = {}
    for entry in entries:
        if entry.skipped:
            continue
        strike = struck_by(entry)
        own = _postings(entry, who, system, unit)
        # A log is named for its first row, and the rows of its later versions say so in their origins.
        log = entry.imported_as.partition("+")[2] or entry.imported_row[:LOG_DIGITS]
        for posting in own:
            posting.struck_by = strike
            posting.log = log and logs.setdefault(entry.batch or entry.number, log)
        for event in entry.events:
            if isinstance(event, AmountCorrected) and event.who == who:
                sign = -1 if event.loss or event.payment else 1
                if original := _with_sign(found.get(event.entry, ()), sign):
                    _correct(original, sign * event.amount, entry, strike)
                    original.corrections += [part for part in own if part.cause == CORRECTION]
            elif isinstance(event, NothingGained) and event.who == who and event.counted is not None:
                counted = _with_sign(found.get(entry.command.get("counted_in", 0), ()), event.counted)
                own = [] if strike else _recognise(counted, own, event.counted, entry)
        found[entry.number] = own
    return [posting for own in found.values() for posting in own]


def _postings(entry: Entry, who: str, system: GameModel[Any], unit: str) -> list[Posting]:
    found: dict[tuple[str, str], Posting] = {}
    counts_whole = unit != system.accounts[system.earnings]
    for cause, account, amount, told, dated in _parts(entry, who, unit):
        if not (posting := found.get((cause, told.reason))):
            posting = found[cause, told.reason] = Posting(entry.number, cause, account, [told], dated)
            if row := entry.imported_row:
                # A correction has the origin of the row that it was made for, and is not that row.
                posting.marks = [] if entry.verb == Correct.verb else [row.partition(".")[0]]
        posting.whole += amount
        posting.earned += amount if counts_whole or account == system.earnings else 0
    for loss in entry.events_of(LossAssessed):
        if loss.who == who and loss.unit == unit:
            lost = _with_sign(found.values(), -1)
            told = Telling(loss.reason, entry.day, entry.session)
            blank = Posting(entry.number, entry.verb, system.earnings, [told], entry.session is not None)
            (lost or found.setdefault((entry.verb, loss.reason), blank)).due = -loss.due
    return list(found.values())


def _parts(entry: Entry, who: str, unit: str) -> Iterator[tuple[str, str, int, Telling, bool]]:
    """The cause, account, amount and telling of each, and whether its day is the one on which it happened."""

    def when(reason: str, day: str | None, session: int | None) -> tuple[Telling, bool]:
        if entry.imported_row:  # The day of an import says nothing about its rows.
            return Telling(reason, day or "", session), True
        filed = Telling(reason, day or entry.day, entry.session if session is None else session)
        return filed, bool(day) or entry.session is not None

    for event in entry.events:
        if isinstance(event, Transfer) and event.unit == unit:
            for account, amount in event.postings():
                if owner(account) == who:
                    filed = when(event.reason or event.cause, event.day, event.session)
                    yield event.cause, account_name(account), amount, *filed
        elif isinstance(event, NothingGained) and event.who == who and event.unit == unit:
            filed = when(event.reason, entry.command.get("date"), entry.command.get("for_session"))
            yield entry.verb, "", 0, *filed


def _with_sign(postings: Iterable[Posting], sign: int) -> Posting | None:
    """The first of an entry's postings that goes this way, or else its first."""
    return min(postings, key=lambda posting: (posting.earned or posting.whole) * sign <= 0, default=None)


def _correct(posting: Posting, amount: int, correction: Entry, struck_by: int | None) -> None:
    if struck_by:
        posting.overruled[amount] = struck_by
        return
    if correction.imported_row:
        posting.overruled, posting.marks, posting.restated = {}, [], amount
    else:
        posting.overruled |= dict.fromkeys(posting.right, correction.number)
    posting.corrected = amount


def _recognise(counted: Posting | None, own: list[Posting], amount: int, entry: Entry) -> list[Posting]:
    """A row that was in the books already leaves its words with the posting that it is, if one was named."""
    for row in own:
        posting = counted or row
        if not counted or amount not in posting.right:
            posting.overruled[amount] = entry.number
        if counted:
            counted.tellings += row.tellings
            counted.marks += row.marks
    return [] if counted else own
