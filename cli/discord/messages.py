"""Blocks and buttons as messages that fit Discord's limits. Users' text is escaped here, and nowhere else."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from textwrap import wrap
from typing import NamedTuple

from cli.discord.offers import Offer
from cli.verbs.text import escape_controls
from cli.verbs.words import in_words
from ledger.spans import EntryLink, Figure, Remark, Result, joined, say, spans_of
from projections.document import Block, Facts, Heading, Line, Table, Verbatim, cell
from projections.exports.chat import LONGEST_MESSAGE, length, without_mentions

MOST_ROWS = 5
BUTTONS_IN_A_ROW = 5
MOST_CHOICES = 25
LONGEST_LABEL = 80
# Of a description, and of a suggestion's name or value.
LONGEST_CHOICE = 100
# A longer answer is cut.
MOST_MESSAGES = 5

_CUT = "*The rest is left out, for length.*"
_ROOM = LONGEST_MESSAGE - len(_CUT) - 1
# Escaping can double a line, and a letter can count as two.
_PART = _ROOM // 5
# The markup around these spans. Users' text cannot have it, since theirs is escaped.
_MARKS: dict[type, str] = {EntryLink: "`", Remark: "`", Result: "**"}


class Button(NamedTuple):
    label: str
    offer: Offer


class Picker(NamedTuple):
    """A list that fills a row. Picking an item is like pressing it."""

    placeholder: str
    items: Sequence[Button]


Row = Sequence[Button] | Picker


class Message(NamedTuple):
    """`text` is escaped already. Labels are not, since Discord reads no markup in them."""

    text: str
    rows: Sequence[Row] = ()

    def buttons(self) -> Iterator[Button]:
        for row in self.rows:
            yield from row.items if isinstance(row, Picker) else row


class Offering(NamedTuple):
    """A block that is a sentence, and the buttons that go with it. If `apart`, no other's buttons come before."""

    text: str
    rows: Sequence[Row]
    apart: bool = False


Content = Block | Offering


def rows_of(buttons: Sequence[Button]) -> list[Row]:
    return [buttons[start : start + BUTTONS_IN_A_ROW] for start in range(0, len(buttons), BUTTONS_IN_A_ROW)]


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


def messages(parts: Iterable[Content], most: int = MOST_MESSAGES) -> list[Message]:
    """Only as many parts are read as fit, so the length of a report costs nothing."""
    found = list(islice(_packed(parts), most + 1))
    if len(found) > most:
        last = found[most - 1]
        found[most - 1 :] = [last._replace(text=f"{last.text}\n{_CUT}".strip())]
    return found


def one_message(parts: Iterable[Content]) -> Message:
    return messages(parts, most=1)[0]


def _packed(parts: Iterable[Content]) -> Iterator[Message]:
    """Buttons come at the foot of a message, so an offering that would be split starts a new one."""
    text = ""
    rows: list[Row] = []
    for part in parts:
        own = part.rows if isinstance(part, Offering) else ()
        apart = isinstance(part, Offering) and part.apart and not all(isinstance(it, Picker) for it in rows)
        if apart or (rows and len(rows) + len(own) > MOST_ROWS):
            yield Message(text, rows)
            text, rows = "", []
        for line in _lines(part):
            if length(f"{text}\n{line}") > _ROOM:
                yield Message(text, rows)
                text, rows = "", []
            text = f"{text}\n{line}".strip()
        for row in own:
            if len(rows) == MOST_ROWS:
                yield Message(text, rows)
                text, rows = "", []
            rows.append(row)
    if text or rows:
        yield Message(text, rows)


def _lines(part: Content) -> Iterator[str]:
    match part:
        case Offering():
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
            if length(f"```\n{block}{piece}\n```") >= _ROOM:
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
            say(header, " ", text) for header, text in zip(table.headers[1:], others, strict=True) if text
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
