"""Values on a sheet's JSON by their dotted paths, and comparing them with those on paper."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ledger.advice import advise, suggest
from ledger.errors import Malformed, Refusal
from ledger.model.settings import spelled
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
    return _found(sheet["name"], _values(sheet), path)


def _found(name: str, values: Mapping[str, Any], path: str) -> tuple[str, Any]:
    if (found := path if path in values else same(path, values)) is None:
        raise Refusal(
            f'{name}\'s sheet has no "{path}".{nearest(path, values)}',
            advise("See the keys", suggest("show", name=name, json=True)),
        )
    return found, values[found]


def claims_of(sheet: Mapping[str, Any]) -> list[str]:
    """A `PATH=VALUE` that holds for each value on a sheet, and for the length of each list."""
    values = _values(sheet)
    paths = (f"{path}.#" if isinstance(value, list) else path for path, value in dict(leaves(sheet)).items())
    return [
        f"{path}={spelled(values[path])}"
        for path in paths
        if path != "name" and values[path] not in (None, "")
    ]


def _values(sheet: Mapping[str, Any]) -> dict[str, Any]:
    """Two traits with dots in their names can share a path, and then only the last has it."""
    values = dict(leaves(sheet))
    for path, value in list(values.items()):
        if isinstance(value, list):
            values[f"{path}.#"] = len(value)
            values |= {f"{path}.{index}": item for index, item in enumerate(value)}
    return values


def mismatches(sheet: Mapping[str, Any], claims: Iterable[str]) -> list[str]:
    """Every `PATH=VALUE` that does not hold."""
    faults, values = [], _values(sheet)
    known = set(map(key, values))
    for claim in claims:
        # A name in the path may hold `=` too, so a claim holds if any reading of it does.
        readings = [(claim[:place], claim[place + 1 :]) for place, sign in enumerate(claim) if sign == "="]
        if not readings:
            raise Malformed(
                f'A check is a key of the sheet and its value, joined by =, not "{claim}".', field="values"
            )
        readings = [reading for reading in readings if key(reading[0]) in known] or readings[:1]
        found = [
            _mismatch(*_found(sheet["name"], values, path), expected.strip()) for path, expected in readings
        ]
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
