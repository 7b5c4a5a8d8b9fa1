"""A recipe, or one house rule, as sentences with boxes where the figures go."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cli.web.judge.house_rules.settings_form import row_name
from ledger.errors import Refusal
from ledger.grammar import ungrouped
from ledger.model.formulas import tag_key
from ledger.names import capitalized
from projections.house_rules.recipes import BLANK, GROUPS, Figure, Part, Recipe, cookbook
from projections.house_rules.sentences import HouseRules

LONGEST_WORD = 40


class Box(NamedTuple):
    """`options` are the words for each value, if it is picked from a list."""

    name: str
    figure: Figure
    value: str
    options: Mapping[str, str]


def offered(system: str, table: HouseRules) -> dict[str, dict[str, Recipe]]:
    """By group. One that asks for a counter is left out until there is one."""
    groups: dict[str, dict[str, Recipe]] = {group: {} for group in GROUPS}
    for name, recipe in cookbook(system).recipes.items():
        asked = [
            it
            for part in recipe.parts
            for blank, it in part.pattern.figures.items()
            if blank not in part.fixed
        ]
        if all(_options(table, figure) for figure in asked if figure.rows):
            groups[recipe.group][name] = recipe
    return {group: recipes for group, recipes in groups.items() if recipes}


def chosen(system: str, table: HouseRules, recipe: str, change: str) -> Recipe:
    """The recipe of that name, or else one for the house rule to change. It opens on the present values."""
    in_force = {rule.name: rule.part for rule in table.listed() if rule.part}
    if change in in_force:
        return Recipe("Change a rule", [in_force[change]])
    if not (found := cookbook(system).recipes.get(recipe)):
        raise Refusal("That rule is no longer here. These are the table's rules now.")
    return found._replace(parts=[_as_it_stands(part, table) for part in found.parts])


def filled(recipe: Recipe, table: HouseRules, typed: Mapping[str, str]) -> list[Part]:
    """Its parts with what was typed, which is checked."""
    parts = []
    for place, part in enumerate(recipe.parts):
        given = {blank: _checked(box) for blank, box in _boxes(place, part, table, typed).items()}
        values, figures = {**part.values, **given}, part.pattern.figures
        for blank in given:
            limit = figures[blank].within
            if limit and values[limit] != figures[limit].off and int(values[blank]) > int(values[limit]):
                raise Refusal(
                    f"“{figures[blank].label}” needs a number up to {int(values[limit]):,}, where it stops."
                )
        parts.append(part._replace(values=values))
    return parts


def sentences(recipe: Recipe, table: HouseRules, typed: Mapping[str, str]) -> Iterator[list[str | Box]]:
    for place, part in enumerate(recipe.parts):
        boxes, figures = _boxes(place, part, table, typed), part.pattern.figures
        for sentence in part.pattern.said(part.fixed):
            first, *rest = (
                boxes.get(piece) or figures[piece].in_words(part.values[piece]) if index % 2 else piece
                for index, piece in enumerate(BLANK.split(sentence))
                if piece
            )
            yield [capitalized(first) if isinstance(first, str) else first, *rest]


def _as_it_stands(part: Part, table: HouseRules) -> Part:
    keys = dict(part.pattern.keys(part.values)).keys()
    for rule in table.listed():
        if rule.part and rule.part.pattern is part.pattern and not keys.isdisjoint(rule.keys):
            # A fixed figure that is only off does not undo what the table has set.
            kept = {name: it for name, it in part.fixed.items() if it != part.pattern.figures[name].off}
            return part._replace(values={**rule.part.values, **kept})
    return part


def _boxes(place: int, part: Part, table: HouseRules, typed: Mapping[str, str]) -> dict[str, Box]:
    boxes = {}
    for blank, figure in part.pattern.figures.items():
        name, value, options = f"{place}.{blank}", part.values[blank], _options(table, figure)
        if "," in value:
            options = {value: figure.in_words(value), **options}
        if options and value not in options:
            value = next(iter(options))
        if blank not in part.fixed and list(options) != [""]:
            boxes[blank] = Box(name, figure, typed.get(name, value), options)
    return boxes


def _options(table: HouseRules, figure: Figure) -> dict[str, str]:
    rows = table.settings.rows(table.rules, figure.rows) if figure.rows else {}
    return {**figure.choices, **{name: name for name in rows}}


def _checked(box: Box) -> str:
    label, text = f"“{box.figure.label}”", box.value.strip()
    if box.figure.is_number:
        least, most = box.figure.least, box.figure.most
        if not re.fullmatch(r"[0-9]{1,12}", digits := ungrouped(text)) or not least <= int(digits) <= most:
            raise Refusal(f"{label} needs a whole number, from {least} to {most:,}.")
        return str(int(digits))
    if not box.figure.word:
        if text not in box.options:
            raise Refusal(f"{label} needs one of the choices in its list.")
        return text
    if not 0 < len(text) <= LONGEST_WORD:
        raise Refusal(f"{label} needs a word or two, in up to {LONGEST_WORD} letters.")
    if not box.figure.quoted:
        return row_name(text, label)
    # A formula could not hold these, or a sheet would take them for several tags.
    if not (tag := tag_key(text)).isprintable() or re.search(r'["\\(),]', tag):
        raise Refusal(
            f"{label} needs a word or two, with no commas, brackets, backslashes or quotation marks."
        )
    return tag
