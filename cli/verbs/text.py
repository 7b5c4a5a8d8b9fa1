"""Text that every front end sends: users' words made safe, and an answer as JSON."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from projections.document import Lazy

# Control characters and direction overrides in users' text must not reach the terminal.
_UNSAFE = "[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]"


def escape_controls(text: str) -> str:
    if text.replace("\n", "").isprintable():
        return text
    return re.sub(_UNSAFE, lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n").replace("\t", " "))


def json_pieces(data: Mapping[str, Any]) -> Iterator[str]:
    """One object on one line. An iterator or a `Lazy` in it becomes a list, written as it is read."""
    yield "{"
    for place, (name, value) in enumerate(data.items()):
        yield f"{', ' if place else ''}{json.dumps(name)}: "
        if isinstance(value, Iterator | Lazy):
            yield "["
            yield from ((", " if count else "") + json.dumps(item) for count, item in enumerate(value))
            yield "]"
        else:
            yield json.dumps(value)
    yield "}\n"
