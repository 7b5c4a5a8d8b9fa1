"""The table in a few rows of the terminal: whoever is in trouble, each hero's numbers, then their foes."""

from collections.abc import Iterable, Iterator, Sequence

from prompt_toolkit.formatted_text import StyleAndTextTuples

from cli.terminal.printer import columns
from cli.verbs.text import escape_controls
from projections.document import Cell
from projections.lens import lens_of
from projections.pending import AT_THE_TABLE, waiting
from projections.view import View

MOST_ROWS = 4
GAP = Cell(" | ")
UNREADABLE = Cell("The campaign cannot be read. `status` says why.", "bad")


def status_line(view: View | None, width: int) -> StyleAndTextTuples:
    rows = _packed(standings(view) if view else [[UNREADABLE]], width)
    if len(rows) > MOST_ROWS:
        rows[MOST_ROWS - 1 :] = [[Cell("... and more: `status` shows everyone")]]
    fragments: StyleAndTextTuples = []
    for row in rows:
        fragments += [*((f"class:{cell.tone}", cell.text) for cell in row), ("", "\n")]
    return fragments[:-1]


def standings(view: View) -> Iterator[list[Cell]]:
    """Groups of words that belong together."""
    lens = lens_of(view)
    yield from ([pending.alarm] for pending in waiting(view, *AT_THE_TABLE) if pending.alarm)
    for who in view.player_characters():
        if not view.state.roster[who].absent:
            yield [Cell(view.name(who), "strong"), *lens.figures(view, who)]
    yield from map(list, lens.opponents(view))


def _packed(groups: Iterable[Sequence[Cell]], width: int) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for group in groups:
        words = [
            it._replace(text=" " * bool(place) + escape_controls(it.text)) for place, it in enumerate(group)
        ]
        if rows and _width([*rows[-1], GAP, *words]) <= width:
            rows[-1] += [GAP, *words]
        elif len(rows) > MOST_ROWS:
            break
        else:
            rows.append(words)
    return rows


def _width(cells: Iterable[Cell]) -> int:
    return sum(columns(it.text) for it in cells)
