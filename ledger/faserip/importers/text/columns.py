"""Tables with a row for each ability, power or other item, under headers such as Rank and Number."""

import re

from ledger.faserip.importers.sheets.labels import LISTS, role_of
from ledger.faserip.importers.text.lines import TextLine
from ledger.faserip.ranks import NAMES

_COLUMN = re.compile(
    r"(?:(?:initial|current|base|power) (?=rank|number|value|#|roll))?(?:(?<=[lte] )rank (?=#|number))?"
    r"(?:rank|number|value|#|roll|score|rating|level|green|yellow|red|cost|tier|helps|notes?|description|"
    r"details|effect|form|damage|successes|next|initial|current)(?!\w)",
    re.IGNORECASE,
)
# These head a column only where the cells are set apart.
_SORTS = ("type", "category", "class", "kind", "field", "group", "role", "source", "range", "relationship")
_SUBJECTS = ("", "name", "who", "trait", "stat", "field", "statistic", "item", "property")
_RANK = rf"(?:{'|'.join(NAMES)}|[a-z]{{2,4}}\d*|\d+)(?: ?\(\d+\))?"


def read_tables(lines: list[TextLine]) -> None:
    """Marks the headers, and gives each row its `record`."""
    header: TextLine | None = None
    columns: list[str] = []
    for line in lines:
        if found := _columns(line):
            header, columns, line.is_header = line, found, True
            line.subject = columns[0]
        elif header and not (line.is_heading or line.bullet) and (cells := _cells(line, header, columns)):
            line.cells, line.subject = cells, columns[0]
            line.record = dict(zip(columns[1:], cells[1:], strict=False))
        else:
            header = None


def _columns(line: TextLine) -> list[str]:
    if len(line.text) > 200 or re.search(r"[:\d]", line.text):
        return []
    columns = line.cells
    if len(columns) == 1:
        # Figures that are printed beside the abilities cannot be told apart, and are left as a note.
        text = re.sub(r"(?: (?:Health|Karma|Resources|Popularity))+$", " Note", line.text)
        subject, _, rest = ("", "", text) if text.startswith(("Initial ", "Roll ")) else text.partition(" ")
        columns = [subject, *_COLUMN.findall(rest)]
        if " ".join(columns).strip() != text or role_of(text) == "prose":
            return []
    known = any(_COLUMN.fullmatch(it) or it.lower() in _SORTS for it in columns[1:])
    if len(set(columns)) < len(columns) or not known:
        return []
    subject = columns[0].lower().removesuffix(" name")
    return columns if subject in _SUBJECTS or role_of(subject) in (*LISTS, "group") else []


def _cells(line: TextLine, header: TextLine, columns: list[str]) -> list[str]:
    if not line.spans:
        return line.cells if 1 < len(line.cells) <= len(columns) and line.cells[0] else []
    if len(line.cells) == len(columns) and not (line.after_gap and line.cells[0].endswith(":")):
        return [] if line.after_gap and role_of(line.cells[0]) in (*LISTS, "about") else line.cells
    return _by_kind(line, columns) or ([] if line.after_gap else _by_place(line, header))


def _by_kind(line: TextLine, columns: list[str]) -> list[str]:
    """With single spaces between them, cells are told apart by what each column can hold."""
    patterns = []
    for column in map(str.lower, columns[1:]):
        if not _COLUMN.fullmatch(column) or column in ("form", "damage", "helps", "next", "successes"):
            return []
        if column.startswith(("note", "descr", "detail", "effect")):
            patterns.append(r"(?: (.+))?" if column == columns[-1].lower() else "(?!)()")
        elif re.search("rank$|rating|level|value|initial$|current$", column):
            patterns.append(f" ({_RANK})")
        else:
            patterns.append(r" (-?\d[\d,]*)")
    found = re.fullmatch(f"(.{{1,100}}?):?{''.join(patterns)}", line.text, re.IGNORECASE)
    return [it or "" for it in found.groups()] if found and len(line.text) < 300 else []


def _by_place(line: TextLine, header: TextLine) -> list[str]:
    """In a table laid out with spaces, an empty cell shows only by where the others stand."""
    if len(header.spans) < 2 or len(line.spans) < 2:
        return []
    cells = [""] * len(header.spans)
    for cell, (start, end) in zip(line.cells, line.spans, strict=True):
        under = [at for at, (left, right) in enumerate(header.spans) if start == left or end == right]
        if not under or cells[under[0]]:
            return []
        cells[under[0]] = cell
    return cells if cells[0] else []
