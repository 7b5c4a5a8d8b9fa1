"""A Karma log becomes a character's history of earned Karma, as far as the books lack it."""

import re

from ledger.advice import TO_FILL, advise, retry
from ledger.errors import Refusal
from ledger.faserip.importers.logs.openings import covered, covered_since
from ledger.faserip.importers.logs.posting import (
    OPENING,
    Settlement,
    ask_of_lacking,
    lacking,
    origin_of,
    to_add,
)
from ledger.importers import Format, Intake, Source
from ledger.importers.files.tables import FileTable
from ledger.importers.logs.accounts import by_character, in_date_order, oldest_first, opening_balance, slips
from ledger.importers.logs.books import Telling
from ledger.importers.logs.headers import HINT, LOG
from ledger.importers.logs.lines import LogLine, PlayerLog, read_log
from ledger.importers.logs.reconciling import Reconciliation, Verdict, reconciled
from ledger.importers.logs.shared import read_shared, shared_table
from ledger.names import counted
from ledger.spans import FieldName, say


def _read(source: Source, intake: Intake) -> None:
    table = source.table(LOG)
    assert table
    _bring_table(source, intake, table, read_log(table, source.options))


def _read_shared(source: Source, intake: Intake) -> None:
    table = shared_table(source)
    assert table
    _bring_table(source, intake, table, read_shared(table, source.options, intake.resolver, intake.ask))


def _bring_table(source: Source, intake: Intake, table: FileTable, log: PlayerLog) -> None:
    logs = by_character(log, source, table.sheet, intake.resolver)
    intake.explain(f"Columns: {table.meanings()}")
    intake.report.header, intake.report.columns = table.header, table.columns
    if not (log.lines or log.bad):
        raise Refusal("It has headers but no rows.", "Is it the right file or sheet?")
    bring_log(intake, log, logs)


def bring_log(intake: Intake, log: PlayerLog, logs: dict[str, list[LogLine]]) -> None:
    """`logs` holds the log's lines by character."""
    intake.report.warnings += log.warnings
    intake.report.unread += log.unread
    intake.report.understood += log.guesses()
    intake.report.bad += sorted(log.bad, key=lambda bad: [*map(int, re.findall(r" ([0-9]+)$", bad.where))])
    if intake.options.opening and len(logs) > 1:
        raise Refusal(
            say(FieldName("opening"), " is for one character's log."),
            advise("Pick one", retry(character=TO_FILL).labelled("Pick a character")),
        )
    intake.expect(sum(map(len, logs.values())))
    written = {who: oldest_first(lines) for who, lines in logs.items()}
    for books in reconciled(intake, {who: in_date_order(lines) for who, lines in written.items()}):
        intake.report.warnings += slips(written[books.who])
        _bring_one(intake, books, opening_balance(written[books.who]))


def _bring_one(intake: Intake, books: Reconciliation, stated: int | None) -> None:
    """`stated` is what the log's running balance begins from."""
    new = to_add(books)
    all_new = len(new) == len(books.verdicts)
    opening = LogLine("before the first row", intake.options.opening, OPENING)
    if opening.amount and _has(books, opening):
        intake.report.known += 1
    elif opening.amount:
        new.insert(0, Verdict("", opening, origin_of("karma", *opening.content)))
    taken = covered(books, [verdict.line for verdict in new], stated, complete=False)
    held = intake.state.balance(books.who, "earned") - taken.earned
    if all_new and stated and stated != held + opening.amount:
        mend = f" If the log is right, give it an opening balance of {stated - held:,}."
        gap = f"Its balance begins from {stated:,}, but {books.name} had {held + opening.amount:,}."
        intake.warn(gap + mend if stated > held else gap)
    earlier = lacking(books)
    lost = [posting for posting in earlier if posting.log in books.logs]
    if earlier and all_new:
        intake.warn(
            f"It is taken for a further log, as it has none of the {counted(len(earlier), 'row')} imported earlier "
            f"for {books.name} ({sum(it.amount for it in earlier):+,}, in entries {earlier[0].entry} to "
            f"{earlier[-1].entry})."
        )
    settlement = Settlement(books, new, lost, ask_of_lacking(books, lost))
    corrections = [(posting, amount) for posting, amount, _, _ in settlement.corrections]
    settlement.post(covered_since(books, new, corrections) if books.logs else taken)


def _has(books: Reconciliation, opening: LogLine) -> bool:
    standing = (it for it in books.postings if it.log and not it.struck_by)
    return any((it.told, it.amount) == (Telling(OPENING, "", None), opening.amount) for it in standing)


KARMA_LOG = Format("Karma log", lambda source: source.table(LOG) is not None, _read, HINT)
SHARED_LOG = Format(
    "Karma log with a column for each hero", lambda source: shared_table(source) is not None, _read_shared
)
