"""A Foundry actor's Karma: its history as it stands, and whatever makes that end at the sheet's figures."""

from datetime import datetime
from typing import Any

from ledger.errors import Refusal
from ledger.faserip.importers.logs.karma_logs import deepest_dip, new_lines, post, warn_of_starting_karma
from ledger.faserip.importers.logs.lost_rows import MATCHING, OPENING, lost_rows, report_lost
from ledger.faserip.karma.advancement import Bank
from ledger.faserip.karma.backfill import Backfill
from ledger.importers import Row
from ledger.importers.files import dates
from ledger.importers.files.cells import plain
from ledger.importers.files.documents import dig
from ledger.importers.logs.accounts import in_date_order, oldest_first
from ledger.importers.logs.lines import NO_REASON, LogLine, checked_amount
from ledger.importers.postings import postings
from ledger.log.history import History
from ledger.model.accounts import owner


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
            lines.append(LogLine(where, amount, reason, moment=moment, note="; ".join(more)))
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


def bring_karma(actor: Row, who: str, added: bool, lines: list[LogLine], karma: int, fund: int) -> None:
    """Only what imports gave is compared with Foundry, so whatever was played here since is kept."""
    intake = actor.intake
    given, banked = (0, 0) if added else _imported(intake.batch.draft.history(), who)
    pending, balancing = new_lines(intake, who, lines), Row(intake, actor.where)
    surplus = given + sum(line.amount for _, line in pending) - karma - max(fund, banked)
    lost = [] if added else lost_rows(intake, who, lines)
    report_lost(intake, who, lost, surplus, "Foundry")
    older_export = lost and not pending and fund <= banked
    if older_export or not balancing.is_new("Foundry Karma", karma, fund, len(lines), who=who):
        post(intake, who, pending)
        return
    if not (added or given or banked):
        warn_of_starting_karma(intake, who)
    if fund < banked:
        actor.warn(
            f"the advancement fund fell to {fund:,} in Foundry: edit the character's banked Karma to match"
        )
    # A gap that lost rows leave is for the Judge to strike. Posted as well, it would count twice.
    gap = 0 if lost else -surplus
    opening = max(0 if given or banked else gap, deepest_dip(pending, intake.state.balance(who, "earned")))
    if opening:
        balancing.execute(Backfill.of({"name": who, "amount": opening, "reason": OPENING}))
    post(intake, who, pending)
    if gap != opening:
        balancing.execute(Backfill.of({"name": who, "amount": gap - opening, "reason": MATCHING}))
    if fund > banked:
        balancing.execute(Bank.of({"name": who, "amount": fund - banked, "imported": True}))


def _imported(past: History, who: str) -> tuple[int, int]:
    """The Karma that imports have given a character, and the part of it that they banked."""
    imported = (entry for entry in past.entries(tag=f"who:{who}") if entry.imported_row)
    posted = postings(entry for entry in imported if entry.verb in (Backfill.verb, Bank.verb))
    karma = sum(amount for account, amount in posted if owner(account) == who)
    return karma, sum(amount for account, amount in posted if account == f"{who}:advancement")
