"""Lines of text without their markup, and what that markup said about each."""

import html
import re
from dataclasses import dataclass, field
from typing import Any

from ledger.faserip.importers.sheets.labels import role_of
from ledger.grammar import LONGEST_TEXT
from ledger.importers import limits
from ledger.importers.files.cells import plain

# A longer line can only be prose. It is kept whole, and no pattern is tried on it.
LONGEST_LINE = 2_000
# The levels of headings, after Markdown's six.
BOLD, NO_HEADING = 7, 8
_BULLET = re.compile(
    r"(?:[-*+\u2022\u25e6\u25aa\u00b7\u2013]|\d{1,2}[.)])\s+|[\u2022\u25e6\u25aa]|-{1,3}(?=[A-Z])|\*(?=\w[^*]*$)"
)
_LINK = re.compile(
    r"!\[[^\[\]]*\]\([^()]*\)|(?<!\s\s)\[([^\[\]]*)\]\((?:https?:|[#./])[^()]*\)|\[\[([^\[\]]*)\]\]"
)
_TAG = re.compile(
    r"(?i)</?(?:[biup]|br|hr|em|strong|span|div|font|center|pre|h\d|li|ul|ol|a|td|tr|th|table)\b[^<>]*>"
)
_EMPHASIS = re.compile(r"\*\*+|__+|`|'''|(?<![\w*])[*_](?=\w)([^*_]+)[*_](?!\w)")
# A spreadsheet with the labels down its first column, saved as CSV.
_TWO_CELLS = re.compile(r'"?(\w[\w ]{0,24})"?[,;](\S.*)')
_MAY_HANG = ("about", "talents", "contacts", "quirks", "gear", "real_name")
_CELL = re.compile(r"\S+(?: \S+)*")
_LABELLED = re.compile(r"([^:]{1,60}?) ?:(?!//|\d\d) ?(.*)", re.DOTALL)


@dataclass(eq=False)
class TextLine:
    number: int
    text: str
    # What stands between bars, tabs or runs of spaces. Without bars, `spans` has the place of each.
    cells: list[str] = field(default_factory=list)
    spans: list[tuple[int, int]] = field(default_factory=list)
    level: int = NO_HEADING
    bullet: str = ""
    indent: int = 0
    after_gap: bool = False
    # Abilities and figures, with any other labelled values on the same line.
    stats: list[tuple[str, Any]] = field(default_factory=list)
    # For a row of a table: its cells by header, after the first. `subject` is the header of the first.
    record: dict[str, str] | None = None
    subject: str = ""
    is_header: bool = False

    @property
    def where(self) -> str:
        return f"line {self.number}"

    @property
    def is_heading(self) -> bool:
        return self.level < NO_HEADING

    @property
    def is_own_header(self) -> bool:
        """Whether it heads the table of traits that `show` prints."""
        return self.is_header and "Green" in self.cells

    def pairs(self) -> list[tuple[str, str]]:
        """Its labelled values: `Label: value`, several of those side by side, or a known label in a cell."""
        cells = [cell for cell in self.cells if cell]
        if len(cells) % 2 == 0 and all(role_of(label) and ":" not in label[:-1] for label in cells[::2]):
            return [(label.rstrip(":"), value) for label, value in zip(cells[::2], cells[1::2], strict=True)]
        parts: list[str] = []
        for cell in cells:
            if parts and (parts[-1].endswith(":") or not re.match(r"[A-Z][\w ]{0,24}:", cell)):
                parts[-1] += f" {cell}"
            else:
                parts.append(cell)
        found = [_LABELLED.fullmatch(part) for part in parts]
        return [(it[1], it[2]) if it else ("", part) for it, part in zip(found, parts, strict=True)]

    @property
    def label(self) -> str:
        """The label that begins it, or all of a line that has none."""
        pairs = self.pairs()
        return pairs[0][0] or self.text if pairs else ""


