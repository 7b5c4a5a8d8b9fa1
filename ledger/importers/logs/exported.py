"""The rows of karmaledger's own CSV and xlsx exports."""

from typing import NamedTuple

from ledger.errors import Refusal
from ledger.importers.files import dates
from ledger.importers.files.cells import folded, number_in, whole_number
from ledger.importers.files.source import Source
from ledger.importers.files.tables import FileTable, Layout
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


def export_table(source: Source) -> FileTable | None:
    return source.table(EXPORT)


def read_export(table: FileTable, date_format: str) -> Export:
    order = dates.column_order((table.cell(cells, "date") for _, cells in table.rows), date_format)
    export = Export([], [], unread_parts(table))
    for number, cells in table.rows:
        try:
            table.check_width(cells)
            if not table.cell(cells, "struck"):
                export.rows.append(_row(table, number, cells, order))
        except Refusal as refusal:
            export.bad.append(Finding(f"row {number}", refusal.summary))
    return export


def _row(table: FileTable, number: int, cells: list[str], order: str) -> Exported:
    def text(role: str) -> str:
        """Without the apostrophe that keeps a spreadsheet from running it."""
        cell = table.cell(cells, role)
        return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell

    line = LogLine(
        f"row {number}",
        checked_amount(text("amount")) if text("account") or text("amount") else 0,
        text("reason") or text("cause"),
        text("name"),
        dates.moment(text("date"), order) if text("date") else None,
        number_in(text("session")),
        note=text("note"),
        row=number,
    )
    if line.amount and not text("account"):
        raise Refusal("the account is missing")
    entry = whole_number(text("entry"), "the entry")
    verb, account, cause = (folded(text(role)) for role in ("command", "account", "cause"))
    return Exported(line, entry, verb, account, text("unit"), cause, bool(text("secret")))
