"""Any writing verb as a form, with the names and suggestions of the moment."""

from collections.abc import Mapping, Sequence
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
from cli.web.controls.parts import Row, rows_typed, written
from cli.web.pages.markup import render
from ledger.grammar import Param
from projections.view import View

# Begins the name of each of a form's inputs.
PREFIX = "f."

# What a form sent, by name and in order.
Posted = Sequence[tuple[str, str]]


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
        field.param.name: written(buttons.view, field, rows, who)
        for field in map(_with_paper, fields_of(verb, buttons.controls))
        if field.parts and (rows := rows_typed(PREFIX + field.param.name, typed))
    }


def _input(view: View, field: FormField, value: object, whose: Sequence[str], posted: Posted) -> Widget:
    param = field.param
    given = [str(item) for item in (value if isinstance(value, tuple) else (value,))]
    # A value that was posted whole is shown again whole.
    if field.parts and not given:
        parts = field.parts.of(view, next(iter(whose), None))
        return Widget(field, "parts", given, parts=parts, rows=rows_typed(PREFIX + param.name, posted))
    if param.switch or param.many:
        return Widget(field, "switch" if param.switch else "lines", given)
    if (names := names_for(view, param)) is None:
        return Widget(field, "text", given, [(word, word) for word in suggestions_for(view, param, whose)])
    if param.refers == "who":
        return Widget(field, "several", ",".join(given).split(","), names)
    return Widget(field, "select", given, names)
