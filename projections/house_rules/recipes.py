"""Recipes, which are data: `recipes.toml` here, and one beside a game's lens if it has its own.

A pattern (`[rules]` in the file) is a sentence and the settings that it stands for, with the same `{figures}` in both.
It is filled in to write them, and matched against them to read them back, so a recipe stores nothing of its own.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from types import MappingProxyType
from typing import Any, NamedTuple

from ledger.grammar import MOST
from ledger.names import capitalized, listed

# The value of each figure, as it is spelled in a setting.
Values = Mapping[str, str]

BLANK = re.compile(r"\{(\w+)\}")
# In a formula, whatever the setting held already. A pattern that has it lies on top of the others.
BEFORE = "before"
GROUPS = ("Advancement", "Karma", "Rolls", "Of your own")


class Figure(NamedTuple):
    """A whole number, a `word` of the table's own, or one of its `choices` and of the `rows` of a family.

    A sentence is not said while one of its figures is `off`. In a key, several choices may be joined by commas.
    A word is `quoted` in a formula. A number stays `within` another figure, unless that one is off.
    """

    label: str
    word: bool = False
    choices: Mapping[str, str] = {}
    rows: str = ""
    off: str | None = None
    quoted: bool = False
    least: int = 0
    most: int = MOST
    within: str = ""

    @property
    def is_number(self) -> bool:
        return not (self.word or self.choices or self.rows)

    @property
    def shape(self) -> str:
        """Its values, as a regular expression."""
        if self.quoted:
            return "'[^']*'|\"[^\"]*\""
        if self.word or self.rows:
            return "[^']*"
        return "|".join(self.choices) or r"\d+"

    def in_words(self, value: str) -> str:
        if self.is_number:
            return f"{int(value):,}"
        if self.word:
            return value
        return listed(self.choices.get(part, part) for part in value.split(","))


class Pattern(NamedTuple):
    name: str
    says: Sequence[str]
    sets: Mapping[str, str]
    figures: Mapping[str, Figure]
    usually: Values

    @property
    def is_layer(self) -> bool:
        return any(BEFORE in BLANK.findall(value) for value in self.sets.values())

    @property
    def keyed_by(self) -> str:
        """The figure that its keys hold, if they hold one."""
        return next((name for key in self.sets for name in BLANK.findall(key)), "")

    def subject(self, values: Values) -> dict[str, str]:
        """The figures that say what a rule is about, and so tell it from another of the same pattern."""
        return {name: values[name] for name, it in self.figures.items() if it.word or name == self.keyed_by}

    def keys(self, values: Values) -> Iterator[tuple[str, str]]:
        """Each setting's key, and its value with the blanks still in it."""
        by = self.keyed_by
        for each in values[by].split(",") if by else [""]:
            yield from ((key.format_map({by: each}), value) for key, value in self.sets.items())

    def said(self, values: Values) -> list[str]:
        """Those of its sentences that no figure among `values` turns off, with their blanks."""
        off = {name for name, value in values.items() if value == self.figures[name].off}
        return [sentence for sentence in self.says if off.isdisjoint(BLANK.findall(sentence))]

    def sentence(self, values: Values) -> str:
        words = {name: figure.in_words(values[name]) for name, figure in self.figures.items()}
        return " ".join(capitalized(sentence.format_map(words)) for sentence in self.said(values))

    def written(self, template: str, values: Values) -> str:
        """One of its settings, with the figures in it."""
        quoted = {
            name: f'"{it}"' if "'" in it else f"'{it}'"
            for name, it in values.items()
            if name in self.figures and self.figures[name].quoted
        }
        return template.format_map({**values, **quoted})

    def read(self, template: str, text: str) -> dict[str, str] | None:
        """The figures that make `text` of one of its settings, if any do."""
        shapes = {name: figure.shape for name, figure in self.figures.items()} | {BEFORE: r"\w+|\(.*\)"}
        pieces = (
            f"(?P<{piece}>{shapes[piece]})" if place % 2 else re.escape(piece).replace(r"\ ", " ?")
            for place, piece in enumerate(BLANK.split(template))
        )
        found = re.fullmatch("".join(pieces), text)
        if not found:
            return None
        quoted = {name for name, figure in self.figures.items() if figure.quoted}
        return {name: it[1:-1] if name in quoted else it for name, it in found.groupdict().items()}


class Part(NamedTuple):
    """A pattern in a form. It opens on `values`, and asks for all but those that are `fixed`."""

    pattern: Pattern
    values: Values
    fixed: Values = MappingProxyType({})


class Recipe(NamedTuple):
    title: str
    parts: Sequence[Part]
    group: str = ""
    about: str = ""
    hint: str = ""


class Cookbook(NamedTuple):
    patterns: Mapping[str, Pattern]
    recipes: Mapping[str, Recipe]


@cache
def cookbook(system: str) -> Cookbook:
    """A game's own figures take the place of the common ones, and its rules and recipes come first."""
    paths = (files("projections").joinpath(folder, "recipes.toml") for folder in (system, "house_rules"))
    tables = [tomllib.loads(path.read_text("utf-8")) for path in paths if path.is_file()]
    figures = {name: Figure(**it) for table in reversed(tables) for name, it in table["figures"].items()}
    patterns = {name: _pattern(name, it, figures) for table in tables for name, it in table["rules"].items()}
    recipes = {
        name: Recipe(**it | {"parts": [_part(patterns[part["rule"]], part) for part in it["parts"]]})
        for table in tables
        for name, it in table["recipes"].items()
    }
    return Cookbook(patterns, recipes)


def _pattern(name: str, row: Mapping[str, Any], figures: Mapping[str, Figure]) -> Pattern:
    says = [row["says"]] if isinstance(row["says"], str) else row["says"]
    own = {blank: figures[blank] for sentence in says for blank in BLANK.findall(sentence)}
    first = {blank: next(iter(figure.choices), "") for blank, figure in own.items()}
    return Pattern(name, says, row["sets"], own, first | _spelled(row.get("usually", {})))


def _part(pattern: Pattern, row: Mapping[str, Any]) -> Part:
    fixed = _spelled(row.get("fixed", {}))
    return Part(pattern, {**pattern.usually, **_spelled(row.get("usually", {})), **fixed}, fixed)


def _spelled(values: Mapping[str, object]) -> dict[str, str]:
    return {name: str(value) for name, value in values.items()}
