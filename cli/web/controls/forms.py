"""Any writing verb as a form, with the names and suggestions of the moment.

A field that a line writes with syntax, such as Flight=Rm, becomes rows of plain inputs.
"""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from cli.application.controls.blanks import names_for, subjects, suggestions_for
from cli.application.controls.buttons import Buttons
from cli.application.controls.menus import form
from cli.application.controls.presses import Press
from cli.application.controls.steps import FormStep
from cli.verbs.forms import FormField
from cli.verbs.parts import Part, Parts
from cli.verbs.present import Among, Held, Holdings
from cli.verbs.verb import WRITE_OPTIONS, WriteVerb
from cli.web.controls.changes import Changes, Row, holdings, row_of
from cli.web.controls.paper import ON_PAPER
from cli.web.numbers import number_in
from cli.web.pages.markup import render
from ledger.common.lists import in_force, kept_whole
from ledger.errors import Malformed
from ledger.grammar import UNREAD, Param
from projections.view import View
from projections.wording.secrets import unseen_on_sheet

# Begins the name of each of a form's inputs.
PREFIX = "f."
# The inputs of a form that edits: the entry at which it was drawn, and the rows that are ticked to go.
DRAWN, REMOVED = "drawn", "removed"

_REMARKS = tuple(param.name for param in WRITE_OPTIONS)

# What a form sent, by name and in order.
Posted = Sequence[tuple[str, str]]


class Widget(NamedTuple):
    """`kind` is switch, select, several, lines, parts or text. The `options` of a text are only suggestions.

    The first `held` of its `rows` stand for what is there now, and those that are `removed` are ticked to go.
    """

    field: FormField
    kind: str
    given: Sequence[str]
    options: Sequence[tuple[str, str]] = ()
    parts: Sequence[Part] = ()
    rows: Sequence[Row] = ()
    held: int = 0
    removed: Sequence[int] = ()


def form_html(
    buttons: Buttons,
    step: FormStep,
    typed: Mapping[str, Any],
    posted: Posted,
    template: str = "table/form",
    **around: Any,
) -> Markup:
    """A submission is shown again from its values, which are `typed`, and from the parts that were `posted`."""
    view, whose = buttons.view, subjects(buttons.view, step.press.values)
    drawn = number_in(dict(posted), DRAWN) if posted else view.number
    present = holdings(buttons, step.press, drawn)
    inputs = []
    for field in _fields(step, present):
        widget = _input(view, field, typed.get(field.param.name, ()), whose, posted)
        inputs.append(_holding(widget, present.get(field.param.name), posted))
    is_filled = any(not widget.field.usual and (any(widget.given) or widget.rows) for widget in inputs)
    return render(
        template,
        step=step,
        summary=step.verb.summary + (" Only what you change is recorded." if present else ""),
        inputs=inputs,
        unfolded=(step.asks or bool(posted)) if present else is_filled,
        secrets=[name for who in whose for name in unseen_on_sheet(view, who)] if present else (),
        prefix=PREFIX,
        number=view.number,
        drawn=present and drawn,
        **around,
    )


def _fields(step: FormStep, present: Holdings) -> Iterator[FormField]:
    """Each item that is there has a row, and so does a value on paper, whose parts are the same in every game."""
    for field in step.fields:
        items = present.get(field.param.name)
        if field.param.wording.parts == "paper":
            yield field._replace(parts=ON_PAPER)
        elif isinstance(items, list):
            parts = field.parts or Parts(lambda view, who: [Part("Name")], "Another")
            yield field._replace(parts=parts, usual=field.usual or bool(items))
        elif items != Among():
            yield field


def _holding(widget: Widget, present: Held | list[Held] | Among | None, posted: Posted) -> Widget:
    """The widget with the present values in it, unless it shows what was posted."""
    match present:
        case Among(choices):
            return widget._replace(kind="several", options=choices, field=widget.field._replace(hint=""))
        case list() if posted:
            name = PREFIX + widget.field.param.name
            rows = _rows_typed(name, posted)
            added = [row for number, row in rows.items() if number >= len(present)]
            kept = [rows.get(number, {}) for number in range(len(present))]
            return widget._replace(rows=kept + added, held=len(present), removed=_removed(name, posted))
        case list():
            return widget._replace(rows=list(map(row_of, present)), held=len(present))
        case Held() if widget.parts:
            return widget._replace(rows=widget.rows if posted else [row_of(present)], held=1)
        case Held():
            given = widget.given if posted else list(row_of(present).values())
            # A one-line input would lose the line breaks.
            return widget._replace(given=given, kind="lines" if "\n" in present.parts[0] else widget.kind)
    return widget


