"""Any writing verb as a form, with the names and suggestions of the moment.

A field that a line writes with syntax, such as Flight=Rm, becomes rows of plain inputs.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from cli.application.controls.blanks import names_for, subjects, suggestions_for
from cli.application.controls.buttons import Buttons
from cli.application.controls.presses import Press
from cli.application.controls.steps import FormStep
from cli.verbs.forms import FormField, fields_of
from cli.verbs.parts import Part
from cli.verbs.verb import WriteVerb
from cli.web.controls.paper import ON_PAPER
from cli.web.pages.markup import render
from ledger.common.lists import kept_whole
from ledger.errors import Malformed
from ledger.grammar import Param
from projections.view import View

# Begins the name of each of a form's inputs.
PREFIX = "f."

# What a form sent, by name and in order.
Posted = Sequence[tuple[str, str]]
# What a row's inputs hold, by the place of each part. An empty one is left out.
Row = Mapping[int, str]


class Widget(NamedTuple):
    """`kind` is switch, select, several, lines, parts or text. The `options` of a text are only suggestions."""

    field: FormField
    kind: str
    given: Sequence[str]
    options: Sequence[tuple[str, str]] = ()
    parts: Sequence[Part] = ()
    rows: Sequence[Row] = ()


def form_html(buttons: Buttons, step: FormStep, typed: Mapping[str, Any], posted: Posted) -> Markup:
    """A submission is shown again from its values, which are `typed`, and from the parts that were `posted`."""
    view, whose = buttons.view, subjects(buttons.view, step.press.values)
    fields = map(_with_paper, step.fields)
    return render(
        "table/form",
        step=step,
        summary=step.verb.summary,
        inputs=[_input(view, field, typed.get(field.param.name, ()), whose, posted) for field in fields],
        prefix=PREFIX,
        number=view.number,
    )


def _with_paper(field: FormField) -> FormField:
    """Values on paper are in every game, and their parts are named in the page's words."""
    return field._replace(parts=ON_PAPER) if field.param.wording.parts == "paper" else field


def values_typed(verb: WriteVerb, typed: Posted) -> dict[str, Any]:
    """What a form's inputs hold, by field. An empty one is left out."""
    values: dict[str, Any] = {}
    for param in verb.params:
        texts = [text for name, entered in typed if name == PREFIX + param.name and (text := entered.strip())]
        if texts and (param.positional or param.help):
            values[param.name] = value_of(param, texts)
    return values


def value_of(param: Param, texts: Sequence[str]) -> object:
    """A list is typed one item a line."""
    if param.many:
        return tuple(line for text in texts for line in map(str.strip, text.splitlines()) if line)
    return True if param.switch else ",".join(texts)


def values_in_parts(buttons: Buttons, verb: WriteVerb, press: Press, typed: Posted) -> dict[str, Any]:
    """The values of the fields that were given in parts."""
    who = next(iter(subjects(buttons.view, press.values)), None)
    return {
        field.param.name: _written(buttons.view, field, rows, who)
        for field in map(_with_paper, fields_of(verb, buttons.controls))
        if field.parts and (rows := _rows_typed(PREFIX + field.param.name, typed))
    }


def _input(view: View, field: FormField, value: object, whose: Sequence[str], posted: Posted) -> Widget:
    param = field.param
    given = [str(item) for item in (value if isinstance(value, tuple) else (value,))]
    # A value that was posted whole is shown again whole.
    if field.parts and not given:
        parts = field.parts.of(view, next(iter(whose), None))
        return Widget(field, "parts", given, parts=parts, rows=_rows_typed(PREFIX + param.name, posted))
    if param.switch or param.many:
        return Widget(field, "switch" if param.switch else "lines", given)
    if (names := names_for(view, param)) is None:
        return Widget(field, "text", given, [(word, word) for word in suggestions_for(view, param, whose)])
    if param.refers == "who":
        return Widget(field, "several", ",".join(given).split(","), names)
    return Widget(field, "select", given, names)


def _rows_typed(name: str, typed: Sequence[tuple[str, str]]) -> list[Row]:
    """The rows that hold anything. Their inputs are named `name.row.place`."""
    pattern = re.compile(re.escape(name) + r"\.([0-9]{1,4})\.([0-9]{1,4})")
    rows: dict[str, dict[int, str]] = {}
    for key, text in typed:
        if (found := pattern.fullmatch(key)) and text.strip():
            rows.setdefault(found[1], {})[int(found[2])] = text.strip()
    return list(rows.values())


def _written(view: View, field: FormField, rows: Sequence[Row], who: str | None) -> str | tuple[str, ...]:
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
