"""Several items in one value of a repeatable option, as in "Flight=Rm, Blast=In"."""

import re
from collections.abc import Callable
from functools import cache

from ledger.command import Command, params
from ledger.grammar import Items
from ledger.model.state import State

# A comma parts nothing inside brackets or double quotes, or in a number such as 1,000.
_PART = re.compile(r'(?:\([^()]*\)|\[[^\[\]]*\]|"[^"]*"|(?<=\d),(?=\d{3}\b)|[^,])+')
_QUOTED = re.compile(r'^"([^"]*,[^"]*)"')


def with_lists_split(command: Command, state: State) -> Command:
    """The command as its rule reads it, with one item in each value. It is stored as it was typed."""
    return _with_items(command, state, split)


def with_items_whole(command: Command, state: State) -> Command:
    """For a command that a program made, in which each value is one item whatever commas it holds."""
    return _with_items(command, state, lambda text, shape: [kept_whole(text, shape)])


def _with_items(command: Command, state: State, read: Callable[[str, Items], list[str]]) -> Command:
    if not (listing := _params_with_items(type(command))):
        return command
    lists = {
        name: tuple(item for text in texts for item in read(text, shape))
        for name, shape in listing
        if (texts := getattr(command, name))
    }
    return command.model_copy(update=lists) if lists and state.rules.get("sheets.lists") else command


@cache
def _params_with_items(command: type[Command]) -> list[tuple[str, Items]]:
    return [(param.name, param.items) for param in params(command) if param.items]


def split(text: str, shape: Items) -> list[str]:
    """The items in a value. A name that was put in double quotes to keep its comma loses them."""
    items: list[str] = []
    for part in _PART.findall(text):
        if items and _continues(items[-1], part, shape):
            items[-1] += f",{part}"
        elif part.strip():
            items.append(part)
    return [_QUOTED.sub(r"\1", item.strip()) for item in items] or [text]


def kept_whole(text: str, shape: Items) -> str:
    """The value that `split` reads as this one item."""
    if split(text, shape) == [text]:
        return text
    name, rest = re.split(rf"(?=,\s*(?:{'|'.join(shape.details)})\s*=)|(?==)|$", text, maxsplit=1)
    # Within the quotes, any others become single ones.
    return '"' + name.replace('"', "'") + '"' + rest


def _continues(item: str, part: str, shape: Items) -> bool:
    name, equals, _ = part.partition("=")
    if equals and name.strip().lower() in shape.details:
        return True
    if equals and shape.details and name.isalpha() and name.islower():
        return True  # It is written like a detail, so the rule refuses it as a misspelt one.
    if "=" not in item:
        return shape.valued
    return shape.tagged and not equals
