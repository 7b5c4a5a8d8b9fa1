"""Blocks and buttons as messages that fit Discord's limits. Users' text is escaped here, and nowhere else."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from textwrap import wrap
from typing import NamedTuple

from cli.discord.offers import Offer
from cli.discord.rows import MOST_ROWS, Button, Offering, Picker, Row, chunks, laid_out
from cli.verbs.text import escape_controls
from cli.verbs.words import in_words
from ledger.spans import EntryLink, Figure, Remark, Result, joined, say, spans_of
from projections.document import Block, Facts, Heading, Line, Table, Verbatim, cell
from projections.exports.chat import LONGEST_MESSAGE, length, without_mentions

LONGEST_LABEL = 80
# Of a description, and of a suggestion's name or value.
LONGEST_CHOICE = 100
# A longer answer is cut.
MOST_MESSAGES = 5

_CUT = "*The rest is left out, for length.*"
ROOM = LONGEST_MESSAGE - len(_CUT) - 1
# Discord quotes all that follows it. Users' text cannot begin a line so.
_FOOTNOTE = "\n>>> "
# Escaping can double a line, and a letter can count as two.
_PART = ROOM // 5
# The markup around these spans. Users' text cannot have it, since theirs is escaped.
_MARKS: dict[type, str] = {EntryLink: "`", Remark: "`", Result: "**"}


class Message(NamedTuple):
    """`text` is escaped already. Labels are not, since Discord reads no markup in them.

    Discord is let notify the members whom it `calls`, and nobody else, whatever its text says.
    """

    text: str
    rows: Sequence[Row] = ()
    calls: tuple[int, ...] = ()

    def buttons(self) -> Iterator[Button]:
        for row in self.rows:
            yield from row.items if isinstance(row, Picker) else row

    def calling(self, line: str, *members: int) -> "Message":
        """With a last line, escaped already, that mentions these members. Earlier lines give way to it."""
        lines = self.text.splitlines()
        while lines and length("\n".join([*lines, line])) > LONGEST_MESSAGE:
            # The last may be another call, or say that the rest is left out.
            del lines[max(len(lines) - 2, 0)]
        return self._replace(text="\n".join([*lines, line]), calls=(*self.calls, *members))


Content = Block | Offering


def mention(member: int) -> str:
    return f"<@{member:d}>"


def shortened(text: str, longest: int) -> str:
    """One line of plain text, for a label or a description."""
    text = " ".join(escape_controls(in_words(text)).split())
    if length(text) <= longest:
        return text
    text = text[: longest - 1]
    while length(text) >= longest:
        text = text[:-1]
    return f"{text}…"


def said(*sentences: str) -> list[Message]:
    return messages(map(Line, sentences))


def messages(
    parts: Iterable[Content], most: int = MOST_MESSAGES, again: Offer | None = None
) -> list[Message]:
    """The text, and below it all the buttons. Only as many parts are read as fit, so a report's length costs nothing.

    Rows that one message cannot hold go in further ones, or on pages if an offer draws the same `again`.
    """
    read: list[Content] = []
    size = 0
    for part in parts:
        if not (isinstance(part, Offering) and part in read):
            read.append(part)
            size += 0 if isinstance(part, Offering) and part.is_title else sum(map(len, lines_of(part)))
        if size > most * LONGEST_MESSAGE:
            break
    drawn, rows = laid_out([part for part in read if isinstance(part, Offering)])
    offerings = iter(drawn)
    shown = (next(offerings) if isinstance(part, Offering) else part for part in read)
    texts = list(islice(_packed(line for part in shown for line in lines_of(part)), most + 1))
    if len(texts) > most:
        texts[most - 1 :] = [f"{texts[most - 1]}\n{_CUT}"]
    first, *further = chunks(_page(rows, again) if again else rows, MOST_ROWS) or [[]]
    *earlier, last = texts or [""]
    found = [*map(Message, earlier), Message(last, first), *(Message("", more) for more in further)]
    return [message for message in found if message.text or message.rows]


def one_message(parts: Iterable[Content]) -> Message:
    return messages(parts, most=1)[0]


def with_footnote(text: str, note: str) -> str | None:
    """A message's text with a note in place of any earlier one, or None if there is no room for it."""
    whole = f"\n{text}".partition(_FOOTNOTE)[0] + _FOOTNOTE + note
    return whole.strip() if length(whole) <= LONGEST_MESSAGE else None


