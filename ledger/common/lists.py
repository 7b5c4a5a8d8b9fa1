"""Several items in one value of a repeatable option, as in "Flight=Rm, Blast=In"."""

import re
from collections.abc import Callable
from functools import cache

from msgspec.structs import replace

from ledger.command import Command, params
from ledger.grammar import Items
from ledger.model.state import State

# The detail that holds free text.
NOTE = "note"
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
        name: tuple(item for text in texts for item in read(text, in_force(shape, state)))
        for name, shape in listing
        if (texts := getattr(command, name))
    }
    return command.model_copy(update=lists) if lists and state.rules.get("sheets.lists") else command


@cache
def _params_with_items(command: type[Command]) -> list[tuple[str, Items]]:
    return [(param.name, param.items) for param in params(command) if param.items]


def in_force(shape: Items, state: State) -> Items:
    """The shape under this table's rules."""
    return shape if state.rules.get(shape.rule) else replace(shape, reserved=(), switches=())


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
    """The value that `split` reads as this one item. A note comes last in it, and may hold anything."""
    if NOTE in shape.reserved and (noted := re.fullmatch(rf'(.*?)(,{NOTE}=)("[^"]*"|(.*))', text)):
        note = _quoted(noted[4]) if "," in (noted[4] or "") else noted[3]
        return kept_whole(noted[1], shape) + noted[2] + note
    if split(text, shape) == [text]:
        return text
    name, rest = re.split(rf"(?=,\s*(?:{'|'.join(shape.details)})\s*=)|(?==)|$", text, maxsplit=1)
    return _quoted(name) + rest


def _quoted(text: str) -> str:
    """Within the quotes, any others become single ones."""
    return '"' + text.replace('"', "'") + '"'


def details_of(item: str, shape: Items) -> tuple[str, dict[str, str]]:
    """What comes before an item's first detail, and the value of each. A switch by itself is "yes"."""
    parts = list(_PART.finditer(item))[1:]
    starts = [part.start() for part in parts if detail_named(part[0], shape)]
    head, *rest = (
        item[start : end - 1].strip()
        for start, end in zip([0, *starts], [*starts, len(item) + 1], strict=True)
    )
    given = (detail.partition("=") for detail in rest)
    return head, {
        name.strip().lower(): re.sub(r'^"([^"]*)"$', r"\1", value.strip()) if equals else "yes"
        for name, equals, value in given
    }


def detail_named(part: str, shape: Items) -> str:
    """The detail that this text between commas gives, or nothing."""
    name, equals, _ = part.partition("=")
    word = name.strip().lower()
    return word if word in ((*shape.details, *shape.reserved) if equals else shape.switches) else ""


def _continues(item: str, part: str, shape: Items) -> bool:
    name, equals, _ = part.partition("=")
    if detail_named(part, shape):
        return True
    if equals and shape.details and name.isalpha() and name.islower():
        return True  # It is written like a detail, so the rule refuses it as a misspelt one.
    if not equals and list(details_of(item, shape)[1])[-1:] == [NOTE]:
        # A note runs on, up to whatever is written as an item is.
        return shape.valued or not part.strip()[:1].isupper()
    if "=" not in item:
        return shape.valued and not details_of(item, shape)[1]
    return shape.tagged and not equals
