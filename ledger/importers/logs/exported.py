"""The rows of karmaledger's own CSV and xlsx exports."""

from typing import NamedTuple

from ledger.errors import Refusal
from ledger.importers.files import dates
from ledger.importers.files.cells import folded, number_in, whole_number
from ledger.importers.files.tables import FileTable, Layout, TableRow
from ledger.importers.logs.lines import LogLine, checked_amount, unread_parts
from ledger.importers.report import Finding

_NEEDED = ("entry", "name", "account", "amount", "cause")
_OPTIONAL = ("date", "session", "unit", "reason", "command", "note", "secret", "struck")
EXPORT = Layout({role: (role,) for role in (*_NEEDED, *_OPTIONAL)}, lambda roles: set(_NEEDED) <= set(roles))


class Exported(NamedTuple):
    """One side of a transfer, or with no `account` an entry that moved nothing."""

    line: LogLine
    entry: int
    verb: str
    account: str
    unit: str
    cause: str
    secret: bool


class Export(NamedTuple):
    """`rows` leaves out struck entries."""

    rows: list[Exported]
    bad: list[Finding]
    unread: list[Finding]


def read_export(table: FileTable, date_format: str) -> Export:
    order = dates.column_order((row.cell("date") for row in table.rows), date_format)
    export = Export([], [], unread_parts(table))
    for row in table.rows:
        try:
            table.check_width(row)
            if not row.cell("struck"):
                export.rows.append(_exported(row, order))
        except Refusal as refusal:
            export.bad.append(Finding(row.where, refusal.summary))
    return export


def _exported(row: TableRow, order: str) -> Exported:
    def text(role: str) -> str:
        """Without the apostrophe that keeps a spreadsheet from running it."""
        cell = row.cell(role)
        return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell

    line = LogLine(
        row.where,
        checked_amount(text("amount")) if text("account") or text("amount") else 0,
        text("reason") or text("cause"),
        text("name"),
        dates.moment(text("date"), order) if text("date") else None,
        number_in(text("session")),
        note=text("note"),
        row=row.number,
    )
    if line.amount and not text("account"):
        raise Refusal("the account is missing")
    entry = whole_number(text("entry"), "the entry")
    verb, account, cause = (folded(text(role)) for role in ("command", "account", "cause"))
    return Exported(line, entry, verb, account, text("unit"), cause, bool(text("secret")))