def _page(rows: Sequence[Row], again: Offer) -> Sequence[Row]:
    if len(rows) <= MOST_ROWS:
        return rows
    pages = chunks(rows, MOST_ROWS - 1)
    page = again.page % len(pages)
    onward = again.model_copy(update={"page": (page + 1) % len(pages)})
    return [*pages[page], [Button(f"More (this is page {page + 1} of {len(pages)})", onward)]]


def _packed(lines: Iterable[str]) -> Iterator[str]:
    text = ""
    for line in lines:
        if length(f"{text}\n{line}") > ROOM:
            yield text
            text = ""
        text = f"{text}\n{line}".strip()
    if text:
        yield text


def lines_of(part: Content) -> Iterator[str]:
    match part:
        case Offering() if not (part.is_title and part.as_list):
            yield from _escaped(part.text)
        case Heading():
            yield from (f"\n**{line}**" for line in _escaped(part.text))
        case Line() if part.entry:
            first, *rest = list(_escaped(part.text)) or [""]
            yield from (f"`#{part.entry}` {first}", *rest)
        case Line():
            yield from (f"> {line}" if part.indented else line for line in _escaped(part.text))
        case Facts():
            yield from _escaped(joined(" · ", (say(f"{label}: ", cell(it).text) for label, it in part.pairs)))
        case Table():
            yield from _table(part)
        case Verbatim():
            yield from _code_blocks(part.text)


def _code_blocks(text: str) -> Iterator[str]:
    """Each fits a message. Nothing is markup in one, but a run of backticks would end it."""
    text = escape_controls(text).replace("`", "`\u200b").replace("@", "@\u200b").strip("\n")
    block = ""
    for line in text.splitlines():
        for start in range(0, len(line) or 1, _PART):
            piece = line[start : start + _PART]
            if length(f"```\n{block}{piece}\n```") >= ROOM:
                yield f"```\n{block}```"
                block = ""
            block += f"{piece}\n"
    if block:
        yield f"```\n{block}```"


def _table(table: Table) -> Iterator[str]:
    """Discord has no tables, and columns of fixed width break up on a phone. Each row becomes a line."""
    above = ""
    for row in table.rows:
        first, *others = (cell(value).text for value in row)
        above = first = first or above  # A table leaves out a name that the row above has.
        figures = [
            say(header, " ", text) if header else text
            for header, text in zip(table.headers[1:], others, strict=True)
            if text
        ]
        if isinstance(first, Figure):
            first = f"{table.headers[0]} {first}"
        lead = f"**{without_mentions(shortened(first, _PART // 2))}** " if first.strip() else ""
        start, *rest = list(_escaped(joined(" · ", figures))) or [""]
        yield from (f"- {lead}{start}", *rest)


def _escaped(text: str) -> Iterator[str]:
    """One line with its spans drawn, or if it is long, several in plain words."""
    words = escape_controls(in_words(text))
    if len(words) > _PART:
        return filter(None, map(without_mentions, wrap(words, _PART)))
    runs = groupby(spans_of(text), _mark_of)
    drawn = "".join(_drawn([*run], mark) for mark, run in runs)
    return filter(None, [" ".join(drawn.split())])


def _mark_of(span: str) -> str:
    """The remark on a whisper holds heroes' names, which cannot be escaped inside a mark."""
    return "" if isinstance(span, Remark) and span.kind == "whisper" else _MARKS.get(type(span), "")


def _drawn(spans: list[str], mark: str) -> str:
    if mark:
        return mark + "".join(span.words if isinstance(span, Remark) else span for span in spans) + mark
    words = escape_controls(in_words(say(*spans)))
    return " " * words[:1].isspace() + without_mentions(words) + " " * words[-1:].isspace()
