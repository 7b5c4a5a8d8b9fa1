"""A workbook: the log, and the balances that it adds up to."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from tempfile import TemporaryDirectory
from typing import IO, Any

from xlsxwriter import Workbook  # type: ignore[import-untyped]
from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

from projections.exports.rows import HEADERS, Row, rows
from projections.exports.selection import Selection, printable

MOST_ROWS = 1_048_575
WIDTHS = {
    "Name": 20,
    "Date": 11,
    "Account": 13,
    "Cause": 13,
    "Reason": 40,
    "What happened": 60,
    "Note": 30,
    "Game time": 20,
}
BALANCE_HEADERS = ("Name", "Account", "Balance", "Unit")


def write_workbook(selection: Selection, file: IO[bytes]) -> None:
    with TemporaryDirectory() as spool:
        book = Workbook(file, {"constant_memory": True, "tmpdir": spool, "use_zip64": True})
        try:
            with book:
                _Sheets(book, "Log", HEADERS).fill(rows(selection))
                _Sheets(book, "Balances", BALANCE_HEADERS).fill(_balances(selection))
        except FileCreateError as error:
            raise error.args[0] from None  # The `OSError` that it wraps.


def _balances(selection: Selection) -> Iterator[Row]:
    view = selection.view
    for who in selection.named():
        for account, unit in view.system.units(view.state).items():
            if f"{who}:{account}" in view.state.books:
                yield view.name(who), account, view.state.balance(who, account), unit


class _Sheets:
    """A table, which goes on to another sheet when one is full."""

    def __init__(self, book: Any, title: str, headers: Sequence[str]) -> None:
        self.book = book
        self.title = title
        self.headers = headers
        self.bold = book.add_format({"bold": True})
        self.date = book.add_format({"num_format": "yyyy-mm-dd"})

    def fill(self, table: Iterable[Row]) -> None:
        sheets, sheet, used = 1, self._sheet(self.title), 0
        for row in table:
            if used == MOST_ROWS:
                sheet.autofilter(0, 0, used, len(self.headers) - 1)
                sheets += 1
                sheet, used = self._sheet(f"{self.title} {sheets}"), 0
            used += 1
            for column, value in enumerate(row):
                self._write(sheet, used, column, value)
        sheet.autofilter(0, 0, used, len(self.headers) - 1)

    def _sheet(self, title: str) -> Any:
        sheet = self.book.add_worksheet(title)
        sheet.freeze_panes(1, 0)
        for column, header in enumerate(self.headers):
            sheet.set_column(column, column, WIDTHS.get(header, len(header) + 4))
            sheet.write_string(0, column, header, self.bold)
        return sheet

    def _write(self, sheet: Any, row: int, column: int, value: str | int | None) -> None:
        if isinstance(value, int):
            sheet.write_number(row, column, value)
        elif value and self.headers[column] == "Date" and (day := _spreadsheet_day(value)):
            sheet.write_datetime(row, column, day, self.date)
        elif value:
            # XlsxWriter takes text between these tags for markup of its own, and would not escape it.
            marked = value.startswith("<r>") and value.endswith("</r>")
            sheet.write_string(row, column, f"{printable(value)} " if marked else printable(value))


def _spreadsheet_day(text: str) -> datetime.date | None:
    """Spreadsheets count days from 1900."""
    try:
        day = datetime.date.fromisoformat(text)
    except ValueError:
        return None
    return day if day.year > 1900 else None
