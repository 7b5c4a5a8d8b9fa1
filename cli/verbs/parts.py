"""A field that a line writes with syntax, such as Flight=Rm, declared as plain inputs."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ledger.names import capitalized
from projections.view import View


class Part(NamedTuple):
    """One input for a piece of a value. `written` is the piece as a line has it, with {} for what was given."""

    label: str
    written: str = "{}"
    # Values with their labels. Without any, it is typed.
    choices: Sequence[tuple[str, str]] = ()
    # The label of a last choice, which lets any other value be typed.
    other: str = ""
    number: bool = False
    # Once the rest of its row is filled in, an empty one is refused if `needed`, or stands for `otherwise`.
    needed: bool = False
    otherwise: str = ""
    # What takes it back, once it is emptied on an item that had it. Without that, the item is made anew.
    cleared: str = ""

    def choice_for(self, text: str) -> str:
        """The value whose label ends with a number, as "Good 10" does with 10. Otherwise the text itself."""
        found = (value for value, label in self.choices if text.isdecimal() and label.endswith(f" {text}"))
        return next(found, text)

    # It is folded away while it is empty. Such parts come last.
    rare: bool = False


class Parts(NamedTuple):
    """Inputs that spare a form's reader the syntax of a field. `of` is given the character concerned, if known.

    In a field of many values, each row is one, and `another` labels the button that adds a row. Without that
    there is one row, and each of its parts is a value.
    """

    of: Callable[[View[Any], str | None], Sequence[Part]]
    another: str = ""
    hint: str = ""


def choices_of(values: Iterable[object]) -> list[tuple[str, str]]:
    """Each value with its label, which for `throwing-edged` is "Throwing edged"."""
    return [(key, capitalized(key.replace("-", " "))) for key in map(str, values)]
