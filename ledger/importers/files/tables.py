"""Finding a table among the rows of a file, and what its columns mean."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from ledger.advice import advise, retry
from ledger.errors import Refusal
from ledger.importers import limits
from ledger.importers.files.cells import folded, plain, quoted
from ledger.importers.report import Finding
from ledger.names import listed

SEPARATORS = ",;\t|"
# How far down, under titles and the like, the header may be.
HEADER_WITHIN = 50
_TOTAL = re.compile(
    r"\W*(?:(?:grand|sub|running|session \d+)[ -]?)?(?:(?:karma )?totals?(?: karma| earned| spent)?|sum)\W*"
    r"|\W*(?:(?:current|closing|final|remaining) (?:karma|balance|total)|balance)\W*"
)


def heading(cell: str) -> str:
    """The form in which headers are compared: no case, spacing, punctuation or unit in brackets."""
    text = folded(plain(cell[:200]))
    bare = re.sub(r"(?<=\w)\s*[(\[].*[)\]]$", "", text)
    return re.sub(r"[\W_]", "", bare) or re.sub(r"[^-+/#±]", "", text)


def is_total(cell: str) -> bool:
    return len(cell) < 40 and bool(_TOTAL.fullmatch(cell.lower()))


@dataclass(frozen=True)
class Layout:
    """A kind of table: the headers that each role goes by, best first, and which roles make it one."""

    roles: Mapping[str, tuple[str, ...]]
    suffices: Callable[[Collection[str]], bool]

    def columns(self, header: list[str], chosen: Mapping[str, str]) -> dict[str, list[int]]:
        """The columns that could have each role. `chosen` is what the user said."""
        places: dict[str, list[int]] = {}
        for place, cell in enumerate(header):
            places.setdefault(heading(cell), []).append(place)
        fixed = {role: _chosen(name, places, header) for role, name in chosen.items() if role in self.roles}
        taken = {place for found in fixed.values() for place in found}
        guessed = {
            role: [place for name in names for place in places.get(name, ()) if place not in taken]
            for role, names in self.roles.items()
        }
        return {role: found for role, found in (guessed | fixed).items() if found}


def _chosen(name: str, places: Mapping[str, list[int]], header: list[str]) -> list[int]:
    if not name:
        return []
    if found := places.get(heading(name)):
        return found
    return [int(name) - 1] if re.fullmatch(r"[1-9]\d{0,3}", name) and int(name) <= len(header) else []


class TableRow(NamedTuple):
    # As a spreadsheet shows it.
    number: int
    cells: list[str]
    # The table's own: the columns of each role, best first.
    columns: dict[str, list[int]]

    @property
    def where(self) -> str:
        return f"row {self.number}"

    def at(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""

    def every(self, *roles: str) -> list[str]:
        """What it has in the columns of these roles, best first."""
        return [cell for role in roles for place in self.columns.get(role, ()) if (cell := self.at(place))]

    def cell(self, role: str) -> str:
        for place in self.columns.get(role, ()):
            if cell := self.at(place):
                return cell
        return ""

    def as_finding(self) -> Finding:
        return Finding(self.where, ", ".join(filter(None, self.cells)))


@dataclass
class FileTable:
    sheet: str
    header: list[str]
    columns: dict[str, list[int]]
    rows: list[TableRow]
    # The rows before the header, such as a title.
    above: list[TableRow]

    def insist_on_one(self, *roles: str) -> None:
        """Refuses the table if several columns could have one of these roles."""
        for role in roles:
            if len(places := self.columns.get(role, [])) > 1:
                names = (f"{quoted(self.header[place])} (column {place + 1})" for place in places)
                choices = (
                    retry(column=f"{role}={place + 1}").labelled(f"{self.header[place]} (column {place + 1})")
                    for place in places
                )
                cause = f"It cannot be told whether the {role} is {listed(names, 'or')}."
                raise Refusal(cause, advise("Say which", *choices), field="column")

    def check_width(self, row: TableRow) -> None:
        if any(row.cells[len(self.header) :]):
            raise Refusal(
                f"it has {len(row.cells)} cells under {len(self.header)} headers: "
                "put quotes around a cell that holds the separator"
            )

    def meanings(self) -> str:
        return ", ".join(
            f"{role}={'+'.join(self.header[place] or str(place + 1) for place in places)}"
            for role, places in self.columns.items()
        )


def find_table(
    rows: Iterable[list[str]], layout: Layout, chosen: Mapping[str, str], sheet: str = ""
) -> FileTable | None:
    """The header is the row with the most roles, since a title such as `Hero:, Ada, Karma:, 50` has some."""
    numbered = enumerate(rows, 1)
    top = list(islice(numbered, HEADER_WITHIN))
    limits.check_extent(1, max((len(row) for _, row in top), default=0))
    needed = {role for role, name in chosen.items() if name and role in layout.roles}
    readings = ((number, row, layout.columns(row, chosen)) for number, row in top)
    headers = [it for it in readings if layout.suffices(it[2]) and needed <= it[2].keys()]
    if not headers:
        return None
    number, row, columns = max(headers, key=lambda it: len(it[2]))
    header = [plain(cell) for cell in row]
    below = [TableRow(*found, columns) for found in _body(chain(top[number:], numbered), header)]
    above = [TableRow(*found, columns) for found in _body(top[: number - 1], header)]
    return FileTable(sheet, header, columns, below, above)


def _body(numbered: Iterable[tuple[int, list[str]]], header: list[str]) -> Iterator[tuple[int, list[str]]]:
    size = 0
    for number, row in numbered:
        size += len(row)
        limits.check_extent(number, len(row), size)
        cells = [cell and plain(cell) for cell in row]
        # Rules drawn with dashes, and the header repeated on each page, are not data.
        if any(cell.strip("-=: ") for cell in cells) and cells != header:
            yield number, cells


def separated(text: str, separator: str, careful: bool) -> Iterator[list[str]]:
    """The rows of CSV text. If `careful`, a stray quote that would swallow rows is refused."""
    lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n")]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = start = 0
    try:
        for row in reader:
            if careful and reader.line_num - start > 1:
                list(csv.reader(lines[start : reader.line_num], reader.dialect, strict=True))
            number, start = number + 1, reader.line_num
            yield row
    except csv.Error:
        if careful:
            raise Refusal(
                f"Row {number + 1} has a quote that is never closed, or a cell that is far too long.",
                "Mend it.",
            ) from None
