"""A Karma log becomes a character's history of earned Karma."""

from collections.abc import Sequence
from itertools import accumulate

from ledger.advice import TO_FILL, advise, retry
from ledger.errors import Refusal
from ledger.faserip.importers.logs.lost_rows import OPENING, lost_rows, recognise_merged_rows, report_lost
from ledger.faserip.karma.backfill import Backfill
from ledger.importers import Format, Intake, Row, Source
from ledger.importers.logs.accounts import by_character, in_date_order, oldest_first, opening_balance, slips
from ledger.importers.logs.headers import HINT, LOG
from ledger.importers.logs.lines import LogLine, PlayerLog, read_log
from ledger.importers.postings import opened_with
from ledger.importers.sessions import Sighting, bring_sessions
from ledger.names import counted
from ledger.spans import FieldName, say

Pending = list[tuple[Row, LogLine]]


def read(source: Source, intake: Intake) -> None:
    table = source.table(LOG)
    assert table
    log = read_log(table, source.options)
    logs = by_character(log, source, table.sheet, intake.resolver)
    intake.explain(f"Columns: {table.meanings()}")
    if not (log.lines or log.bad):
        raise Refusal("It has headers but no rows.", "Is it the right file or sheet?")
    bring_log(intake, log, logs)


def bring_log(intake: Intake, log: PlayerLog, logs: dict[str, list[LogLine]]) -> None:
    """`logs` holds the log's lines by character."""
    intake.report.warnings += log.warnings
    intake.report.unread += log.unread
    intake.report.bad += sorted(log.bad, key=lambda bad: int(bad.where.split()[-1]))
    if intake.options.opening and len(logs) > 1:
        raise Refusal(
            say(FieldName("opening"), " is for one character's log."),
            advise("Pick one", retry(character=TO_FILL).labelled("Pick a character")),
        )
    bring_sessions(intake, (Sighting(line.session, line.day, who) for who in logs for line in logs[who]))
    intake.expect(sum(map(len, logs.values())))
    for who, lines in logs.items():
        written = oldest_first(lines)
        intake.report.warnings += slips(written)
        _read_one(intake, who, written)


def _read_one(intake: Intake, who: str, written: list[LogLine]) -> None:
    name, held = intake.state.name_of(who), intake.state.balance(who, "earned")
    lines = in_date_order(written)
    if opening := intake.options.opening:
        lines = [LogLine("before the first row", opening, OPENING), *lines]
    pending = new_lines(intake, who, lines)
    _warn_of_lost_rows(intake, who, written, overlaps=len(pending) < len(lines))
    if not pending:
        return
    if shortfall := deepest_dip(pending, held):
        if intake.report.bad and not intake.batch.skip_bad:
            return  # The bad rows are the likelier cause, and they stop the import anyway.
        _refuse_dip(intake, name, pending, held, opening + shortfall)
    if len(pending) == len(lines):
        warn_of_starting_karma(intake, who)
        if (stated := opening_balance(written)) and stated != held + opening:
            mend = f" If the log is right, give it an opening balance of {stated - held:,}."
            gap = f"Its balance begins from {stated:,}, but {name} had {held + opening:,}."
            intake.warn(gap + mend if stated > held else gap)
    post(intake, who, pending)
    intake.explain(f"{name}: earned Karma {held:,} -> {intake.state.balance(who, 'earned'):,}")


def _warn_of_lost_rows(intake: Intake, who: str, lines: list[LogLine], overlaps: bool) -> None:
    lost = lost_rows(intake, who, lines)
    surplus = sum(row.amount for row in lost)
    if overlaps or len(lost) == 1:
        report_lost(intake, who, lost, surplus, "the log")
    elif lost:
        intake.warn(
            f"It is taken for a further log, as it has none of the {counted(len(lost), 'row')} imported earlier "
            f"for {intake.state.name_of(who)} ({surplus:+,}, in entries {lost[0].entry} to {lost[-1].entry}). "
            "If it replaces them, they now count twice."
        )


def new_lines(intake: Intake, who: str, lines: Sequence[LogLine]) -> Pending:
    """The lines that no earlier import has brought in, each with the row that will post it."""
    recognise_merged_rows(intake, who)
    rows = ((Row(intake, line.where), line) for line in lines)
    return [(row, line) for row, line in rows if row.is_new("karma", *line.content, who=who)]


def _balances(pending: Pending, held: int) -> list[int]:
    """The balance after each line."""
    return [held + total for total in accumulate(line.amount for _, line in pending)]


def deepest_dip(pending: Pending, held: int) -> int:
    """How far below zero the lines would take a balance of `held`, at the worst."""
    return max(0, -min(_balances(pending, held), default=0))


def _refuse_dip(intake: Intake, name: str, pending: Pending, held: int, mending: int) -> None:
    after = zip(pending, _balances(pending, held), strict=True)
    where, balance = next((line.where, balance) for (_, line), balance in after if balance < 0)
    opening = retry(opening=mending).labelled(f"Open with {mending:,}")
    advice = [advise(f"An opening balance of {mending:,} would mend it", opening)]
    if unread := "".join(f"\n  {bad}" for bad in intake.report.bad):
        advice.append(advise(f"So might these rows, which cannot be read:{unread}"))
    raise Refusal(f"{where} would take {name}'s earned Karma below zero, to {balance:,}.", *advice)


def post(intake: Intake, who: str, pending: Pending) -> None:
    for row, line in pending:
        with intake.row(line.where):
            row.execute(backfill(who, line), line.note)


def backfill(who: str, line: LogLine) -> Backfill:
    values = {"name": who, "amount": line.amount, "reason": line.reason, "lost": line.lost}
    return Backfill.of(values | {"for_session": line.session} | ({"date": line.day} if line.day else {}))


def warn_of_starting_karma(intake: Intake, who: str) -> None:
    """A log usually begins with the Karma that the ledger has already given."""
    given = opened_with(intake.batch.draft, who, "earned")
    if given and intake.state.balance(who, "earned"):
        name = intake.state.name_of(who)
        intake.warn(
            f"{name} began with {given:,} earned Karma. If the log includes that starting Karma, it counts twice: "
            f"take it off with a backfill of -{given}."
        )


KARMA_LOG = Format("Karma log", lambda source: source.table(LOG) is not None, read, HINT)
