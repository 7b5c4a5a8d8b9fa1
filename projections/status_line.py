"""The table in a few words: whoever is in trouble, then each hero's numbers.

`projections/<system>/status_line.py` may define `alarms(view)` and `figures(view, who)`, in place of the glance.
"""

from collections.abc import Iterator, Sequence

from projections.document import Cell
from projections.lens import part_of
from projections.view import View


def standings(view: View) -> Iterator[list[Cell]]:
    """Groups of words that belong together."""
    part, roster = part_of(view.system.name, "status_line"), view.state.roster
    if part:
        yield from ([alarm] for alarm in part.alarms(view))
    for who in view.player_characters():
        if not roster[who].absent:
            yield [Cell(view.name(who), "strong"), *(part.figures if part else _glance)(view, who)]


def _glance(view: View, who: str) -> Sequence[Cell]:
    return [
        it._replace(text=f"{header} {it.text}") if it.text[0] in "-0123456789" else it
        for header, it in view.lens.glance(view, who).items()
        if it.text not in ("", "0")
    ]
