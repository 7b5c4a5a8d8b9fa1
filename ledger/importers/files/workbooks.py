"""The sheets of an xlsx or ods file, as text."""

import io
import re
import zipfile
import zlib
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
            raise Refusal(
                f"It unpacks to more than the limit of {limits.LARGEST_UNPACKED // 1_000_000} MB.",
                "Save the one sheet as CSV.",
            )
        for name in dict.fromkeys(archive.namelist()):
            if name.lower().endswith("workbook.bin"):
                raise ValueError("xlsb cannot be measured")
            with archive.open(name) as stream:
                # Without a size, a part is inflated far beyond what the archive claims for it.
                content = stream.read(archive.getinfo(name).file_size + 1)
            if content and name.lower().endswith(".xml"):
                parser = expat.ParserCreate()
                parser.StartElementHandler, parser.EndElementHandler = extent.start, extent.end
                parser.Parse(content, True)
                content = _with_errors_as_text(content)
            unpacked.writestr(name, content)
    copy.seek(0)
    return copy


def _with_errors_as_text(xml: bytes) -> bytes:
    """The reader gives a cell such as #REF! as empty, and an amount would vanish. As text it is a bad row."""
    xml = _XLSX_ERROR.sub(rb"\1str", xml)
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
            following = self.row + int(attributes.get("table:number-rows-repeated", 1))
            self.row, self.column = int(attributes.get("r", following)), 0
        elif name in ("sheetData", "table"):
            self.earlier_cells += self.height * self.width
            self.row = self.height = self.width = 0

    def end(self, tag: str) -> None:
        if self.depth == self.cell_depth:
            self.cell_depth = 0
        self.depth -= 1

    def _cell(self, attributes: dict[str, str]) -> None:
        self.cell_depth = self.depth
        self.column += int(attributes.get("table:number-columns-repeated", 1))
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
