"""A form that edits opens on the present values, and sends only what was changed in it.

Its inputs are compared with what they held when it was drawn, so what has changed since is not put back.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cli.application.controls.buttons import Buttons
from cli.application.controls.presses import Press
from cli.common.present import without_stats
from cli.verbs.forms import FormField
from cli.verbs.parts import Part
from cli.verbs.present import Held, Holdings
from cli.verbs.text import escape_controls
from cli.web.numbers import number_in
from ledger.command import params
from ledger.errors import Malformed
from ledger.model.state import CHARACTER

# What a row's inputs hold, by the place of each part. An empty one is left out.
Row = Mapping[int, str]


def holdings(buttons: Buttons, press: Press, drawn: int | None) -> Holdings:
    """What the fields held after entry `drawn`. Empty unless the verb edits, and the press says what."""
    present, view = buttons.controls.present.get(press.verb), buttons.view
    if not (present and drawn and press.values.keys() >= set(present.about)):
        return {}
    if drawn < view.number:
        view = view.then(view.history.at(drawn))
    refers = {param.name: param.refers for param in params(view.system.commands[press.verb])}
    about: list[object] = []
    for name in present.about:
        text = str(press.values[name])
        if refers[name] == CHARACTER and not view.sees(text := view.cast.resolve(CHARACTER, text)):
            return without_stats(view, press.verb, text)
        about.append(text if refers[name] else number_in({name: text}, name))
    return present.of(view, *about)


def row_of(held: Held) -> Row:
    """As a browser sends it back if it is left alone."""
    return {place: tidy for place, text in enumerate(held.parts) if (tidy := escape_controls(text).strip())}


class Changes:
    """Takes each field's inputs, gives back those that were changed, and gathers what was taken away."""

    def __init__(self) -> None:
        self._removals: list[Mapping[str, Any]] = []

    def of_value(self, field: FormField, held: Held, row: Row) -> Row:
        """The parts that differ."""
        was = row_of(held)
        if was.keys() - row.keys():
            if not held.removal:
                raise Malformed(f'"{field.label}" cannot be left empty.', field=field.param.name)
            self._removals.append(held.removal)
        return {place: text for place, text in row.items() if text != was.get(place) or field.param.required}

    def of_items(
        self, parts: Sequence[Part], items: Sequence[Held], rows: Mapping[int, Row]
    ) -> Iterator[Row]:
        """The items that are new or changed, each in full. An item keeps its row, and its first part is its name."""
        for number, item in enumerate(items):
            was, row = row_of(item), rows.get(number, {})
            if row == was:
                continue
            emptied = {place: parts[place].cleared for place in was.keys() - row.keys()}
            if row.get(0) != was[0] or not all(emptied.values()):
                self._removals.append(item.removal)
                emptied = {}
            if row:
                yield {**row, **emptied}
        yield from (row for number, row in rows.items() if number >= len(items))

    def with_removals(self, values: Mapping[str, Any], press: Press) -> dict[str, Any]:
        joined = dict(values)
        for name, value in (pair for removal in self._removals for pair in removal.items()):
            before = joined.get(name, press.values.get(name, ()))
            joined[name] = (*before, *value) if isinstance(value, tuple) else value
        return joined
