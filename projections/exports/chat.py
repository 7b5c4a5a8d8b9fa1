"""A short report as a message to paste: plain text, Markdown, or Discord's dialect of it."""

import re
from collections.abc import Iterable, Iterator

from projections.document import Block, Heading, Line, Table, Verbatim, cell, without_suggestions
from projections.exports.markdown import escaped, table_lines

LONGEST_MESSAGE = 2000
# Escaping can turn one letter into several, so a line that is too long is cut well short of the limit.
_PART = LONGEST_MESSAGE // 8
_ZERO_WIDTH_SPACE = "\u200b"
# An @ that follows a letter is part of an email address, unless it calls a whole channel.
_CALL = re.compile(r"(?<!\w)@(?=\S)|@(?=everyone|here)")


def plain(blocks: Iterable[Block]) -> str:
    """For any chat or letter. Nothing is escaped, but pasting it calls nobody."""
    lines: list[str] = []
    for block in without_suggestions(blocks):
        match block:
            case Heading() | Verbatim():
                lines += ["", block.text]
            case Table():
                lines += (f"- {name}: {figures}" for name, figures in _rows(block))
            case Line():
                lines.append(f"- {block.text}" if block.entry else block.text)
    text = "\n".join(" ".join(it.split()) for it in lines).strip()
    return _CALL.sub("@" + _ZERO_WIDTH_SPACE, text)


def markdown(blocks: Iterable[Block]) -> str:
    lines: list[str] = []
    for block in without_suggestions(blocks):
        match block:
            case Heading():
                lines += ["", f"{'##' if lines else '#'} {escaped(block.text)}", ""]
            case Table():
                lines += table_lines(block)
            case Line():
                lines.append(
                    f"- {escaped(block.text)} (entry {block.entry})" if block.entry else escaped(block.text)
                )
            case Verbatim():
                lines += ["", f"`{block.text.strip()}`"]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def discord(blocks: Iterable[Block]) -> list[str]:
    """Messages that each fit Discord's limit. They break between lines, unless one line is too long."""
    messages = [""]
    for line in _discord_lines(blocks):
        if length(f"{messages[-1]}\n{line}") > LONGEST_MESSAGE:
            messages.append("")
        messages[-1] = f"{messages[-1]}\n{line}".strip()
    return messages


def _discord_lines(blocks: Iterable[Block]) -> Iterator[str]:
    for block in without_suggestions(blocks):
        match block:
            case Heading():
                yield f"\n**{without_mentions(block.text)}**"
            case Table():
                yield from (f"- {without_mentions(name)}: {figures}" for name, figures in _rows(block))
            case Line():
                bullet = "- " if block.entry else ""
                if length(whole := bullet + without_mentions(block.text)) <= LONGEST_MESSAGE:
                    yield whole
                else:
                    from textwrap import wrap

                    yield from (bullet + without_mentions(part) for part in wrap(block.text, _PART))
            case Verbatim():
                yield f"\n`{block.text.strip()}`"


def _rows(table: Table) -> Iterator[tuple[str, str]]:
    """Each row's name, and its figures in words."""
    for name, *figures in table.rows:
        pairs = zip(table.headers[1:], figures, strict=True)
        yield cell(name).text, ", ".join(f"{header.lower()} {cell(it).text}" for header, it in pairs)


def without_mentions(text: str) -> str:
    """A backslash does not stop `@everyone` from calling everyone, but a space of no width does."""
    return escaped(" ".join(text.split())).replace("@", "@" + _ZERO_WIDTH_SPACE)


def length(text: str) -> int:
    """Discord counts UTF-16 code units."""
    return len(text.encode("utf-16-le", "replace")) // 2
