"""Values from a sheet's JSON, for people to read."""

from collections.abc import Iterator
from typing import Any

from ledger.model.sheets import spelled


def in_words(value: Any, before: Any = None, separator: str = ", ") -> str:
    """Of a group of values, only those that differ from `before` are given."""
    if type(value) is int:
        return f"{value:,}"
    if isinstance(value, list):
        return "; ".join(map(in_words, value)) or "none"
    if not isinstance(value, dict):
        return "none" if value in (None, "") else spelled(value)
    return separator.join(_differences(value, before or {}, "")) or "none"


def _differences(new: Any, old: Any, path: str) -> Iterator[str]:
    if isinstance(new, dict) or isinstance(old, dict):
        new, old = (it if isinstance(it, dict) else {} for it in (new, old))
        for name in new | old:
            if new.get(name) != old.get(name):
                yield from _differences(new.get(name), old.get(name), f"{path}.{name}" if path else name)
    elif (now := in_words(new)) != in_words(old):
        yield f"{path} {now}"
