"""A field that a line writes with syntax, such as Flight=Rm, as rows of plain inputs."""

import re
from collections.abc import Iterator, Mapping, Sequence

from cli.verbs.forms import FormField
from cli.verbs.parts import Part
from ledger.common.lists import kept_whole
from ledger.errors import Malformed
from projections.view import View

# What a row's inputs hold, by the place of each part. An empty one is left out.
Row = Mapping[int, str]


def rows_typed(name: str, typed: Sequence[tuple[str, str]]) -> list[Row]:
    """The rows that hold anything. Their inputs are named `name.row.place`."""
    pattern = re.compile(re.escape(name) + r"\.([0-9]{1,4})\.([0-9]{1,4})")
    rows: dict[str, dict[int, str]] = {}
    for key, text in typed:
        if (found := pattern.fullmatch(key)) and text.strip():
            rows.setdefault(found[1], {})[int(found[2])] = text.strip()
    return list(rows.values())


def written(view: View, field: FormField, rows: Sequence[Row], who: str | None) -> str | tuple[str, ...]:
    """The field's value, as it would be typed."""
    assert field.parts
    parts = field.parts.of(view, who)
    pieces = [list(_pieces(field, parts, row)) for row in rows]
    if not field.param.many:
        return "".join(pieces[0]).strip()
    if not field.parts.another:
        return tuple(pieces[0])
    items = ["".join(row) for row in pieces]
    if field.param.items and view.state.rules.get("sheets.lists"):
        return tuple(kept_whole(item, field.param.items) for item in items)
    return tuple(items)


def _pieces(field: FormField, parts: Sequence[Part], row: Row) -> Iterator[str]:
    for place, part in enumerate(parts):
        text = row.get(place, part.otherwise)
        if text and part.number and not text.isdecimal():
            raise Malformed(
                f'Under "{field.label}", give "{part.label}" as a whole number.', field=field.param.name
            )
        if text:
            yield part.written.replace("{}", text)
        elif part.needed:
            name = dict(parts[0].choices).get(row.get(0, ""), row.get(0))
            of_row = f" for {name}" if name and field.parts and field.parts.another else ""
            raise Malformed(f'Under "{field.label}", fill in "{part.label}"{of_row}.', field=field.param.name)
