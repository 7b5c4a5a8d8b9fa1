"""Where a player's own log and the ledger disagree."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Literal, TypedDict

from ledger.errors import Refusal
from ledger.importers import Source
from ledger.importers.files.source import check_roles
from ledger.importers.logs.accounts import in_date_order, lines_of, oldest_first, slips
from ledger.importers.logs.exported import EXPORT, read_export
from ledger.importers.logs.headers import HINT, LOG
from ledger.importers.logs.lines import NO_REASON, LogLine, PlayerLog, read_log
from ledger.importers.logs.plain import is_plain_log, numbered, read_plain, sections
from ledger.importers.own_files import refuse_own_file
from ledger.names import counted, key
from ledger.spans import EntryLink
from projections.document import Block, Cell, Heading, Lazy, Line, Report, Table
from projections.statements import Movement, StatementJson, described, movements
from projections.view import View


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


@dataclass(eq=False)
class Posting:
    """What one entry did for one reason. A player may have written down the earned part or the whole."""

    line: Movement
    earned: int = 0
    whole: int = 0


# What a row and a posting must share, surest first. Players word their reasons freely, so the amount alone may do.
_MATCH_ON = (
    ("amount", "reason", "day"),
    ("amount", "reason", "session"),
    ("amount", "reason"),
    ("amount", "session"),
    ("amount", "day"),
    ("reason", "day"),
    ("reason", "session"),
    ("amount",),
    ("reason",),
)


def against(
    view: View, statement: Report[StatementJson], source: Source, session: int | None = None
) -> Report[ComparedJson]:
    """Adds the differences to a statement. The whole log is matched, whatever span the statement covers."""
    who = view.find(statement.data["name"])
    with source.naming_refusals():
        log = _log_in(source, view.system.earnings)
        check_roles([source])
        lines = oldest_first(lines_of(who, log, view.resolver))
    log.warnings += slips(lines)
    rows = [line for line in in_date_order(lines) if line.amount]
    postings = _postings(view, who, statement.data["unit"])
    pairs = _paired(rows, postings)
    covered = {line["entry"] for line in statement.data["lines"]}
    differences = [
        _difference(view, row, posting)
        for row, posting in _disagreements(rows, postings, pairs)
        if (posting.line["entry"] in covered if posting else row and session in (None, row.session))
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


def _log_in(source: Source, earnings: str) -> PlayerLog:
    refuse_own_file(source, reads_export=True)
    if table := source.table(EXPORT):
        export = read_export(table, source.options.date_format)
        return PlayerLog([row.line for row in export.rows if row.account == earnings], export.bad)
    if table := source.table(LOG):
        return read_log(table, source.options)
    if len(headed := sections(source.text)) == 1:
        return read_plain(headed[0].lines, source.options.date_format)
    if not headed and is_plain_log(source.text):
        return read_plain(numbered(source.text), source.options.date_format)
    raise Refusal("It is not a log that can be compared.", HINT)


def _postings(view: View, who: str, unit: str) -> list[Posting]:
    earnings = view.system.earnings
    found: dict[Hashable, Posting] = {}
    for line in reversed(list(movements(view, who, unit))):
        posting = found.setdefault((line["entry"], line["cause"], line["reason"]), Posting(line))
        posting.whole += line["amount"]
        if line["account"] == earnings or unit != view.system.accounts[earnings]:
            posting.earned += line["amount"]
    return list(found.values())


def _paired(rows: list[LogLine], postings: list[Posting]) -> dict[int, Posting]:
    """The posting for each row that has one, by the row's index."""
    pairs: dict[int, Posting] = {}
    taken: set[Posting] = set()
    # Those that a log need not show, such as luck, are matched last.
    postings = sorted(postings, key=lambda posting: not posting.earned)
    for fields in _MATCH_ON:
        waiting: dict[Hashable, deque[Posting]] = defaultdict(deque)
        for posting in (left for left in postings if left not in taken):
            line = posting.line
            for amount in {posting.earned, posting.whole} - {0}:
                reason = line["reason"] or line["cause"]
                waiting[_match_key(fields, amount, reason, line["day"], line["session"])].append(posting)
        for index, row in enumerate(rows):
            if index in pairs or not (
                match := _match_key(fields, row.amount, row.reason, row.day, row.session)
            ):
                continue
            queue = waiting[match]
            while queue and queue[0] in taken:
                queue.popleft()
            if queue:
                pairs[index] = queue.popleft()
                taken.add(pairs[index])
    return pairs


def _match_key(fields: tuple[str, ...], amount: int, reason: str, day: str, session: int | None) -> Hashable:
    known = {"amount": amount, "reason": key(reason.removeprefix(NO_REASON)), "day": day, "session": session}
    values = tuple(known[name] for name in fields)
    return None if "" in values or None in values else values


def _disagreements(
    rows: list[LogLine], postings: list[Posting], pairs: dict[int, Posting]
) -> Iterator[tuple[LogLine | None, Posting | None]]:
    for index, row in enumerate(rows):
        posting = pairs.get(index)
        if not posting or row.amount not in (posting.earned, posting.whole):
            yield row, posting
    taken = set(pairs.values())
    yield from ((None, posting) for posting in postings if posting.earned and posting not in taken)


def _difference(view: View, row: LogLine | None, posting: Posting | None) -> DifferenceJson:
    return {
        "kind": "amount" if row and posting else "only-in-log" if row else "only-in-ledger",
        "row": row.row if row else None,
        "entry": posting.line["entry"] if posting else None,
        "reason": row.reason if row else described(view, posting.line) if posting else "",
        "log": row.amount if row else None,
        "ledger": (posting.earned or posting.whole) if posting else None,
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
