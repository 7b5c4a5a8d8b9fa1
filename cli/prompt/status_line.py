"""The table in a line or two: each hero's few numbers, and whoever is in trouble."""

from collections.abc import Iterator

from prompt_toolkit.formatted_text import StyleAndTextTuples

from cli.terminal import columns, harmless
from projections.document import Cell
from projections.view import View

MOST_ROWS = 4
LONGEST_NAME = 14
GAP = " | "

Group = list[Cell]


def status_line(view: View | None, width: int) -> StyleAndTextTuples:
    groups = (
        list(_groups(view)) if view else [[Cell("The campaign cannot be read. `status` says why.", "bad")]]
    )
    fragments: StyleAndTextTuples = []
    for row in _rows(groups, width - 1)[:MOST_ROWS]:
        fragments += [(f"class:status class:{it.tone or 'status'}", it.text) for it in row]
        fragments += [("class:status", " " * (width - 1 - _width(row))), ("", "\n")]
    return fragments


def _groups(view: View) -> Iterator[Group]:
    roster = view.state.roster
    for who in view.listed():
        if not (roster[who].npc or roster[who].retired or roster[who].absent):
            name = harmless(view.name(who))
            yield [
                Cell(name[:LONGEST_NAME], "strong"),
                *(Cell(f" {h[0]}{it.text}", it.tone) for h, it in view.lens.glance(view, who).items()),
            ]


def _rows(groups: list[Group], width: int) -> list[Group]:
    rows: list[Group] = []
    for group in groups:
        if rows and _width(rows[-1]) + len(GAP) + _width(group) <= width:
            rows[-1] += [Cell(GAP), *group]
        else:
            rows.append(list(group))
    return rows


def _width(cells: Group) -> int:
    return sum(columns(it.text) for it in cells)
