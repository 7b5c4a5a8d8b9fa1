"""Comparing a sheet with the one on paper."""

from collections.abc import Iterable
from typing import Any

from ledger.errors import Refusal
from ledger.model.sheets import leaves as leaves
from ledger.model.sheets import mismatches, spelled
from projections.lens import sheet_json
from projections.view import View


def in_words(value: Any, before: Any = None, joint: str = ", ") -> str:
    """A sheet's value for people to read. Of a group of values, only those that differ from `before`."""
    if isinstance(value, list):
        return "; ".join(map(in_words, value)) or "none"
    if not isinstance(value, dict):
        return f"{value:,}" if type(value) is int else "none" if value in (None, "") else spelled(value)
    old, new = ({path: in_words(it) for path, it in leaves(group or {})} for group in (before, value))
    differing = [path for path in new | old if old.get(path, "none") != new.get(path, "none")]
    return joint.join(f"{path} {new.get(path, 'none')}" for path in differing) or "none"


def check(view: View, name: str, claims: Iterable[str]) -> None:
    who = view.find(name)
    if faults := mismatches(sheet_json(view, who), claims):
        lines = "".join(f"\n  {fault}" for fault in faults)
        raise Refusal(
            f"{view.name(who)} does not agree with the paper sheet:{lines}\n`why` traces each number."
        )
