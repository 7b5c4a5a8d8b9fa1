"""Reports as text: colored and wrapped on a terminal, plain in a pipe."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, Any

import click

from cli.terminal.progress_bar import ProgressBar
from cli.verbs.text import escape_controls, json_pieces
from projections.document import Block, Cell, Facts, Heading, Line, Table, Verbatim, cell

COLORS = {"good": "green", "bad": "red", "warn": "yellow", "green": "green", "yellow": "yellow", "red": "red"}
NARROWEST_COLUMN = 10


def columns(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def wrapped(text: str, width: int) -> list[str]:
    """Safe lines. A width of 0 has no limit."""
    lines = escape_controls(text).split("\n")
    if not width or all(columns(line) <= width for line in lines):
        return lines
    from textwrap import wrap

    # Wide letters take two columns, so a line of them holds fewer.
    return [
        piece
        for line in lines
        for piece in wrap(
            line, max(1, width * len(line) // max(len(line), columns(line), 1)), break_on_hyphens=False
        )
        or [""]
    ]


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
            yield (hang if index else self.styled(lead, "dim" * bool(line.entry))) + self.styled(
                text, line.tone
            )

    def _grid(
        self, rows: Sequence[Sequence[str | Cell]], numeric: Sequence[int], width: int
    ) -> Iterator[str]:
        texts = [[it if isinstance(it, str) else it.text for it in row] for row in rows]
        sizes = [_widest(column) for column in zip(*texts, strict=True)]
        prose = [index for index in range(len(sizes)) if index not in numeric]
        while width and prose and (excess := sum(sizes) + 2 * len(sizes) - 2 - width) > 0:
            widest = max(prose, key=sizes.__getitem__)
            if sizes[widest] <= NARROWEST_COLUMN:
                break
            sizes[widest] = max(NARROWEST_COLUMN, sizes[widest] - max(1, excess // 8))
        layout = "  ".join(
            f"{{:{'>' if index in numeric else '<'}{size}}}" for index, size in enumerate(sizes)
        )
        line_length = sum(sizes) + 2 * len(sizes) - 2
        for row, plain in zip(rows, texts, strict=True):
            # Most rows of a long table need no color, escaping or wrapping.
            line = layout.format(*plain)
            if not self.color and line.isascii() and line.isprintable() and len(line) == line_length:
                yield line.rstrip()
                continue
            pieces = [wrapped(text, size) for text, size in zip(plain, sizes, strict=True)]
            for depth in range(max(map(len, pieces))):
                parts = []
                for index, (it, lines) in enumerate(zip(map(cell, row), pieces, strict=True)):
                    text = lines[depth] if depth < len(lines) else ""
                    gap, text = " " * (sizes[index] - columns(text)), self.styled(text, it.tone)
                    parts.append(gap + text if index in numeric else text + gap)
                yield "  ".join(parts).rstrip()


def _widest(texts: Sequence[str]) -> int:
    if (joined := "".join(texts)).isascii() and joined.isprintable():
        return max(map(len, texts))
    return max(map(columns, "\n".join(map(escape_controls, texts)).split("\n")))


def _starts_blank(block: Block) -> bool:
    return isinstance(block, Verbatim) and block.text.startswith("\n")
