"""Reports as text: colored and wrapped on a terminal, plain in a pipe."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import IO, Any

import click

from cli.terminal.progress_bar import ProgressBar
from cli.verbs.text import escape_controls, json_pieces
from projections.document import Block, Cell, Facts, Heading, Line, Table, Verbatim

COLORS = {"good": "green", "bad": "red", "warn": "yellow", "green": "green", "yellow": "yellow", "red": "red"}
NARROWEST_COLUMN = 10


def columns(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def wrapped(text: str, width: int) -> list[str]:
    """Safe lines. A width of 0 has no limit."""
    if len(text) <= width and text.isascii() and text.isprintable():
        return [text]
    lines = escape_controls(text).split("\n")
    if not width or max(map(columns, lines)) <= width:
        return lines
    from textwrap import wrap

    pieces = []
    for line in lines:
        # Wide letters take two columns, so a line of them holds fewer.
        letters = max(1, width * len(line) // max(len(line), columns(line), 1))
        pieces += wrap(line, letters, break_on_hyphens=False) or [""]
    return pieces


class Printer:
    """Writes to `stream`, in the manner that suits `like` if that is given."""

    def __init__(self, stream: IO[str], like: "Printer | None" = None) -> None:
        self.stream = stream
        self.bar: ProgressBar | None = None
        self.terminal: bool = like.terminal if like else stream.isatty()
        self.color = self.terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

    @property
    def width(self) -> int:
        if not (self.terminal or "COLUMNS" in os.environ):
            return 0
        import shutil

        return max(20, shutil.get_terminal_size().columns)

    def data(self, data: Mapping[str, Any]) -> None:
        for piece in json_pieces(data):
            self.write(piece)

    def blocks(self, blocks: Iterable[Block]) -> None:
        for line in self.lines(blocks):
            self.write(line + "\n")

    def write(self, text: str) -> None:
        if self.bar:
            self.bar.clear()
        self.stream.write(text)

    def message(self, text: str, tone: str = "") -> None:
        """Only the first line takes the tone: the rest is advice."""
        first, *rest = text.split("\n")
        self.blocks([Line(first, tone), *map(Line, rest)])
        self.stream.flush()

    def lines(self, blocks: Iterable[Block]) -> Iterator[str]:
        width = self.width
        before: Block | None = None
        for block in blocks:
            spaced = isinstance(block, Heading | Table) or isinstance(before, Table)
            if spaced and before and not (isinstance(before, Heading) or _starts_blank(block)):
                yield ""
            before = block
            match block:
                case Line():
                    yield from self._paragraph(block, width)
                case Heading():
                    yield from (self.styled(line, "strong") for line in wrapped(block.text, width))
                case Verbatim():
                    yield escape_controls(block.text)
                case Facts():
                    yield from self._grid([[Cell(label, "dim"), it] for label, it in block.pairs], (), width)
                case Table():
                    rows = [[Cell(it, "dim") for it in block.headers], *block.rows]
                    yield from self._grid(rows, block.numeric, width)

    def styled(self, text: str, tone: str) -> str:
        if not (self.color and tone and text):
            return text
        bold = tone in ("strong", "white", "green", "yellow", "red")
        return click.style(text, fg=COLORS.get(tone), bold=bold or None, dim=tone == "dim" or None)

    def _paragraph(self, line: Line, width: int) -> Iterator[str]:
        lead = f"#{line.entry} " if line.entry else "    " * line.indented
        hang = "      " * bool(lead)
        for index, text in enumerate(wrapped(line.text, width and width - max(len(lead), len(hang)))):
            margin = hang if index else self.styled(lead, "dim" * bool(line.entry))
            yield margin + self.styled(text, line.tone)

    def _grid(
        self, rows: Sequence[Sequence[str | Cell]], numeric: Sequence[int], width: int
    ) -> Iterator[str]:
        texts = [
            [it if isinstance(it, str) else it.text for it in column] for column in zip(*rows, strict=True)
        ]
        sizes = _fitted([*map(_widest, texts)], numeric, width)
        to_right = [index in numeric for index in range(len(sizes))]
        layout = "  ".join(
            f"%{size if right else -size}s" for size, right in zip(sizes, to_right, strict=True)
        )
        line_length = sum(sizes) + 2 * len(sizes) - 2
        for row, plain in zip(rows, zip(*texts, strict=True), strict=True):
            # Most rows of a long table need no color or wide letters, and many no escaping or wrapping either.
            line = layout % plain
            is_plain = not self.color and line.isascii()
            if is_plain and len(line) == line_length and line.isprintable():
                yield line.rstrip()
                continue
            for parts in zip_longest(*map(wrapped, plain, sizes), fillvalue=""):
                line = (
                    layout % parts if is_plain else "  ".join(map(self._padded, parts, row, sizes, to_right))
                )
                yield line.rstrip()

    def _padded(self, text: str, of: str | Cell, size: int, to_right: bool) -> str:
        """One line of a cell, in the cell's tone and as wide as its column."""
        gap = " " * (size - columns(text))
        if isinstance(of, Cell):
            text = self.styled(text, of.tone)
        return gap + text if to_right else text + gap


def _fitted(sizes: list[int], numeric: Sequence[int], width: int) -> list[int]:
    """The columns' widths, with the widest prose narrowed until the table fits."""
    prose = [index for index in range(len(sizes)) if index not in numeric]
    while width and prose and (excess := sum(sizes) + 2 * len(sizes) - 2 - width) > 0:
        widest = max(prose, key=sizes.__getitem__)
        if sizes[widest] <= NARROWEST_COLUMN:
            break
        sizes[widest] = max(NARROWEST_COLUMN, sizes[widest] - max(1, excess // 8))
    return sizes


def _widest(texts: Sequence[str]) -> int:
    joined = escape_controls("\n".join(texts))
    return max(map(len if joined.isascii() else columns, joined.split("\n")))


def _starts_blank(block: Block) -> bool:
    return isinstance(block, Verbatim) and block.text.startswith("\n")
