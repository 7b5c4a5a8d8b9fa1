"""A player's own log of gains and spending, as a spreadsheet or Foundry keeps it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from ledger.errors import Refusal
from ledger.grammar import LONGEST_TEXT, MOST
from ledger.importers.files import dates
from ledger.importers.files.cells import folded, number_in, quoted, whole_number
from ledger.importers.files.source import Options
from ledger.importers.files.tables import FileTable, TableRow, heading, is_total
from ledger.importers.logs.wording import NO_REASON, is_banking, is_loss, is_opening, is_spending
from ledger.importers.report import Finding
from ledger.names import counted, key, listed

KINDS = ("gained", "spent", "lost", "banked")
_SESSION = re.compile(
    r"(?:session|sess\.?|game|issue|episode|ep\.?|s)? ?#?(\d{1,4})(?:[.,]0+)?(?:(?::| -) .*)?"
)
_UNIT = re.compile(r"[(\[]\D*[)\]]|karma|points|pts|[^\w\s]", re.IGNORECASE)
_MAYBE_TOTAL = re.compile(
    r"totals?\b|\b(?:sum|balance|(?:current|closing|final|remaining) karma)\b", re.IGNORECASE
)
_OPENS = re.compile(r"\b(open|start|initial|forward|carried)", re.IGNORECASE)
NOTHING = ("", "-", "\u2013", "\u2014")
_OTHER_ACCOUNTS = ("luck", "advancement", "bank", "banked", "fund", "pool")
_LOSSES = ("lost", "loss", "penalty")
_DEBITS = ("spent", "spend", "spending", "used", "debit", "expense", "bank", "banked", *_LOSSES)


@lru_cache(maxsize=4096)  # Pairing asks for a row's day many times.
def _day_of(moment: datetime) -> str:
    return moment.date().isoformat()


class LogLine(NamedTuple):
    where: str
    amount: int
    reason: str
    character: str = ""
    moment: datetime | None = None
    session: int | None = None
    balance: int | None = None
    lost: bool = False
    note: str = ""
    # The number of its row or line in the file.
    row: int | None = None
    banked: bool = False
    # The digest of its `content` as the file has it, whatever a person has changed since.
    mark: str = ""

    @property
    def kind(self) -> str:
        return "gained" if self.amount >= 0 else "lost" if self.lost else "banked" if self.banked else "spent"

    def as_kind(self, kind: str) -> "LogLine":
        amount = abs(self.amount) if kind == "gained" else -abs(self.amount)
        return self._replace(amount=amount, lost=kind == "lost", banked=kind == "banked")

    def by_its_words(self, may_be_lost: bool = True, may_be_banked: bool = True) -> "LogLine":
        """What takes Karma away is spending, unless its reason or note says that it is banking or a loss."""
        if self.kind != "spent":
            return self
        said = (self.reason, *self.note.split("; "))
        if may_be_banked and any(map(is_banking, said)):
            return self.as_kind("banked")
        return self.as_kind("lost") if may_be_lost and any(map(is_loss, said)) else self

    @property
    def day(self) -> str:
        return _day_of(self.moment) if self.moment else ""

    @property
    def content(self) -> tuple[int, str, str, int | None]:
        """What it is known by when it is imported again, from this file or another."""
        return self.amount, key(self.reason), self.day, self.session


@dataclass
class PlayerLog:
    """The lines are in the order of the file."""

    lines: list[LogLine] = field(default_factory=list)
    bad: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)
    unread: list[Finding] = field(default_factory=list)
    # Whether rows took their date and session from a row above.
    filled_down: bool = False
    # The reasons of rows that are taken as spending although nothing says so.
    unsorted: list[str] = field(default_factory=list)

    def guesses(self) -> Iterator[str]:
        if self.filled_down:
            yield "Guessed: a row with no date or session belongs to the evening above it."
        if reasons := [quoted(reason) for reason in dict.fromkeys(self.unsorted)]:
            yield f"Guessed to be spending, and not a loss: {listed(reasons)}."


def checked_amount(value: object) -> int:
    if abs(amount := whole_number(value, "the amount")) > MOST:
        raise Refusal(f"the amount {amount:,} is past the limit of {MOST:,}")
    return amount


def read_log(table: FileTable, options: Options, all_rows: Sequence[TableRow] = ()) -> PlayerLog:
    """`all_rows` show the order of day and month, if the table has only some of the file's."""
    return _Reader(table, options, all_rows or table.rows).log


