"""Values from a sheet's JSON, for people to read."""

from collections.abc import Iterator
from typing import Any

from ledger.model.settings import spelled


def in_words(value: Any, before: Any = None, separator: str = ", ") -> str:
    """Of a group of values, only those that differ from `before` are given."""
    if type(value) is int:
        return f"{value:,}"
    if isinstance(value, list):
        return "; ".join(map(in_words, value)) or "none"
    if not isinstance(value, dict):
        return "none" if value in (None, "") else spelled(value)
    return separator.join(_differences(value, _as_group(before), "")) or "none"


def _differences(new: dict[str, Any], old: dict[str, Any], prefix: str) -> Iterator[str]:
    for name in new | old:
        if (now := new.get(name)) == (then := old.get(name)):
            continue
        if isinstance(now, dict) or isinstance(then, dict):
            yield from _differences(_as_group(now), _as_group(then), f"{prefix}{name}.")
        elif (words := in_words(now)) != "none" or in_words(then) != "none":
            yield f"{prefix}{name} {words}"


def _as_group(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
