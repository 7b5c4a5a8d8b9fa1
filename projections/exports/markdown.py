"""The campaign as a chronicle in Markdown: session by session, then the sheets."""

import re
from collections.abc import Iterable, Iterator

from ledger.entry import Entry
from projections.document import Block, Cell, Facts, Heading, Line, Table, Verbatim, cell, without_suggestions
from projections.exports.selection import Selection, printable
from projections.lens import lens_of
from projections.view import View
from projections.wording.narration import told

_MARKUP = re.compile(r"[\\`*_\[\]<|~&#$]|^[-+=>]|(?<=\d)[.)](?= |$)|:(?=//)")
_NUMBER = re.compile(r"[-+]?[\d,]+")


def escaped(text: str) -> str:
    """Text that reads the same once rendered, on one line so that it cannot begin a block of its own."""
    lines = (line.strip() for line in printable(text).split("\n"))
    return "<br>".join(_MARKUP.sub(r"\\\g<0>", line) for line in lines)


def table_lines(table: Table) -> Iterator[str]:
    """A table in GitHub's dialect of Markdown."""
    yield _row(map(_cell_text, table.headers))
    alignments = ("--:" if column in table.numeric else "---" for column in range(len(table.headers)))
    yield f"|{'|'.join(alignments)}|"
    yield from (_row(map(_cell_text, row)) for row in table.rows)


def _row(texts: Iterable[str]) -> str:
    return f"| {' | '.join(texts)} |"


def _cell_text(value: str | Cell) -> str:
    """A number's sign cannot begin a list inside a cell, so it needs no backslash."""
    text = cell(value).text
    return text if _NUMBER.fullmatch(text) else escaped(text)


def chronicle(selection: Selection) -> Iterator[str]:
    view = selection.view
    yield f"# {escaped(view.state.name)}\n\nSeal `{view.history.seal}`\n"
    session: int | None = -1
    clock, late = 0, view.timeline.displaced
    for entry in _as_it_happened(selection):
        if entry.session != session:
            yield f"\n## {escaped(_chapter(view, entry, first=session == -1))}\n\n"
            session = entry.session
        for line in told(view, entry):
            yield f"{'  -' if line.indented else f'- **#{line.entry}**'} {escaped(line.text)}\n"
        if (then := view.history.clock_after(entry.number)) != clock and entry.number not in late:
            clock = then
            yield f"  - Game time: {view.game_time(entry.number)}\n"
    if named := selection.named() if selection.whole or selection.only else []:
        yield "\n## Sheets\n"
    for who in named:
        yield from _blocks(lens_of(view).page(view, who))


def _as_it_happened(selection: Selection) -> Iterable[Entry]:
    """A story whose sessions were not recorded in order is held in memory, to be told in order."""
    timeline = selection.view.timeline
    starts = [session.first for session in timeline.sessions]
    if starts == sorted(starts) and not any(session.past for session in timeline.sessions):
        return selection.entries

    def filed(entry: Entry) -> Entry:
        session = timeline.session_in(timeline.when(entry.number).slot)
        return (
            entry._replace(session=session.number, day=session.date)
            if session
            else entry._replace(session=None)
        )

    return map(
        filed, sorted(selection.entries, key=lambda entry: (entry.number > 1, timeline.order(entry.number)))
    )


def _chapter(view: View, entry: Entry, first: bool) -> str:
    if entry.session is None:
        return "Before play" if first and entry.number == 1 else "Between sessions"
    # Struck entries may belong to a session that no longer stands.
    title = view.whole.session(entry.session).title if view.whole.state.has_played(entry.session) else ""
    session = f"Session {entry.session}: {title}" if title else f"Session {entry.session}"
    return f"{session} ({entry.day})" if entry.day else session


def _blocks(blocks: Iterable[Block]) -> Iterator[str]:
    for index, block in enumerate(without_suggestions(blocks)):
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
                yield from (f"{line}\n" for line in table_lines(block))
