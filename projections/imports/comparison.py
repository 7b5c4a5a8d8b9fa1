"""Where a player's own log and the ledger disagree."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, TypedDict

from ledger.errors import Refusal
from ledger.importers import Source
from ledger.importers.files.source import check_roles
from ledger.importers.logs.accounts import in_date_order, lines_of, oldest_first, slips
from ledger.importers.logs.books import OPENING_CAUSES, Posting, postings_in
from ledger.importers.logs.exported import EXPORT, read_export
from ledger.importers.logs.headers import HINT, LOG
from ledger.importers.logs.lines import LogLine, PlayerLog, read_log
from ledger.importers.logs.pairing import Trust, paired
from ledger.importers.logs.plain import is_plain_log, numbered, read_plain, sections
from ledger.importers.logs.shared import read_shared, shared_table
from ledger.importers.own_files import refuse_own_file
from ledger.names import counted
from ledger.spans import EntryLink
from projections.document import Block, Cell, Heading, Lazy, Line, Report, Table
from projections.statements import StatementJson, described, movements
from projections.view import View

# What the statement calls each posting, by its entry and reason.
Words = dict[tuple[int, str], str]


class DifferenceJson(TypedDict):
    kind: Literal["amount", "only-in-log", "only-in-ledger"]
    row: int | None
    entry: int | None
    reason: str
    log: int | None
    ledger: int | None


class ComparedJson(StatementJson):
    against: str
    differences: list[DifferenceJson]
    log_total: int
    ledger_total: int
    unreadable: list[dict[str, str]]
    warnings: list[str]


def against(
    view: View, statement: Report[StatementJson], source: Source, session: int | None = None
) -> Report[ComparedJson]:
    """Adds the differences to a statement. The whole log is matched, whatever span the statement covers."""
    who = view.find(statement.data["name"])
    with source.naming_refusals():
        log = _log_in(source, view, who)
        check_roles([source])
        lines = oldest_first(lines_of(who, log, view.resolver))
    log.warnings += slips(lines)
    rows = [line for line in in_date_order(lines) if line.amount]
    unit = statement.data["unit"]
    postings = postings_in(view.entries(tag=f"who:{who}"), who, view.system, unit)
    postings = [posting for posting in postings if posting.earned or posting.whole or posting.due]
    words = {
        (it["entry"], it["reason"] or it["cause"]): described(view, it) for it in movements(view, who, unit)
    }
    covered = {line["entry"] for line in statement.data["lines"]}
    differences = [
        _difference(row, posting, words)
        for row, posting in _disagreements(rows, postings)
        if (posting.entry in covered if posting else row and session in (None, row.session))
    ]
    data: ComparedJson = {
        **statement.data,
        "against": source.name,
        "differences": differences,
        "log_total": sum(row.amount for row in rows),
        "ledger_total": sum(posting.earned for posting in postings),
        "unreadable": [bad._asdict() for bad in log.bad],
        "warnings": [*source.doubts, *map(str, log.warnings), *(f"not read, {line}" for line in log.unread)],
    }
    return Report(data, Lazy(_page, data, log))


def _log_in(source: Source, view: View, who: str) -> PlayerLog:
    earnings = view.system.earnings
    refuse_own_file(source, reads_export=True)
    if table := source.table(EXPORT):
        export = read_export(table, source.options.date_format)
        return PlayerLog([row.line for row in export.rows if row.account == earnings], export.bad)
    if table := source.table(LOG):
        return read_log(table, source.options)
    if table := shared_table(source):
        return read_shared(table, replace(source.options, character=who), view.resolver)
    if len(headed := sections(source.text)) == 1:
        return read_plain(headed[0].lines, source.options.date_format)
    if not headed and is_plain_log(source.text):
        return read_plain(numbered(source.text), source.options.date_format)
    raise Refusal("It is not a log that can be compared.", HINT)


def _disagreements(
    rows: list[LogLine], postings: list[Posting]
) -> Iterator[tuple[LogLine | None, Posting | None]]:
    pairs = paired(rows, postings, Trust.SLIGHT)
    shown = {pair.posting for pair in pairs.values()}
    for index, row in enumerate(rows):
        posting = pairs[index].posting if index in pairs else None
        if posting and row.amount == posting.corrected:
            shown.update(posting.corrections)
        elif not posting or row.amount not in (posting.earned, posting.whole, posting.due):
            yield row, posting
    for posting in postings:
        if posting.corrected == 0 and posting not in shown:
            shown.update((posting, *posting.corrections))
    # A log that has taken the place of an opening balance leaves nothing of it.
    has_opening = bool(sum(posting.earned for posting in postings if posting.cause in OPENING_CAUSES))
    for posting in postings:
        if posting.earned and posting not in shown and (has_opening or posting.cause not in OPENING_CAUSES):
            yield None, posting


def _difference(row: LogLine | None, posting: Posting | None, words: Words) -> DifferenceJson:
    return {
        "kind": "amount" if row and posting else "only-in-log" if row else "only-in-ledger",
        "row": row.row if row else None,
        "entry": posting.entry if posting else None,
        "reason": row.reason if row else words[posting.entry, posting.told.reason] if posting else "",
        "log": row.amount if row else None,
        "ledger": (posting.amount if row else posting.earned) if posting else None,
    }


def _page(data: ComparedJson, log: PlayerLog) -> Iterator[Block]:
    def signed(amount: int | None) -> Cell:
        return Cell("missing", "warn") if amount is None else Cell(f"{amount:+,}")

    yield Heading(f"{data['name']}: {data['against']} against the ledger")
    rows: list[list[str | Cell]] = [
        [
            str(difference["row"] or ""),
            EntryLink(difference["entry"]) if difference["entry"] else "",
            difference["reason"],
            signed(difference["log"]),
            signed(difference["ledger"]),
        ]
        for difference in data["differences"]
    ]
    if rows:
        yield Table(["Row", "Entry", "Reason", "Log", "Ledger"], rows, (0, 1, 3, 4))
    yield from (Line(f"Not compared, {bad}", "bad") for bad in log.bad)
    yield from (Line(f"Warning: {warning}", "warn") for warning in data["warnings"])
    verdict = counted(len(rows), "difference") if rows else "No differences"
    yield Line(
        f"{verdict}. The log adds up to {data['log_total']:,}, the ledger's earned {data['unit']} "
        f"to {data['ledger_total']:,}.",
        "strong",
    )
