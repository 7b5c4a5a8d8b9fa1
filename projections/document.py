"""A report's shape, without its medium. All text in it is plain: whoever renders it escapes it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ledger.advice import Advice, FieldName, Suggestion, parts


class Cell(NamedTuple):
    """`tone` is good, bad, warn, dim, strong, or a result's color. `path` is the number's key on the sheet."""

    text: str
    tone: str = ""
    path: str = ""


class Heading(NamedTuple):
    text: str


class Line(NamedTuple):
    """A paragraph. `entry` is the entry that it begins to tell; the lines after it are `indented`.

    With `suggestions` it is advice, which each front end ends in its own way: with commands, or with buttons.
    """

    text: str
    tone: str = ""
    entry: int | None = None
    indented: bool = False
    suggestions: tuple[Suggestion, ...] = ()


class Facts(NamedTuple):
    """Labelled values."""

    pairs: Sequence[tuple[str, str | Cell]]


class Table(NamedTuple):
    """`numeric` lists the columns that are aligned right."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]
    numeric: Sequence[int] = ()


class Verbatim(NamedTuple):
    """Lines that must not be wrapped, such as a seal, a chart or Markdown."""

    text: str


Block = Heading | Line | Facts | Table | Verbatim


class Report(NamedTuple):
    """`data` is what `--json` prints. With a `failure`, that goes to standard error and the exit is 1."""

    data: dict[str, Any]
    blocks: Iterable[Block] = ()
    failure: str = ""


def advice_line(advice: Advice, tone: str = "", indented: bool = False) -> Line:
    text = "".join(it.name if isinstance(it, FieldName) else it for it in parts(advice.text))
    return Line(text, tone, None, indented, advice.suggestions)


def cell(value: str | Cell) -> Cell:
    return value if isinstance(value, Cell) else Cell(value)


def figure(number: int, path: str = "", tone: str = "") -> Cell:
    return Cell(f"{number:,}", tone, path)
