"""What to do next, as data. A terminal words it with flags, and a page with labels and buttons."""

from collections.abc import Iterator, Mapping
from enum import Enum
from typing import NamedTuple


class Named(NamedTuple):
    """A character, pool or other named thing. `State.named` makes one."""

    id: str
    name: str


class Blank(Enum):
    TO_FILL = "to fill"


# The value of a suggested field that only the reader knows.
TO_FILL = Blank.TO_FILL


class Suggestion(NamedTuple):
    """A command that would help. Without a `verb` it is the command at hand again, with these fields changed.

    A value is what the field takes, a `Named` (or a tuple of them), `TO_FILL`, or None to leave the field out.
    """

    verb: str
    fields: Mapping[str, object]
    label: str = ""
    price: int | None = None

    def labelled(self, label: str, price: int | None = None) -> "Suggestion":
        """With the words for its button, and what pressing that costs."""
        return self._replace(label=label, price=price)

    def filled(self, **fields: object) -> "Suggestion":
        """With these fields as well, or instead."""
        return self._replace(fields={**self.fields, **fields})

    def names(self) -> Iterator[Named]:
        for value in self.fields.values():
            items = value if type(value) is tuple else (value,)
            yield from (item for item in items if isinstance(item, Named))


class Advice(NamedTuple):
    """Plain words, without flags or backticks. With suggestions, the text leads up to them and has no full stop."""

    text: str
    suggestions: tuple[Suggestion, ...] = ()


class Question(NamedTuple):
    """Something to put to a person. Each answer is a labelled command, or a change to the command at hand."""

    text: str
    answers: tuple[Suggestion, ...]
    about: Named | None = None
    # The answer that a plain yes means, where the rules single one out.
    expected: Suggestion | None = None
    # Whether no answer means no, so that saying no gives up the command.
    may_give_up: bool = False
    # Yes is `expected`, and no is the last answer, or giving up where that is allowed.
    yes_or_no: bool = False
    # A die comes next, so no price and no yes picks an answer: either may have been meant for something else.
    by_name: bool = False


def suggest(verb: str, /, **fields: object) -> Suggestion:
    return Suggestion(verb, fields)


def retry(**fields: object) -> Suggestion:
    return Suggestion("", fields)


def advise(text: str, *suggestions: Suggestion) -> Advice:
    return Advice(text, suggestions)