def lines_of(text: str) -> list[TextLine]:
    """Blank lines and rules are left out, and a line that was wrapped is one again."""
    limits.check_extent(text.count("\n"))
    lines: list[TextLine] = []
    last = 0
    for number, raw in enumerate(text.split("\n"), 1):
        if lines and _hangs_under(lines[-1], raw):
            _hang(lines[-1], plain(raw), number - last)
        elif not (line := _line(number, raw)):
            if lines and last == number - 1 and re.fullmatch(r"[-=+|:\s]{3,}", raw):
                last = number
                if re.fullmatch(r"=+|-+", raw.strip()) and lines[-1].after_gap and ":" not in lines[-1].text:
                    lines[-1].level = min(lines[-1].level, 1 if "=" in raw else 2)
            continue
        elif lines and last == number - 1 and _continues(lines[-1], line):
            lines[-1].text += f" {line.text}"
            lines[-1].cells[-1] += f" {line.text}"
        else:
            line.after_gap = not lines or last < number - 1
            lines.append(line)
        last = number
    return lines


def _line(number: int, raw: str) -> TextLine | None:
    if len(raw) > LONGEST_LINE:
        text = plain(raw)
        return TextLine(number, text) if text else None
    raw = html.unescape(_TAG.sub("", raw.replace("\xa0", " "))).replace("\t", "    ").rstrip(" \\")
    line = TextLine(number, "", indent=len(raw) - len(raw.lstrip()))
    body = raw.strip().lstrip("> ")
    if marks := re.match(r"#{1,6}(?!\d)|={2,}(?=.*\w)|-{3,}(?=.*\w.*--$)", body):
        line.level, body = len(marks[0]) if body[0] == "#" else BOLD, body.strip("#=- ")
    elif bullet := _BULLET.match(body):
        line.bullet, body = re.sub(r"\d+", "1", bullet[0].strip()), body[bullet.end() :]
    elif re.fullmatch(r"\*\*[^*]+\*\*:?", body):
        line.level = BOLD
    body = _EMPHASIS.sub(r"\1", _LINK.sub(r"\1\2", re.sub(r"\\([-*_.#+()\[\]])", r"\1", body)))
    body = re.sub(r"[\u2502\u2551]", "|", body)
    if not re.search(r"[^\W_]", body):
        return None
    if (pair := _TWO_CELLS.fullmatch(body)) and role_of(pair[1]):
        line.cells = [pair[1], plain(pair[2].strip('",; '))]
    elif "|" in body:
        line.cells = [plain(cell) for cell in body.strip().removeprefix("|").removesuffix("|").split("|")]
    else:
        found = list(_CELL.finditer(body))
        line.cells = [plain(it[0]) for it in found]
        line.spans = [(line.indent + it.start(), line.indent + it.end()) for it in found]
    line.text = " ".join(filter(None, line.cells))
    return line if line.text else None


def _hangs_under(line: TextLine, raw: str) -> bool:
    """Whether it goes on with the value of a line such as `About    Born at sea`, in the value's own column."""
    if len(line.spans) < 2 or not raw.strip() or role_of(line.cells[0]) not in _MAY_HANG:
        return False
    if len(line.text) > LONGEST_TEXT:
        return False
    column, indent = line.spans[1][0], len(raw) - len(raw.lstrip(" "))
    return not line.cells[0].endswith(":") and (
        indent == column or (indent > column and line.cells[0] == "About")
    )


def _hang(line: TextLine, text: str, breaks: int) -> None:
    joint = "\n" * breaks if role_of(line.cells[0]) == "about" else " "
    line.cells[1:] = [" ".join(line.cells[1:]) + joint + text]
    line.text = " ".join(line.cells)


def _continues(before: TextLine, line: TextLine) -> bool:
    if line.bullet or line.is_heading or before.is_heading or not (before.spans and line.spans):
        return False
    if len(before.text) + len(line.text) > LONGEST_LINE or len(line.cells) > 2 or role_of(line.label):
        return False
    if before.text.endswith(",") or before.text.count("(") > before.text.count(")"):
        return ":" not in line.text
    return line.text[0].islower() and len(before.text) > 40 and not re.match(r"\w+(?: \w+)?:", line.text)
