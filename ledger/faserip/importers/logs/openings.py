"""The Karma that a hero opened with may be the very Karma that their log accounts for."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ledger.faserip.karma.backfill import CAUSE
from ledger.importers.doubts import Doubt, short_id
from ledger.importers.logs.books import OPENING_CAUSES
from ledger.importers.logs.lines import LogLine
from ledger.importers.logs.reconciling import Reconciliation
from ledger.importers.logs.wording import is_opening
from ledger.names import created_in

SHEET, LOG, BOTH = "sheet", "log", "both"


class Covered(NamedTuple):
    """How much of each opening balance the log's rows take the place of."""

    earned: int = 0
    banked: int = 0


def covered(books: Reconciliation, new: Sequence[LogLine], begins_at: int | None, complete: bool) -> Covered:
    """`begins_at` is what the log's running balance starts from. A `complete` log has all Karma, even the starting."""
    intake, who = books.intake, books.who
    standing = [posting for posting in books.postings if not posting.struck_by]
    openings = [posting for posting in standing if posting.cause in OPENING_CAUSES]
    opened = sum(posting.earned for posting in openings)
    fund = sum(posting.whole for posting in openings if posting.account == "advancement")
    in_log = any(it.posting in openings and it.posting and it.posting.earned for it in books.having("here"))
    if not (new and (opened or fund)) or in_log or books.logs or (opened and begins_at == opened):
        return Covered()
    given_once = intake.state.word("karma.starting") != "luck"
    starting = intake.state.heroes[who].luck if given_once else 0
    # An earlier log has settled it, unless it left a part of the opening balance for a further log to explain.
    explained = any(posting.entry != created_in(who) for posting in openings)
    if any(it.log and it.cause == CAUSE for it in standing) and not (
        explained and opened not in (0, starting)
    ):
        return Covered()

    total = sum(line.amount for line in new)
    banked = min(fund, -sum(line.amount for line in new if line.banked))
    has_start = complete or is_opening(new[0].reason)
    if not fund and all(it.cause == "starting" for it in openings if it.earned):
        if complete:
            return Covered(opened)
        if not (has_start or opened in (new[0].amount, total)):
            return Covered()
        taken = {LOG: opened, BOTH: 0}
    elif opened - total in (0, begins_at) or (opened - total == starting and not has_start):
        return Covered(total, banked)
    elif not has_start and _follows(books, new):
        return Covered()
    else:
        whole_past = opened if has_start else opened - starting
        taken = {SHEET: total, LOG: whole_past, BOTH: 0}
        if opened - whole_past + min(accumulate(line.amount for line in new)) < 0:
            del taken[LOG]
    answer = intake.ask(_question(books, opened, total, taken))
    return Covered(taken[answer], banked) if answer in (SHEET, LOG) else Covered()


def _follows(books: Reconciliation, new: Sequence[LogLine]) -> bool:
    """Whether every row is dated after the day on which the hero was added."""
    added = books.intake.batch.draft.log.entry(created_in(books.who))
    return all(line.day > added.day for line in new)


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
