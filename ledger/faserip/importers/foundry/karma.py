"""A Foundry actor's Karma: its history as it stands, and whatever makes that end at the sheet's figures."""

from datetime import datetime
from itertools import accumulate
from typing import Any

from ledger.errors import Refusal
from ledger.faserip.importers.logs.openings import covered
from ledger.faserip.importers.logs.posting import (
    BANK,
    MADE_UP,
    MATCHING,
    OPENING,
    Settlement,
    ask_of_lacking,
    lacking,
    origin_of,
    to_add,
)
from ledger.faserip.karma.backfill import CAUSE
from ledger.importers import Row
from ledger.importers.files import dates
from ledger.importers.files.cells import plain
from ledger.importers.files.documents import dig
from ledger.importers.logs.accounts import in_date_order, oldest_first
from ledger.importers.logs.lines import LogLine, checked_amount
from ledger.importers.logs.reconciling import Verdict, reconciled
from ledger.importers.logs.wording import NO_REASON


def read_history(actor: Row, rows: list[Any]) -> list[LogLine]:
    date_format = actor.intake.options.date_format
    written = [plain(dig(row, "realDate") or dig(row, "date")) for row in rows]
    stamps = [dates.readings(plain(dig(row, "timestamp"))).get(dates.CERTAIN) for row in rows]
    unstamped = any(cell and not stamp for cell, stamp in zip(written, stamps, strict=True))
    order = _order_from(written, stamps) if not date_format else ""
    if not order and (unstamped or date_format):
        order = dates.column_order(written, date_format)
    lines = []
    for number, (row, cell, stamp) in enumerate(zip(rows, written, stamps, strict=True), 1):
        where = f"{actor.where}, history row {number}"
        try:
            texts = [plain(dig(row, name)) for name in ("description", "reason", "type")]
            reason, *more = [text for text in texts if text] or [NO_REASON]
            if game_date := plain(dig(row, "gameDate")):
                more.append(f"game date {game_date}")
            amount, moment = checked_amount(dig(row, "amount")), _moment(cell, stamp, order or "dmy")
            line = LogLine(where, amount, reason, moment=moment, note="; ".join(more))
            # Foundry keeps the fund apart from the history.
            lines.append(line.by_its_words(may_be_banked=False))
        except Refusal as refusal:
            actor.intake.reject(refusal.summary, where)
    return in_date_order(oldest_first(lines))


def _order_from(written: list[str], stamps: list[datetime | None]) -> str:
    """The browser's order of day and month, where a timestamp gives it away."""
    for cell, stamp in zip(written, stamps, strict=True):
        close = [order for order, it in dates.readings(cell).items() if stamp and abs(it - stamp).days < 2]
        if len(close) == 1 and close[0]:
            return close[0]
    return ""


def _moment(cell: str, stamp: datetime | None, order: str) -> datetime | None:
    """The day as the table saw it, which in the evening may not be the timestamp's."""
    if not cell or (stamp and not dates.readings(cell).keys() & {order, dates.CERTAIN}):
        return stamp
    return dates.moment(cell, order)


def bring_karma(actor: Row, who: str, lines: list[LogLine], karma: int, fund: int) -> None:
    """Only the history and what imports gave are compared with Foundry, so whatever else was played here is kept."""
    books = reconciled(actor.intake, {who: lines})[0]
    # A row that an import made up counts even if it was struck, or it would be made up again.
    imported = [it for it in books.postings if it.log and (not it.struck_by or it.told.reason in MADE_UP)]
    banked = -sum(posting.amount for posting in imported if posting.banks)
    unmatched = [it for it in set(imported) & set(books.unmatched) if it.cause == CAUSE and not it.banks]
    gap = karma + max(fund, banked) - sum(line.amount for line in lines) - sum(it.amount for it in unmatched)
    # Without a gap, Foundry has only cleared its history.
    lost = lacking(books) if gap else []
    new, fate = to_add(books), ask_of_lacking(books, lost)
    origin = origin_of("Foundry Karma", karma, fund, len(lines))
    came_before = any(origin.partition(".")[0] in posting.marks for posting in imported)
    # The gap that lost rows leave is settled with them. Posted as well, it would count twice.
    if came_before or any(posting.told.reason not in MADE_UP for posting in unmatched):
        gap = 0
    elif fund < banked:
        actor.warn(
            f"the advancement fund fell to {fund:,} in Foundry: edit the character's banked Karma to match"
        )
    opening = Settlement(books, new, lost, fate).deepest_dip()
    if not any(posting.cause == CAUSE or posting.banks for posting in imported):
        # The history takes the place of any opening balance, which then cannot pay for its first rows.
        opening = max(opening, gap, -min(accumulate(line.amount for line in lines), default=0))

    def own(amount: int, reason: str) -> list[Verdict]:
        return (
            [Verdict("", LogLine(actor.where, amount, reason, banked=reason == BANK), origin)]
            if amount
            else []
        )

    new = [*own(opening, OPENING), *new, *own(gap - opening, MATCHING), *own(min(0, banked - fund), BANK)]
    taken = covered(books, [verdict.line for verdict in new], None, complete=True)
    Settlement(books, new, lost, fate).post(taken)
