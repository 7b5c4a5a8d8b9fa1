"""A short report as a message to paste: plain text, Markdown, or Discord's dialect of it."""

import re
from collections.abc import Callable, Iterable, Iterator
from textwrap import wrap
from typing import NamedTuple

from projections.document import Block, Heading, Line, Table, Verbatim, cell, without_suggestions
from projections.exports.markdown import escaped, table_lines

LONGEST_MESSAGE = 2000
# Escaping can turn one letter into several, so a line that is too long is cut well short of the limit.
_PART = LONGEST_MESSAGE // 8
_ZERO_WIDTH_SPACE = "\u200b"
# An @ that follows a letter is part of an email address, unless it calls a whole channel.
_CALL = re.compile(r"(?<!\w)@(?=\S)|@(?=everyone|here)")


class Dialect(NamedTuple):
    """How each kind of block is written. `{}` stands for its text."""

    escape: Callable[[str], str]
    title: str
    heading: str
    verbatim: str
    entry: str = "- {}"
    has_tables: bool = False

    def lines(self, blocks: Iterable[Block]) -> Iterator[str]:
        for place, block in enumerate(without_suggestions(blocks)):
            match block:
                case Heading():
                    yield (self.heading if place else self.title).format(self.escape(block.text))
                case Line():
                    text = self.escape(block.text)
                    yield self.entry.format(text, number=block.entry) if block.entry else text
                case Verbatim():
                    yield self.verbatim.format(block.text.strip())
                case Table():
                    yield from table_lines(block) if self.has_tables else self._rows(block)

    def _rows(self, table: Table) -> Iterator[str]:
        """Each row's name, and its figures in words."""
        for name, *figures in table.rows:
            pairs = zip(table.headers[1:], figures, strict=True)
            words = ", ".join(f"{header.lower()} {cell(figure).text}" for header, figure in pairs)
            yield f"- {self.escape(cell(name).text)}: {words}"


def plain(blocks: Iterable[Block]) -> str:
    """For any chat or letter. Nothing is escaped, but pasting it calls nobody."""
    dialect = Dialect(lambda text: " ".join(text.split()), "{}", "\n{}", "\n{}")
    return _CALL.sub("@" + _ZERO_WIDTH_SPACE, "\n".join(dialect.lines(blocks)))


def markdown(blocks: Iterable[Block]) -> str:
    dialect = Dialect(escaped, "# {}\n", "\n## {}\n", "\n`{}`", "- {} (entry {number})", has_tables=True)
    return "\n".join(dialect.lines(blocks))


def discord(blocks: Iterable[Block]) -> list[str]:
    """Messages that each fit Discord's limit. They break between lines, unless one line is too long."""
    messages = [""]
    for line in Dialect(without_mentions, "**{}**", "\n**{}**", "\n`{}`").lines(_fitting(blocks)):
        if length(f"{messages[-1]}\n{line}") > LONGEST_MESSAGE:
            messages.append("")
        messages[-1] = f"{messages[-1]}\n{line}".strip()
    return messages


def _fitting(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Line) and length(f"- {without_mentions(block.text)}") > LONGEST_MESSAGE:
            yield from (block._replace(text=part) for part in wrap(block.text, _PART))
        else:
            yield block


def without_mentions(text: str) -> str:
    """A backslash does not stop `@everyone` from calling everyone, but a space of no width does."""
    return escaped(" ".join(text.split())).replace("@", "@" + _ZERO_WIDTH_SPACE)


def length(text: str) -> int:
    """Discord counts UTF-16 code units."""
    return len(text.encode("utf-16-le", "replace")) // 2