def unread_parts(table: FileTable) -> list[Finding]:
    """The rows above the header, and the columns that have something in them and no role."""
    found = [row.as_finding() for row in table.above]
    used = {place for places in table.columns.values() for place in places}
    for place, header in enumerate(table.header):
        if place not in used and (filled := [row.at(place) for row in table.rows if row.at(place)]):
            where = f"column {quoted(header) if header else place + 1}"
            found.append(Finding(where, f"{counted(len(filled), 'cell')}, such as {quoted(filled[0])}"))
    return found


def _evenings(rows: Sequence[TableRow]) -> dict[int, TableRow]:
    """In a log that says only once when each evening was, the row that says it, by the number of each that does not.

    Where it is the habit to say it in every row, or the dates merely stop, a blank means that nobody knows.
    """
    heads: dict[int, TableRow] = {}
    head, last, enclosed, repeats = None, None, 0, 0
    for row in rows:
        if any(map(is_total, row.cells)) or is_opening(row.cell("reason")):
            head = None
        elif when := row.every("date", "session"):
            repeats += when == last
            head, last, enclosed = row, when, len(heads)
        elif head:
            heads[row.number] = head
    return heads if enclosed > repeats else {}


class _Reader:
    def __init__(self, table: FileTable, options: Options, all_rows: Sequence[TableRow]) -> None:
        self.table = table
        self._settle_columns(options)
        for row in table.rows:
            self._rejoin(row.cells)
        self.log = PlayerLog(unread=unread_parts(table))
        written = (cell for row in all_rows for cell in row.every("date", "session"))
        self.order = dates.column_order(written, options.date_format)
        self.evenings = _evenings(all_rows)
        self.unsigned = all((number_in(row.cell("amount")) or 0) >= 0 for row in table.rows)
        for row in table.rows:
            try:
                if not self._is_not_data(row):
                    self.log.lines += self._lines(row)
            except Refusal as refusal:
                self.log.bad.append(Finding(row.where, refusal.summary))

    def _settle_columns(self, options: Options) -> None:
        """Decides between an amount column and columns for gained and spent, where a log has both."""
        table, columns = self.table, self.table.columns
        if "amount" in columns and {"gained", "spent", "lost"} & set(columns):
            if options.columns.get("amount"):
                for role in ("gained", "spent", "lost"):
                    columns.pop(role, None)
            elif "gained" not in columns:
                columns["gained"] = columns.pop("amount")
            elif heading(table.header[columns["amount"][0]]) == "karma":
                columns.setdefault("balance", columns.pop("amount"))
            elif columns.keys() & {"spent", "lost"}:
                del columns["amount"]  # Their net.
            else:
                columns["amount"] += columns.pop("gained")
        for role in ("date", "session", "character"):
            if role in columns:
                del columns[role][1:]
        table.insist_on_one("amount", "gained", "balance")

    def _rejoin(self, cells: list[str]) -> None:
        """Mends a date or a last reason that was cut at an unquoted comma."""
        header, columns = self.table.header, self.table.columns
        width = max((place for place, name in enumerate(header, 1) if name), default=1)
        for at in columns.get("date", ()):
            while len(cells) > max(width, at + 1) and _continues_date(cells[at : at + 2], header[at + 1 :]):
                cells[at : at + 2] = [f"{cells[at]} {cells[at + 1]}"]
        last = len(header) - 1
        overflows = last in columns.get("reason", ()) and any(cells[last + 1 :])
        # Three digits there are more likely the rest of 1,000.
        if overflows and not re.fullmatch(r"\d{3}[.0)]*", cells[last]):
            cells[last:] = [", ".join(filter(None, cells[last:]))]

    def _is_not_data(self, row: TableRow) -> bool:
        """True for totals, units and a formula filled down past the last row."""
        said = row.every(*(role for role in row.columns if role != "balance"))
        if row is self.table.rows[0] and all(_UNIT.fullmatch(cell) for cell in said):
            return bool(said) or not number_in(row.cell("balance"))
        return not said or self._is_labelled_total(row) or self._is_bare_total(row)

    def _is_labelled_total(self, row: TableRow) -> bool:
        if not _MAYBE_TOTAL.search(text := " ".join(row.cells)):
            return False
        label = next(filter(is_total, row.cells), "")
        # A balance in the first row is the one that the log opens with.
        opening = row is self.table.rows[0] and label.lower().startswith("balance")
        if label and not opening and not any(map(dates.readings, row.every("date"))):
            self._check_total(row)
            return True
        last = row is self.table.rows[-1] and len(self.log.lines) > 1
        if likely := last and "total" in text.lower() and self._is_sum(row):
            self.log.warnings.append(Finding(row.where, "it is taken for the total, and left out"))
        return likely

    def _is_bare_total(self, row: TableRow) -> bool:
        rows = self.table.rows
        if row is not rows[-1] or len(rows) < 2 or not _is_bare(row) or any(map(_is_bare, rows[:-1])):
            return False
        if not (self._is_sum(row) or self.log.bad):
            raise Refusal("it has only an amount, and is not the total of the rows above")
        return True

    def _is_sum(self, row: TableRow) -> bool:
        try:
            stated = sum(amount for amount, _ in self._amounts(row))
        except Refusal:
            return False
        return bool(self.log.lines) and stated == sum(line.amount for line in self.log.lines)

    def _check_total(self, row: TableRow) -> None:
        stated = number_in(row.cell("amount"))
        if row is self.table.rows[-1] and stated is not None and not (self.log.bad or self._is_sum(row)):
            added = sum(line.amount for line in self.log.lines)
            text = f"the total is given as {stated:,}, but the rows add up to {added:,}"
            self.log.warnings.append(Finding(row.where, text))

    def _amounts(self, row: TableRow) -> list[tuple[int, bool]]:
        """Each movement in a row, and whether it is a loss."""
        found, kind = [], row.cell("type").lower()
        for role in ("amount", "gained", "spent", "lost"):
            debit = role in ("spent", "lost") or (role == "amount" and self.unsigned and kind in _DEBITS)
            for amount in (checked_amount(cell) for cell in row.every(role) if cell not in NOTHING):
                found.append((-abs(amount) if debit else amount, role == "lost" or kind in _LOSSES))
        return [movement for movement in found if movement[0]] or found[:1]

    def _lines(self, row: TableRow) -> list[LogLine]:
        self.table.check_width(row)
        if (account := row.cell("account")).lower() in _OTHER_ACCOUNTS:
            raise Refusal(f"its account is {quoted(account)}, and a log holds only what was earned")
        balance = number_in(stated := row.cell("balance"))
        amounts = self._amounts(row)
        reason, *more = row.every("reason", "type") or [NO_REASON]
        if not amounts and balance is not None and _OPENS.search(reason):
            amounts = [(checked_amount(balance), False)]
        if not amounts:
            raise Refusal("the amount is missing")
        if max(len(reason), len("; ".join(more))) > LONGEST_TEXT:
            raise Refusal(f"the reason is longer than the limit of {LONGEST_TEXT:,} characters")
        moment, session = self._when(self.evenings.get(row.number, row))
        self.log.filled_down |= row.number in self.evenings
        if stated and balance is None:
            self.log.warnings.append(Finding(row.where, f"the balance {quoted(stated)} cannot be checked"))
        character, note = row.cell("character"), "; ".join(more)
        line = LogLine(row.where, 0, reason, character, moment, session, note=note, row=row.number)
        lines = [line._replace(amount=amount, lost=lost and amount < 0) for amount, lost in amounts]
        # A log that tells losses from spending by a column or a type is taken at its word.
        sorts_itself = "lost" in row.columns or row.cell("type").lower() in _DEBITS
        lines = [line.by_its_words(may_be_lost=not sorts_itself) for line in lines]
        if not sorts_itself and "spent" not in row.columns and not is_spending(f"{reason} {note}"):
            self.log.unsorted += [reason for line in lines if line.kind == "spent"]
        return [*lines[:-1], lines[-1]._replace(balance=balance)]

    def _when(self, row: TableRow) -> tuple[datetime | None, int | None]:
        """Either column may hold either a date or a session."""
        moment = session = None
        for role in ("date", "session"):
            if (cell := row.cell(role)) in NOTHING:
                continue
            if role == "date" and dates.readings(cell):
                moment = dates.moment(cell, self.order)
            elif found := _SESSION.fullmatch(folded(cell)):
                session = int(found[1])
            elif role == "date" or dates.readings(cell):
                moment = dates.moment(cell, self.order)
            elif (session := number_in(cell)) is None or not 0 <= session <= MOST:
                raise Refusal(f"the session {quoted(cell)} is not a number")
        return moment, session


def _is_bare(row: TableRow) -> bool:
    return not row.every("date", "session", "character", "reason", "type")


def _continues_date(cells: list[str], headers: list[str]) -> bool:
    cell, following = cells
    if headers and "time" in headers[0].lower():
        return False
    if dates.TIME.fullmatch(folded(following)):
        return True
    return not dates.readings(cell) and bool(
        re.search("[a-zA-Z]", cell) and dates.readings(f"{cell} {following}")
    )
