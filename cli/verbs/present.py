"""What the fields of an editing verb hold now, so that its form opens on them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple


class Held(NamedTuple):
    """A value, as a text for each of its field's parts. `removal` has the fields that take it away, if any do."""

    parts: Sequence[str]
    removal: Mapping[str, object] = {}


class Among(NamedTuple):
    """A field that is filled by ticking these values, which have labels. Without any, the form leaves it out."""

    choices: Sequence[tuple[str, str]] = ()


# By field. One that holds many items has a list of them.
Holdings = Mapping[str, Held | list[Held] | Among]


class Present(NamedTuple):
    """`about` are the fields that say what is edited. `of` takes a view and their values."""

    about: tuple[str, ...]
    of: Callable[..., Holdings]


def held(*parts: Any, **removal: object) -> Held:
    """A switch that is off, like None, is an empty text."""
    return Held(["" if part is None or part is False else str(part) for part in parts], removal)


def dropped_by_name(items: Iterable[Sequence[Any]], field: str, prefix: str = "") -> list[Held]:
    """Items whose first part is their name, by which `field` takes each away."""
    return [held(*parts, **{field: (f"{prefix}{parts[0]}",)}) for parts in items]
