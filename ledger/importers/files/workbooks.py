"""The sheets of an xlsx or ods file, as text."""

import io
import mmap
import re
import zipfile
import zlib
from collections import Counter
from datetime import date, datetime
from xml.parsers import expat

from ledger.errors import Refusal
from ledger.importers import limits

_REFERENCE = re.compile(r"([A-Za-z]+)(\d+)")
_XLSX_ERROR = re.compile(rb"""(<(?:\w+:)?c\s[^<>]*\bt=["'])e(?=["'])""")
# A formula that no spreadsheet has worked out yet. One whose result is empty text has t="str".
_XLSX_UNCALCULATED = re.compile(
    rb'<c( r="\w+")(?![^<>]*t="str")[^<>]*><f\b[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
# The style of a number that is too large for a date or a duration, either of which the style could make of it.
_XLSX_ABSURD = re.compile(
    rb"""\ss=["']\d+["'](?=[^<>]*>\s*(?:<(?:\w+:)?f\b[^<>]*(?:/>|>[^<]*<[^<>]*>)\s*)?"""
    rb"<(?:\w+:)?v>(?!-?\d{1,7}(?:\.\d*)?(?:[Ee]-\d+)?<))"
)
# About what the reader needs for each cell, in bytes.
_CELL_SIZE = 150
_ODS_ERROR = re.compile(rb'<table:table-cell\s[^<>]*calcext:value-type="error"[^<>/]*')
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    LookupError,
    OverflowError,
)


def sheets(data: bytes) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(_unpacked(data))
        found = {name: book.get_sheet_by_name(name) for name in book.sheet_names}
        return {
            name: [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
            for name, sheet in found.items()
            if sheet.height
        }
    except (CalamineError, *_DAMAGE):
        raise Refusal("It is not a readable xlsx or ods workbook.", "Save it again, or as CSV.") from None


def _unpacked(data: bytes) -> io.BytesIO:
    """The reader sets aside memory for a sheet's whole rectangle, so it is given a copy that was measured."""
    copy, extent = io.BytesIO(), _Extent()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as unpacked:
        if sum(part.file_size for part in archive.infolist()) > limits.LARGEST_UNPACKED:
            raise _too_large()
        for name in dict.fromkeys(archive.namelist()):
            if name.lower().endswith("workbook.bin"):
                raise ValueError("xlsb cannot be measured")
            with archive.open(name) as stream:
                # Without a size, a part is inflated far beyond what the archive claims for it.
                content = stream.read(archive.getinfo(name).file_size + 1)
            if content and name.lower().endswith(".xml"):
                parser = expat.ParserCreate()
                parser.StartElementHandler, parser.EndElementHandler = extent.start, extent.end
                parser.CharacterDataHandler = extent.text
                parser.Parse(content, True)
                content = _with_errors_as_text(content)
            unpacked.writestr(name, content)
    extent.check_room()
    copy.seek(0)
    return copy


def _too_large() -> Refusal:
    most = limits.LARGEST_UNPACKED // 1_000_000
    return Refusal(f"It unpacks to more than the limit of {most} MB.", "Save the one sheet as CSV.")


def _with_errors_as_text(xml: bytes) -> bytes:
    """The reader gives a cell such as #REF! as empty, and an amount would vanish. As text it is a bad row."""
    xml = _XLSX_ABSURD.sub(b"", _XLSX_ERROR.sub(rb"\1str", xml))
    xml = _XLSX_UNCALCULATED.sub(rb'<c\1 t="str"><v>#UNCALCULATED</v></c>', xml)
    return _ODS_ERROR.sub(_ods_text_cell, xml)


def _ods_text_cell(tag: re.Match[bytes]) -> bytes:
    repeats = b"".join(re.findall(rb' table:number-columns-repeated="\d+"', tag[0]))
    return b'<table:table-cell office:value-type="string"' + repeats


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # Six places, so that 1.125 cannot pass for a thousand and more.
        return f"{cell:.6f}".removesuffix(".000000")
    return cell.isoformat() if isinstance(cell, date | datetime) else str(cell)


class _Extent:
    """Follows the cells of either format. Only one with something in it stretches its sheet."""

    def __init__(self) -> None:
        self.depth = self.cell_depth = self.earlier_cells = 0
        self.row = self.column = self.height = self.width = 0
        # A text may be saved once and stand in many cells: by its place in `shared`, or so many `times`.
        self.shared: list[int] = []
        self.uses: Counter[str] = Counter()
        self.is_shared = False
        self.rows_alike = self.times = 1
        self.letters = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > limits.DEEPEST:
            raise limits.too_deep()
        name = tag.rpartition(":")[2]
        if self.cell_depth:
            self._filled()
        elif name in ("c", "table-cell", "covered-table-cell"):
            self._cell(attributes)
        elif name in ("row", "table-row"):
            self.rows_alike = int(attributes.get("table:number-rows-repeated", 1))
            self.row, self.column = int(attributes.get("r", self.row + self.rows_alike)), 0
        elif name == "si":
            self.shared.append(0)
        elif name in ("sheetData", "table"):
            self.earlier_cells += self.height * self.width
            self.row = self.height = self.width = 0

    def end(self, tag: str) -> None:
        if self.depth == self.cell_depth:
            self.cell_depth = 0
        self.depth -= 1

    def text(self, text: str) -> None:
        if not self.cell_depth:
            self.shared[-1:] = [length + len(text) for length in self.shared[-1:]]
        elif self.is_shared:
            self.uses[text] += 1
        else:
            self.letters += len(text) * self.times

    def check_room(self) -> None:
        letters = self.letters + sum(self.uses[str(at)] * length for at, length in enumerate(self.shared))
        if letters > limits.LARGEST_UNPACKED:
            raise _too_large()
        # The reader ends the whole process if it runs out of memory, so what it will need is asked for first.
        try:
            mmap.mmap(
                -1, 1 + _CELL_SIZE * (self.earlier_cells + self.height * self.width) + 6 * letters
            ).close()
        except OSError:
            raise MemoryError from None

    def _cell(self, attributes: dict[str, str]) -> None:
        self.cell_depth = self.depth
        alike = int(attributes.get("table:number-columns-repeated", 1))
        self.column += alike
        self.is_shared, self.times = attributes.get("t") == "s", alike * self.rows_alike
        if reference := _REFERENCE.fullmatch(attributes.get("r", "")):
            self.row, self.column = int(reference[2]), 0
            for letter in reference[1][:4].upper():
                self.column = self.column * 26 + ord(letter) - ord("A") + 1
        if "office:value-type" in attributes:
            self._filled()

    def _filled(self) -> None:
        if self.row > self.height or self.column > self.width:
            self.height, self.width = max(self.height, self.row), max(self.width, self.column)
            limits.check_extent(self.height, self.width, self.earlier_cells + self.height * self.width)
