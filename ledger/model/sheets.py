"""Values on a sheet's JSON by their dotted paths, and comparing them with those on paper."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ledger.advice import advise, suggest
from ledger.errors import Malformed, Refusal
from ledger.names import key, nearest, same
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
    values = _values(sheet)
    if (found := path if path in values else same(path, values)) is None:
        raise Refusal(
            f'{sheet["name"]}\'s sheet has no "{path}".{nearest(path, values)}',
            advise("See the keys", suggest("show", name=sheet["name"], json=True)),
        )
    return found, values[found]


def _values(sheet: Mapping[str, Any]) -> dict[str, Any]:
    values = dict(leaves(sheet))
    for path, value in list(values.items()):
        if isinstance(value, list):
            values[f"{path}.#"] = len(value)
            values |= {f"{path}.{index}": item for index, item in enumerate(value)}
    return values


def spelled(value: Any) -> str:
    """A value as it is written in a check."""
    if isinstance(value, list):
        return ",".join(map(spelled, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def mismatches(sheet: Mapping[str, Any], claims: Iterable[str]) -> list[str]:
    """Every `PATH=VALUE` that does not hold."""
    faults, known = [], set(map(key, _values(sheet)))
    for claim in claims:
        # A name in the path may hold `=` too, so a claim holds if any reading of it does.
        readings = [(claim[:place], claim[place + 1 :]) for place, sign in enumerate(claim) if sign == "="]
        if not readings:
            raise Malformed(
                f'A check is a key of the sheet and its value, joined by =, not "{claim}".', field="values"
            )
        readings = [reading for reading in readings if key(reading[0]) in known] or readings[:1]
        found = [_mismatch(*look_up(sheet, path), expected.strip()) for path, expected in readings]
        if all(found):
            faults.append(found[-1])
    return faults


def _mismatch(path: str, actual: Any, expected: str) -> str:
    digits = expected.replace(",", "")
    if type(actual) is int and digits.removeprefix("-").isdecimal() and len(digits) < 20:
        gap = actual - int(digits)
        return say(SheetPath(path), f": expected {int(digits)}, actual {actual}, gap {gap:+}") if gap else ""
    differs = key(expected) != key(spelled(actual))
    return say(SheetPath(path), f": expected {expected}, actual {spelled(actual)}") if differs else ""
