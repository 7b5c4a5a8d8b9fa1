"""What a paper sheet can be compared on, as a list to choose from."""

from collections.abc import Iterator, Mapping
from typing import Any

from cli.verbs.parts import Part, Parts
from cli.verbs.words import name_of, path_in_words
from ledger.model.state import CHARACTER
from projections.lens import glance, sheet_json
from projections.view import View

# Of a sheet's words, these are kept on paper as its numbers are.
_WORDS = ("rank", "status")


def _row(view: View, who: str | None) -> list[Part]:
    """Without `who`, the list has what is on any sheet in play. The figures of a character's card lead."""
    whose = [who] if who else list(filter(view.sees, view.state.current()))
    labels: dict[str, str] = {}
    leading: set[str] = set()
    for holder in whose:
        sort = view.state.roster[holder].sort
        # A pool's Luck has another path than a hero's.
        prefix = "" if who or sort == CHARACTER else f"{name_of(sort)}: "
        for keys in _figures(sheet_json(view, holder)):
            labels.setdefault(".".join(keys), prefix + path_in_words(keys))
        if sort == CHARACTER:
            leading.update(figure.path for figure in glance(view, holder).values())
    choices = sorted(labels.items(), key=lambda it: it[0] not in leading)
    return [Part("What", "{}", choices, needed=True), Part("On paper", "={}", needed=True)]


def _figures(sheet: Mapping[str, Any], *within: str) -> Iterator[tuple[str, ...]]:
    for name, value in sheet.items():
        if isinstance(value, dict):
            yield from _figures(value, *within, name)
        elif type(value) is int or name in _WORDS:
            yield *within, name


ON_PAPER = Parts(_row, "Another value")
