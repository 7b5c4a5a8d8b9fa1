"""What a button sends. The server keeps nothing between taps, so a press holds all that was chosen so far."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pydantic import TypeAdapter, ValidationError

from cli.application.requests import values_of
from ledger.advice import TO_FILL, Suggestion
from ledger.errors import Malformed


@dataclass(frozen=True)
class Press:
    """A command in the making, or else the `menu` to open for `who`."""

    verb: str = ""
    values: Mapping[str, bool | int | str | tuple[int | str, ...]] = field(default_factory=dict)
    # The fields still to be asked for.
    blanks: tuple[str, ...] = ()
    # What was chosen so far, in words.
    trail: tuple[str, ...] = ()
    # The entry at which it was drawn, if it names a roll, a price or an entry.
    seen: int | None = None
    # Whether the verb's whole form opens first.
    form: bool = False
    # Whether the chance to declare something before the die was passed over.
    declined: bool = False
    menu: str = ""
    who: str = ""

    def encoded(self) -> str:
        return json.dumps({name: it for name, it in vars(self).items() if it}, separators=(",", ":"))

    @classmethod
    def decoded(cls, text: str) -> "Press":
        try:
            return _PRESS.validate_json(text)
        except ValidationError:
            raise Malformed("That button cannot be read.", "Use a newer one.") from None

    def then(self, suggestion: Suggestion) -> "Press":
        """After following a suggestion: a change to this command, or another command."""
        start = Press(suggestion.verb) if suggestion.verb else self
        kept = {name: it for name, it in start.values.items() if name not in suggestion.fields}
        blanks = [it for it in start.blanks if it not in suggestion.fields]
        blanks += [name for name, it in suggestion.fields.items() if it is TO_FILL]
        return replace(
            start,
            values=kept | values_of(suggestion),
            blanks=tuple(blanks),
            trail=(*start.trail, suggestion.label) if suggestion.label else start.trail,
            form=False,
        )

    def filled(self, values: Mapping[str, Any]) -> Self:
        blanks = tuple(it for it in self.blanks if it not in values)
        return replace(self, values={**self.values, **values}, blanks=blanks)


_PRESS = TypeAdapter(Press)
