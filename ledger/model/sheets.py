"""Values on a sheet's JSON by their dotted paths, and comparing them with those on paper."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ledger.advice import advise, suggest
from ledger.errors import Malformed, Refusal
from ledger.names import key, nearest
from ledger.spans import SheetPath, say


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
        f'{sheet["name"]}\'s sheet has no "{path}".{nearest(path, values)}',
        advise("See the keys", suggest("show", name=sheet["name"], json=True)),
    )


def spelled(value: Any) -> str:
    """A value as it is written in a check."""
    if isinstance(value, list):
        return ",".join(map(spelled, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def mismatches(sheet: Mapping[str, Any], claims: Iterable[str]) -> list[str]:
    """Every `PATH=VALUE` that does not hold."""
    faults = []
    for claim in claims:
        if "=" not in claim:
            raise Malformed(
                f'A check is a key of the sheet and its value, joined by =, not "{claim}".', field="values"
            )
        path, expected = _split(sheet, claim)
        path, actual = look_up(sheet, path)
        digits = expected.replace(",", "")
        if type(actual) is int and digits.removeprefix("-").isdecimal() and len(digits) < 20:
            if gap := actual - int(digits):
                faults.append(say(SheetPath(path), f": expected {int(digits)}, actual {actual}, gap {gap:+}"))
        elif key(expected) != key(spelled(actual)):
            faults.append(say(SheetPath(path), f": expected {expected}, actual {spelled(actual)}"))
    return faults


def _split(sheet: Mapping[str, Any], claim: str) -> tuple[str, str]:
    """A name in the path may hold `=` too, so a path that the sheet has is tried first."""
    path = next((it for it, _ in leaves(sheet) if claim.startswith(f"{it}=")), claim.partition("=")[0])
    return path, claim[len(path) + 1 :].strip()
