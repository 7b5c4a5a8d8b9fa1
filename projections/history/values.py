"""Values from a sheet's JSON, for people to read."""

from typing import Any

from ledger.model.sheets import leaves, spelled


def in_words(value: Any, before: Any = None, separator: str = ", ") -> str:
    """Of a group of values, only those that differ from `before` are given."""
    if isinstance(value, list):
        return "; ".join(map(in_words, value)) or "none"
    if type(value) is int:
        return f"{value:,}"
    if not isinstance(value, dict):
        return "none" if value in (None, "") else spelled(value)
    old, new = ({path: in_words(it) for path, it in leaves(group or {})} for group in (before, value))
    differing = [path for path in new | old if old.get(path, "none") != new.get(path, "none")]
    return separator.join(f"{path} {new.get(path, 'none')}" for path in differing) or "none"
