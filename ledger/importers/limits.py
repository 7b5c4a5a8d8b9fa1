"""How much a file may hold. docs/terminal/imports.md states the same figures."""

from ledger.errors import Refusal

LARGEST_FILE = 50_000_000
LARGEST_UNPACKED = 200_000_000
MOST_ROWS = 250_000
MOST_COLUMNS = 1_000
MOST_CELLS = 10_000_000
# Its commas and opening brackets are counted, before any is parsed.
MOST_JSON_VALUES = 3_000_000
MOST_NAMES = 1_000
LONGEST_LITERAL = 20_000
DEEPEST = 64
LONGEST_YAML = 1_000_000
# These two count an alias each time that it is used.
MOST_YAML_VALUES = 250_000
LONGEST_EXPANDED = 10_000_000


def check_extent(rows: int, columns: int = 1, cells: int = 0) -> None:
    """Refuses a table that is too large."""
    for found, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (cells, MOST_CELLS, "cells"),
    ):
        if found > most:
            raise Refusal(
                f"It has more than the limit of {most:,} {what}.", "Split it up, or clear stray cells."
            )


def too_deep() -> Refusal:
    return Refusal(f"It is nested deeper than the limit of {DEEPEST} levels.", "Is it the right file?")
