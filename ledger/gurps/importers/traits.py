"""A sheet's nested rows, once they are `filled`, in one shape for versions 2 to 5."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ledger.errors import Refusal
from ledger.grammar import LONGEST_NAME, MOST
from ledger.importers.files.cells import plain, quoted
from ledger.importers.files.documents import dig, members
from ledger.importers.report import Finding
from ledger.names import key

# Version 2 has these as switches, and later versions as tags.
_SWITCHES = ("mental", "physical", "exotic", "supernatural")
_NUMBER = re.compile(r"[-+]?\d{1,9}(\.\d*)?")


class Modifier(NamedTuple):
    name: str
    notes: str
    # 0 for one that is priced in points or as a multiplier.
    percent: int
    levels: int
    # The container that it was set on, if not on the trait itself.
    holder: str


class Trait(NamedTuple):
    name: str
    notes: str
    points: int
    levels: int | None
    tags: frozenset[str]
    modifiers: tuple[Modifier, ...]
    # Outermost first.
    containers: tuple[str, ...]
    weapons: tuple[str, ...]
    # A self-control number, a fraction of a level, and what its weapons do.
    figures: tuple[str, ...]

    @property
    def details(self) -> str:
        """What tells it from another of its name."""
        modifiers = (f"{it.name} ({it.notes})" if it.notes else it.name for it in self.modifiers)
        return "; ".join(filter(None, (self.notes, *modifiers, *self.figures)))


def fits(text: str) -> bool:
    """Whether a sheet can hold it as a name."""
    return len(text) <= LONGEST_NAME


def number(value: object, what: str) -> int | None:
    """GCS writes numbers as numbers or as text, and some have fractions, which are dropped."""
    if value in (None, ""):
        return None
    if not _NUMBER.fullmatch(text := str(value).strip()) or abs(float(text)) > MOST:
        raise Refusal(f"{what} is {quoted(text)}, not a number up to {MOST:,}")
    return int(float(text))


def leaves(rows: object) -> Iterator[dict[str, Any]]:
    """The rows, out of their containers."""
    for row in members(rows):
        yield from leaves(row["children"]) if "children" in row else (row,)


def notes_of(row: dict[str, Any]) -> str:
    return plain(row.get("local_notes") or row.get("notes"))


def container_notes(rows: object) -> Iterator[Finding]:
    for row in members(rows):
        if "children" in row:
            if notes := notes_of(row):
                yield Finding(f"notes on {plain(row.get('name'))}", notes)
            yield from container_notes(row["children"])


def _modifiers(row: dict[str, Any], holder: str) -> Iterator[Modifier]:
    for it in leaves(row.get("modifiers")):
        if "cost_adj" in it:
            written = re.fullmatch(r"([-+]?[\d.]+)%", plain(it["cost_adj"]))
            cost = written and written[1]
        else:
            cost = it.get("cost") if it.get("cost_type", "percentage") == "percentage" else None
        if name := plain(it.get("name")):
            levels = number(it.get("levels"), f"the level of {quoted(name)}") or 0
            yield Modifier(
                name, notes_of(it), number(cost, f"the cost of {quoted(name)}") or 0, levels, holder
            )


def _figures(row: dict[str, Any]) -> Iterator[str]:
    if row.get("cr"):
        yield f"self-control {plain(row['cr'])}"
    if re.search(r"\.\d*[1-9]", levels := plain(row.get("levels"))):
        yield f"level {levels}"
    for weapon in members(row.get("weapons")):
        yield plain(f"{plain(dig(weapon, 'usage'))} {plain(dig(weapon, 'calc.damage'))}")


def traits(rows: object, outer: Trait | None = None) -> Iterator[Trait]:
    """A container's modifiers and tags apply to all that is in it."""
    for row in members(rows):
        name, holds = plain(row.get("name")), "children" in row
        tags = {key(plain(tag)) for tag in members(row.get("tags") or row.get("categories"))}
        tags |= {switch for switch in _SWITCHES if row.get(switch)}
        trait = Trait(
            name=name,
            notes=notes_of(row),
            points=number(dig(row, "calc.points"), f"the cost of {quoted(name)}") or 0,
            levels=number(row.get("levels"), f"the level of {quoted(name)}") or None,
            tags=frozenset(tags).union(outer.tags if outer else ()),
            modifiers=(*_modifiers(row, name if holds else ""), *(outer.modifiers if outer else ())),
            containers=(*outer.containers, outer.name) if outer else (),
            weapons=tuple(plain(dig(weapon, "damage.type")) for weapon in members(row.get("weapons"))),
            figures=tuple(_figures(row)),
        )
        if holds:
            yield from traits(row["children"], trait)
        elif name:
            yield trait
