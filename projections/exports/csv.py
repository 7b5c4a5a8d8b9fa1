"""The log as comma-separated values."""

import csv
import io
from collections.abc import Iterator
from itertools import chain

from projections.exports.rows import HEADERS, rows
from projections.exports.selection import Selection, printable

FORMULA_STARTS = ("=", "+", "-", "@")


def comma_separated(selection: Selection) -> Iterator[str]:
    line = io.StringIO()
    writer = csv.writer(line)
    for row in chain([HEADERS], rows(selection)):
        writer.writerow([_as_text(value) if isinstance(value, str) else value for value in row])
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def _as_text(text: str) -> str:
    """CSV has no types, and a leading apostrophe is how spreadsheets are told that a cell is no formula."""
    formula = text.lstrip().startswith(FORMULA_STARTS) or text.startswith("\t")
    return f"'{printable(text)}" if formula else printable(text)