def values_sent(buttons: Buttons, press: Press, posted: Posted) -> dict[str, Any]:
    """A form's values as a line would have them. Of one that opened on the present values, only the changes."""
    step, view = form(buttons, press), buttons.view
    who = next(iter(subjects(view, press.values)), None)
    present = holdings(buttons, press, number_in(dict(posted), DRAWN))
    values, changes = values_typed(step.verb, posted), Changes()
    for field in _fields(step, present):
        name, held = field.param.name, present.get(field.param.name)
        numbered = _rows_typed(PREFIX + name, posted)
        rows: list[Row] = list(numbered.values())
        if isinstance(held, list) and field.parts:
            gone = _removed(PREFIX + name, posted)
            staying = {number: row for number, row in numbered.items() if number not in gone}
            rows = list(changes.of_items(field.parts.of(view, who), held, staying))
        elif isinstance(held, Held) and field.parts:
            rows = [row] if (row := changes.of_value(field, held, numbered.get(0, {}))) else []
        elif isinstance(held, Held):
            typed = {0: str(values[name])} if name in values else {}
            if not changes.of_value(field, held, typed):
                values.pop(name, None)
        if field.parts and rows:
            values[name] = _written(view, field, rows, who)
    values = changes.with_removals(values, press)
    if present and {*values, *press.values} <= {*buttons.controls.present[press.verb].about, *_REMARKS}:
        raise Malformed("Nothing in the form was changed.")
    return values


def values_typed(verb: WriteVerb, typed: Posted) -> dict[str, Any]:
    """What a form's inputs hold, by field. An empty one is left out."""
    values: dict[str, Any] = {}
    for param in verb.params:
        texts = [text for name, entered in typed if name == PREFIX + param.name and (text := entered.strip())]
        if texts and (param.positional or param.help):
            values[param.name] = value_of(param, texts)
    return values


def posted_for(view: View, step: FormStep, values: Mapping[str, Any]) -> Posted:
    """The inputs that give these values, by which a form opens on a command that a program made."""
    posted: list[tuple[str, str]] = []
    for field in step.fields:
        name, value = PREFIX + field.param.name, values.get(field.param.name)
        if value is None or value is False:
            continue
        texts = list(map(str, value if isinstance(value, tuple) else (value,)))
        if field.parts and (rows := _rows_of(field, field.parts.of(view, None), texts)):
            posted += [
                (f"{name}.{at}.{place}", text) for at, row in enumerate(rows) for place, text in row.items()
            ]
        elif field.param.items and view.state.rules.get("sheets.lists"):
            posted.append((name, "\n".join(kept_whole(text, field.param.items) for text in texts)))
        else:
            posted.append((name, "\n".join(texts)))
    return posted


def _rows_of(field: FormField, parts: Sequence[Part], texts: Sequence[str]) -> list[Row]:
    """The opposite of `_written`. There are none unless each text fits the parts."""
    pattern = "".join(f"(?:{re.escape(part.written).replace(re.escape('{}'), '(.+?)')})?" for part in parts)
    rows: list[Row] = []
    for text in texts:
        if not (found := re.fullmatch(pattern, " " * parts[0].written.startswith(" ") + text)):
            return []
        pieces = ((place, piece) for place, piece in enumerate(found.groups()) if piece not in (None, UNREAD))
        rows.append({place: parts[place].choice_for(piece) for place, piece in pieces})
    return rows if field.parts and field.parts.another else [dict(ChainMap(*map(dict, rows)))]


def value_of(param: Param, texts: Sequence[str]) -> object:
    """A list is typed one item a line."""
    if param.many:
        return tuple(line for text in texts for line in map(str.strip, text.splitlines()) if line)
    return True if param.switch else ",".join(texts).replace("\r\n", "\n")


def _input(view: View, field: FormField, value: object, whose: Sequence[str], posted: Posted) -> Widget:
    param = field.param
    given = [str(item) for item in (value if isinstance(value, tuple) else (value,))]
    # A value that was posted whole is shown again whole.
    if field.parts and not given:
        parts = field.parts.of(view, next(iter(whose), None))
        rows = list(_rows_typed(PREFIX + param.name, posted).values())
        return Widget(field, "parts", given, parts=parts, rows=rows)
    # A one-line input would lose the line breaks.
    if param.switch or param.many or any("\n" in text for text in given):
        return Widget(field, "switch" if param.switch else "lines", given)
    if (names := names_for(view, param)) is None:
        return Widget(field, "text", given, [(word, word) for word in suggestions_for(view, param, whose)])
    if param.refers == "who":
        return Widget(field, "several", ",".join(given).split(","), names)
    return Widget(field, "select", given, names)


def _rows_typed(name: str, typed: Posted) -> dict[int, dict[int, str]]:
    """The rows that hold anything, by their numbers. Their inputs are named `name.row.place`."""
    pattern = re.compile(re.escape(name) + r"\.([0-9]{1,4})\.([0-9]{1,4})")
    rows: dict[int, dict[int, str]] = {}
    for key, text in typed:
        if (found := pattern.fullmatch(key)) and text.strip():
            rows.setdefault(int(found[1]), {})[int(found[2])] = text.strip()
    return rows


def _removed(name: str, posted: Posted) -> list[int]:
    return [
        int(text) for key, text in posted if key == f"{REMOVED}.{name}" and re.fullmatch("[0-9]{1,4}", text)
    ]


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
        return tuple(kept_whole(item, in_force(field.param.items, view.state)) for item in items)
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
