"""A Karma log becomes a character's history of earned Karma."""

from collections.abc import Iterator, Sequence

from ledger.advice import TO_FILL, FieldName, advise, retry
from ledger.errors import Refusal
from ledger.faserip.karma.backfill import Backfill
from ledger.importers import Format, Intake, Row, Source
from ledger.importers.logs.accounts import by_character, in_date_order, oldest_first, opening_balance, slips
from ledger.importers.logs.headers import HINT, LOG
from ledger.importers.logs.lines import Line, read_log
from ledger.model.accounts import Transfer
from ledger.names import counted, created_in, key

OPENING = "opening balance"
MATCHING = "to match the Karma on the Foundry sheet"
Pending = list[tuple[Row, Line]]


def read(source: Source, intake: Intake) -> None:
    table = source.table(LOG)
    assert table
    log = read_log(table, source.options)
    logs = by_character(log, source, table.sheet, intake.resolver)
    intake.explain(f"Columns: {table.meanings()}")
    intake.report.warnings += log.warnings
    intake.report.bad += sorted(log.bad, key=lambda bad: int(bad.where.removeprefix("row ")))
    if not (log.lines or log.bad):
        raise Refusal("It has headers but no rows.", "Is it the right file or sheet?")
    if source.options.opening and len(logs) > 1:
        raise Refusal(
            (FieldName("opening"), " is for one character's log."),
            advise("Pick one", retry(character=TO_FILL).labelled("Pick a character")),
        )
    intake.expect(sum(map(len, logs.values())))
    for who, lines in logs.items():
        written = oldest_first(lines)
        intake.report.warnings += slips(written)
        _read_one(intake, who, written, source.options.opening)


def _read_one(intake: Intake, who: str, written: list[Line], opening: int) -> None:
    name, held = intake.state.name_of(who), intake.state.balance(who, "earned")
    lines = in_date_order(written)
    if opening:
        lines = [Line("before the first row", opening, OPENING), *lines]
    pending = new_lines(intake, who, lines)
    if not pending:
        return
    if shortfall := deepest_dip(pending, held):
        if intake.report.bad and not intake.batch.skip_bad:
            return  # The bad rows are the likelier cause, and they stop the import anyway.
        _refuse_dip(intake, name, pending, held, opening + shortfall)
    if len(pending) == len(lines):
        warn_of_starting_karma(intake, who)
        if (stated := opening_balance(written)) and stated != held + opening:
            mend = (
                f" If the log is right, give it an opening balance of {stated - held:,}."
                if stated > held
                else ""
            )
            intake.warn(f"Its balance begins from {stated:,}, but {name} had {held + opening:,}.{mend}")
    else:
        _warn_of_changed_rows(intake, who, len(written) - len(pending))
    post(intake, who, pending)
    intake.explain(f"{name}: earned Karma {held:,} -> {intake.state.balance(who, 'earned'):,}")


def new_lines(intake: Intake, who: str, lines: Sequence[Line]) -> Pending:
    """The lines that no earlier import has brought in, each with the row that will post it."""
    rows = ((Row(intake, line.where), line) for line in lines)
    return [
        (row, line)
        for row, line in rows
        if row.is_new("karma", who, line.amount, key(line.reason), line.day, line.session)
    ]


def _running(pending: Pending, balance: int) -> Iterator[int]:
    for _, line in pending:
        balance += line.amount
        yield balance


def deepest_dip(pending: Pending, held: int) -> int:
    """How far below zero the lines would take a balance of `held`, at the worst."""
    return max(0, -min(_running(pending, held), default=0))


def _refuse_dip(intake: Intake, name: str, pending: Pending, held: int, mending: int) -> None:
    where, balance = next(
        (line.where, balance)
        for (_, line), balance in zip(pending, _running(pending, held), strict=True)
        if balance < 0
    )
    opening = retry(opening=mending).labelled(f"Open with {mending:,}")
    advice = [advise(f"An opening balance of {mending:,} would mend it", opening)]
    if unread := "".join(f"\n  {bad}" for bad in intake.report.bad):
        advice.append(advise(f"So might these rows, which cannot be read:{unread}"))
    raise Refusal(f"{where} would take {name}'s earned Karma below zero, to {balance:,}.", *advice)


def post(intake: Intake, who: str, pending: Pending) -> None:
    for row, line in pending:
        with intake.row(line.where):
            values = {"name": who, "amount": line.amount, "reason": line.reason, "lost": line.lost}
            values |= {"for_session": line.session} | ({"date": line.day} if line.day else {})
            row.execute(Backfill.of(values), line.note)


def warn_of_starting_karma(intake: Intake, who: str) -> None:
    """A log usually begins with the Karma that the ledger has already given."""
    first = intake.batch.draft.log.entry(created_in(who))
    given = sum(
        event.amount
        for event in first.events
        if isinstance(event, Transfer) and event.target == f"{who}:earned"
    )
    if given and intake.state.balance(who, "earned"):
        name = intake.state.name_of(who)
        intake.warn(
            f"{name} began with {given:,} earned Karma. If the log includes that starting Karma, it counts twice: "
            f"take it off with a backfill of -{given}."
        )


def _warn_of_changed_rows(intake: Intake, who: str, known: int) -> None:
    earlier = (it.command for it in intake.batch.past.entries(tag=f"who:{who}") if it.origin)
    rows = sum(it["verb"] == Backfill.verb and it["reason"] not in (OPENING, MATCHING) for it in earlier)
    if (gone := rows - known) > 0:
        intake.warn(
            f"This file lacks {counted(gone, 'row')} imported earlier for {intake.state.name_of(who)}. "
            "A row that was edited since now counts twice: compare the statement against the file to see which."
        )


KARMA_LOG = Format("Karma log", lambda source: source.table(LOG) is not None, read, HINT)
