"""Comparing a sheet with the one on paper."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ledger.errors import Malformed, Refusal
from ledger.names import key, nearest
from projections.lens import sheet_json
from projections.view import View


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Every value on a sheet under its dotted path. A list is one value."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from leaves(inner, f"{path}.{name}" if path else name)
    else:
        yield path, value


def look_up(sheet: Mapping[str, Any], path: str) -> tuple[str, Any]:
    """A path as the sheet spells it, and its value. In a list, `#` counts and a number picks."""
    values = dict(leaves(sheet))
    for found, value in list(values.items()):
        if isinstance(value, list):
            values |= {f"{found}.#": len(value), **{f"{found}.{index}": it for index, it in enumerate(value)}}
    for found in (path, *values):
        if found in values and key(found) == key(path):
            return found, values[found]
    raise Refusal(
        f'{sheet["name"]}\'s sheet has no "{path}".{nearest(path, values)}\n`show NAME --json` lists the keys.'
    )


def spelled(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(spelled, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def in_words(value: Any, before: Any = None, joint: str = ", ") -> str:
    """A sheet's value for people to read. Of a group of values, only those that differ from `before`."""
    if isinstance(value, list):
        return "; ".join(map(in_words, value)) or "none"
    if not isinstance(value, dict):
        return f"{value:,}" if type(value) is int else "none" if value in (None, "") else spelled(value)
    old, new = ({path: in_words(it) for path, it in leaves(group or {})} for group in (before, value))
    differing = [path for path in new | old if old.get(path, "none") != new.get(path, "none")]
    return joint.join(f"{path} {new.get(path, 'none')}" for path in differing) or "none"


def mismatches(view: View, who: str, claims: Iterable[str]) -> list[str]:
    """Every `PATH=VALUE` that does not hold."""
    sheet = sheet_json(view, who)
    faults = []
    for claim in claims:
        if "=" not in claim:
            raise Malformed(f'A check is written PATH=VALUE, with a key of `show --json`, not "{claim}".')
        path, expected = _split(sheet, claim)
        path, actual = look_up(sheet, path)
        digits = expected.replace(",", "")
        if type(actual) is int and digits.removeprefix("-").isdecimal() and len(digits) < 20:
            if gap := actual - int(digits):
                faults.append(f"{path}: expected {int(digits)}, actual {actual}, gap {gap:+}")
        elif key(expected) != key(spelled(actual)):
            faults.append(f"{path}: expected {expected}, actual {spelled(actual)}")
    return faults


def _split(sheet: Mapping[str, Any], claim: str) -> tuple[str, str]:
    """A name in the path may hold `=` too, so a path that the sheet has is tried first."""
    path = next((it for it, _ in leaves(sheet) if claim.startswith(f"{it}=")), claim.partition("=")[0])
    return path, claim[len(path) + 1 :].strip()


def check(view: View, name: str, claims: Iterable[str]) -> None:
    who = view.find(name)
    if faults := mismatches(view, who, claims):
        lines = "".join(f"\n  {fault}" for fault in faults)
        raise Refusal(
            f"{view.name(who)} does not agree with the paper sheet:{lines}\n`why` traces each number."
        )
