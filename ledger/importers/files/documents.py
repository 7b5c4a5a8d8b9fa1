"""JSON and Python literals, within the limit on nesting. Nothing is ever evaluated."""

import ast
import json
import re
import warnings
from typing import Any

from ledger.errors import Refusal
from ledger.importers import limits
from ledger.importers.files.cells import quoted

_JSON = re.compile(r"""\s*(?:\{\s*(?:["}]|$)|\[\s*(?!\{\s*')[\[{\]])""")
# It may follow comments, or a name and `=`.
_PYTHON = re.compile(r"\s*(?:#.*\n\s*)*+(?:\w+ *= *)?(?=(?:\[\s*)?\{\s*['\"])")
_NOT_SPACE = re.compile(r"\S")


def json_documents(text: str, unique_keys: bool = False) -> list[Any]:
    """One document, or one a line. None at all if the text does not begin as JSON does."""
    if not _JSON.match(text):
        return []
    if sum(map(text.count, ",[{")) > limits.MOST_JSON_VALUES:
        raise Refusal(
            f"Its JSON has more than the limit of {limits.MOST_JSON_VALUES:,} values.", "Split it up."
        )
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=without_repeats if unique_keys else None)
    documents: list[Any] = []
    at = 0
    while start := _NOT_SPACE.search(text, at):
        try:
            document, at = decoder.raw_decode(text, start.start())
        except RecursionError:
            raise limits.too_deep() from None
        except json.JSONDecodeError as error:
            raise Refusal(
                f"Its JSON breaks off at line {error.lineno} ({error.msg}).", "Export it again."
            ) from None
        except ValueError:
            raise Refusal("Its JSON holds a number with thousands of digits.", "Export it again.") from None
        documents.append(document)
        limits.check_extent(len(documents))
    _check_depth(documents)
    return documents


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuses a key that has two values, of which a parser would drop one without a word."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) is not value and found[key] != value:
            raise Refusal(f"The key {quoted(key)} is given twice, with different values.", "Take one out.")
    return found


def literal(cell: str) -> Any:
    """The list or dict that a cell spells as Python would. Tuples and sets become lists."""
    if len(cell) > limits.LONGEST_LITERAL:
        raise Refusal(f"a list is longer than the limit of {limits.LONGEST_LITERAL:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(cell)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError, OverflowError):
        raise Refusal(f"{quoted(cell)} is not a plain list or dict") from None
    _check_depth([value := _as_json(value)])
    return value


def python_documents(text: str) -> list[Any]:
    """The dicts, or lists of them, that a text spells as Python prints them."""
    if not (start := _PYTHON.match(text)):
        return []
    pieces = re.split(r"(?<=\})\s*\n(?=\{)", text[start.end() :], maxsplit=limits.MOST_NAMES)
    return [literal(piece.strip()) for piece in pieces]


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _as_json(inner) for name, inner in value.items()}
    items = sorted(value, key=str) if isinstance(value, set) else value
    return list(map(_as_json, items)) if isinstance(items, list | tuple) else value


def dig(value: Any, path: str) -> Any:
    """What lies at `a.b.c`, or None."""
    for step in path.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return value


def members(value: Any) -> list[Any]:
    """The items of a list, which Foundry may have saved as an object with numbers for keys."""
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []


def _check_depth(level: list[Any]) -> None:
    for _ in range(limits.DEEPEST):
        level = [inner for value in level for inner in members(value) if isinstance(inner, dict | list)]
        if not level:
            return
    raise limits.too_deep()
