"""A formula as a core, with the patterns that lie on top of it, so that recipes combine in any order."""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple, Self

from projections.house_rules.recipes import BEFORE, Pattern, Values


class Layer(NamedTuple):
    """`template` is the pattern's value for this setting."""

    pattern: Pattern
    template: str
    values: Values


class Stack(NamedTuple):
    """Its `layers` come innermost first."""

    core: str
    layers: tuple[Layer, ...] = ()

    def __str__(self) -> str:
        text = self.core
        for layer in self.layers:
            text = layer.pattern.written(
                layer.template, {**layer.values, BEFORE: text if text.isalnum() else f"({text})"}
            )
        return text

    def without(self, old: Layer) -> Self:
        return self._replace(layers=tuple(layer for layer in self.layers if not _is_same(layer, old)))

    def under(self, new: Layer) -> Self:
        """It takes the place of a layer about the same thing, or else goes on top."""
        if self.without(new) == self:
            return self._replace(layers=(*self.layers, new))
        return self._replace(layers=tuple(new if _is_same(layer, new) else layer for layer in self.layers))


def stack_of(key: str, text: str, patterns: Iterable[Pattern]) -> Stack:
    """Any setting's value. One that is no formula has no layers."""
    for pattern in patterns:
        by = pattern.keyed_by
        for about in [{by: choice} for choice in pattern.figures[by].choices] if by else [{}]:
            template = dict(pattern.keys(about)).get(key) if pattern.is_layer else None
            if (
                template
                and (values := pattern.read(template, text))
                and (inner := _inside(values.pop(BEFORE)))
            ):
                below = stack_of(key, inner, patterns)
                return Stack(below.core, (*below.layers, Layer(pattern, template, values | about)))
    return Stack(text)


def _inside(term: str) -> str:
    """A word, or what one pair of brackets holds. It is empty for such as `(a) + (b)`."""
    if not term.startswith("("):
        return term
    depths = accumulate({"(": 1, ")": -1}.get(sign, 0) for sign in term[:-1])
    return term[1:-1] if all(depths) else ""


def _is_same(one: Layer, other: Layer) -> bool:
    words = [name for name, figure in one.pattern.figures.items() if figure.word]
    return one.pattern is other.pattern and all(one.values[name] == other.values[name] for name in words)
