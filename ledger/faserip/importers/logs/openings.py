"""The Karma that a hero opened with may be the very Karma that their log accounts for."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ledger.faserip.karma.backfill import CAUSE
from ledger.importers.doubts import Doubt, short_id
from ledger.importers.logs.books import OPENING_CAUSES, Posting
from ledger.importers.logs.lines import LogLine
from ledger.importers.logs.reconciling import Reconciliation, Verdict
from ledger.importers.logs.wording import is_opening
from ledger.names import created_in

SHEET, LOG, BOTH = "sheet", "log", "both"


class Covered(NamedTuple):
    """How much of each opening balance the log's rows take the place of."""

    earned: int = 0
    banked: int = 0
    # The first row, if it is the hero's starting Karma, which stays an opening balance since nobody earned it.
    start: LogLine | None = None


def _openings(books: Reconciliation) -> tuple[list[Posting], int, int]:
    """The postings of the opening balances, and what is left of the earned and the banked."""
    openings = [it for it in books.postings if it.cause in OPENING_CAUSES and not it.struck_by]
    fund = sum(posting.whole for posting in openings if posting.account == "advancement")
    return openings, sum(posting.earned for posting in openings), fund


def _is_explained(books: Reconciliation, openings: Sequence[Posting]) -> bool:
    """Whether an earlier log took the place of some of them."""
    return any(posting.entry != created_in(books.who) for posting in openings)


def _added_on(books: Reconciliation) -> str:
    return books.intake.batch.draft.log.entry(created_in(books.who)).day


def covered(books: Reconciliation, new: Sequence[LogLine], begins_at: int | None, complete: bool) -> Covered:
    """`begins_at` is what the log's running balance starts from. A `complete` log has all Karma, even the starting."""
    intake, who = books.intake, books.who
    standing = [posting for posting in books.postings if not posting.struck_by]
    openings, opened, fund = _openings(books)
    in_log = any(it.posting in openings and it.posting and it.posting.earned for it in books.having("here"))
    if not (new and (opened or fund)) or in_log or books.logs or (opened and begins_at == opened):
        return Covered()
    given_once = intake.state.word("karma.starting") != "luck"
    # A group's own figure may count it in, whether or not these rules do.
    luck = intake.state.heroes[who].luck
    starting = luck if given_once else 0
    # An earlier log has settled it, unless it left a part of the opening balance for a further log to explain.
    explained = _is_explained(books, openings)
    if any(it.log and it.cause == CAUSE for it in standing) and not (explained and opened not in (0, luck)):
        return Covered()

    total = sum(line.amount for line in new)
    banked = min(fund, -sum(line.amount for line in new if line.banked))
    has_start = complete or is_opening(new[0].reason)
    start = new[0] if has_start and not complete and new[0].row and new[0].amount == luck else None
    if not fund and all(it.cause == "starting" for it in openings if it.earned):
        if complete:
            return Covered(opened)
        if not (has_start or opened in (new[0].amount, total)):
            return Covered()
        taken = {LOG: opened, BOTH: 0}
    elif opened - total in (0, begins_at) or (opened - total == luck and not has_start):
        return Covered(total, banked, start)
    elif not has_start and _follows(books, new):
        return Covered()
    else:
        whole_past = opened if has_start else opened - starting
        taken = {SHEET: total, LOG: whole_past, BOTH: 0}
        if opened - whole_past + min(accumulate(line.amount for line in new)) < 0:
            del taken[LOG]
    answer = intake.ask(_question(books, opened, total, taken))
    return Covered(taken[answer], banked, start) if answer in (SHEET, LOG) else Covered()


def covered_since(
    books: Reconciliation, new: Sequence[Verdict], corrections: Sequence[tuple[Posting, int]]
) -> Covered:
    """For a later version of a log that left some of the opening balance unexplained, as when a row was unreadable.

    What it now adds to the past, or changes in it, may be that part. `corrections` has each posting's new amount.
    """
    openings, opened, fund = _openings(books)
    settled = (0, books.intake.state.heroes[books.who].luck)
    if opened in settled or not _is_explained(books, openings):
        return Covered()
    added = _added_on(books)
    last = max((place for place, it in enumerate(books.verdicts) if it.state != "new"), default=0)
    amid = {verdict.id for verdict in books.verdicts[:last]}
    past = [it.line for it in new if "" < it.line.day < added or (it.id in amid and it.line.day <= added)]
    moves = [(line.amount, line.banked) for line in past]
    moves += [(amount - it.amount, it.banks) for it, amount in corrections if it.log and it.told.day <= added]
    if not (total := sum(amount for amount, _ in moves)):
        return Covered()
    if opened - total not in settled:
        name = books.name
        doubt = Doubt(
            short_id("opening", books.who, opened, total),
            "",
            f"The log did not add up to the Karma that {name} began here with, and its rows from before then have "
            f"changed by {total:+,}. Did {name}'s Karma already count that?",
            {SHEET: "Yes, it stays as it is", BOTH: f"No, change it by {total:+,}"},
        )
        if books.intake.ask(doubt) != SHEET:
            return Covered()
    return Covered(total, max(0, min(fund, -sum(amount for amount, banks in moves if banks))))


def _follows(books: Reconciliation, new: Sequence[LogLine]) -> bool:
    """Whether every row is dated after the day on which the hero was added."""
    added = _added_on(books)
    return all(line.day > added for line in new)


def _question(books: Reconciliation, opened: int, total: int, taken: dict[str, int]) -> Doubt:
    labels = {SHEET: "The log is part of it", LOG: "The log takes its place", BOTH: "The log comes on top"}
    after = books.intake.state.balance(books.who, "earned") + total
    return Doubt(
        short_id("opening", books.who, opened),
        "",
        f"{books.name} began here with {opened:,} earned Karma, and the log's new rows come to {total:,}. "
        "Are they the same Karma?",
        {answer: f"{labels[answer]}, leaving {after - amount:,}" for answer, amount in taken.items()},
    )
