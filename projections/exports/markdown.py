"""The campaign as a chronicle in Markdown: session by session, then the sheets."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ledger.common.sessions import SessionStarted
from ledger.entry import Entry
from projections.document import Block, Cell, Facts, Heading, Line, Table, Verbatim, cell
from projections.exports.selection import Selection, printable
from projections.lens import lens_of
from projections.narration import told

_MARKUP = re.compile(r"[\\`*_\[\]<|~&#$]|^[-+=>]|(?<=\d)[.)](?= |$)|:(?=//)")


def escaped(text: str) -> str:
    """Text that reads the same once rendered, on one line so that it cannot begin a block of its own."""
    lines = (line.strip() for line in printable(text).split("\n"))
    return "<br>".join(_MARKUP.sub(r"\\\g<0>", line) for line in lines)


def chronicle(selection: Selection) -> Iterator[str]:
    view = selection.view
    yield f"# {escaped(view.state.name)}\n\nSeal `{view.history.seal}`\n"
    session: int | None = -1
    for entry in selection.entries():
        if entry.session != session:
            yield f"\n## {escaped(_chapter(entry, first=session == -1))}\n\n"
            session = entry.session
        for line in told(view, entry):
            yield f"{'  -' if line.indented else f'- **#{line.entry}**'} {escaped(line.text)}\n"
    if named := selection.named() if selection.whole or selection.only else []:
        yield "\n## Sheets\n"
    for who in named:
        yield from _blocks(lens_of(view).page(view, who))


def _chapter(entry: Entry, first: bool) -> str:
    if entry.session is None:
        return "Before play" if first and entry.number == 1 else "Between sessions"
    title = next((event.title for event in entry.events if isinstance(event, SessionStarted)), "")
    return f"Session {entry.session}{': ' * bool(title)}{title} ({entry.day})"


def _blocks(blocks: Iterable[Block]) -> Iterator[str]:
    for index, block in enumerate(blocks):
        yield "\n"
        match block:
            case Heading():
                yield f"{'####' if index else '###'} {escaped(block.text)}\n"
            case Line():
                yield f"{escaped(block.text)}\n"
            case Verbatim():
                yield from (f"    {line}\n" for line in printable(block.text).split("\n"))
            case Facts():
                yield from (f"- {escaped(label)}: {escaped(cell(it).text)}\n" for label, it in block.pairs)
            case Table():
                yield _row(block.headers)
                columns = range(len(block.headers))
                yield (
                    "|" + "".join("--:|" if column in block.numeric else "---|" for column in columns) + "\n"
                )
                yield from map(_row, block.rows)


def _row(cells: Sequence[str | Cell]) -> str:
    return "| " + " | ".join(escaped(cell(it).text) for it in cells) + " |\n"
