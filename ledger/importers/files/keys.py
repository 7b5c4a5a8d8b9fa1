"""The keys of a JSON document that a reader neither used nor knows to be harmless."""

from collections.abc import Iterable, Iterator
from typing import Any

from ledger.importers.files.cells import plain
from ledger.importers.files.documents import dig, members
from ledger.importers.report import Finding


def left_over(document: Any, known: Iterable[str]) -> Iterator[Finding]:
    """Each filled key outside the `known` paths. In a path `*` is any key, and a list adds no step."""
    return _left_over(document, [path.split(".") for path in known], "")


def _left_over(value: Any, known: list[list[str]], where: str) -> Iterator[Finding]:
    if [] in known:
        return
    # Foundry may save a list as an object with numbers for keys.
    numbered = isinstance(value, dict) and all(str(name).isdigit() for name in value)
    if known and (numbered or isinstance(value, list)):
        for item in members(value):
            yield from _left_over(item, known, where)
    elif known and isinstance(value, dict):
        for name, inner in value.items():
            below = [path[1:] for path in known if path[0] in (name, "*")]
            yield from _left_over(inner, below, f"{where}.{plain(name)}".removeprefix("."))
    elif text := described(value):
        yield Finding(where, text)


def outline(value: Any, where: str = "", indent: str = "") -> Iterator[Finding]:
    """A document in indented lines, each under its path. A list adds no step."""
    for name, inner in value.items() if isinstance(value, dict) else ((None, it) for it in value):
        path, label = (where, "-") if name is None else (f"{where}.{plain(name)}", f"{plain(name)}:")
        nested = isinstance(inner, dict | list)
        yield Finding(path.removeprefix("."), f"{indent}{label} {'' if nested else plain(inner)}".rstrip())
        if nested:
            yield from outline(inner, path, indent + "  ")


def described(value: Any) -> str:
    """A value in words, without its blanks and zeros. A thing that has a name goes by it."""
    if isinstance(value, dict):
        parts = ((plain(name), described(inner)) for name, inner in value.items())
        return ", ".join(text if name == "value" else f"{name} {text}" for name, text in parts if text)
    if isinstance(value, list):
        return "; ".join(filter(None, map(_named, value)))
    return plain(value) if value else ""


def _named(item: Any) -> str:
    names = (plain(dig(item, key)) for key in ("name", "label", "description", "markdown", "text"))
    name = next(filter(None, names), "")
    inside = described(members(dig(item, "children")))
    return f"{name} ({inside})" if name and inside else name or described(item)
