"""A state that stands in for another, and makes each field when it is first read."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache
from typing import Any, cast

from ledger.model.state import S, State


def lazy_state(state_type: type[S], make: Callable[[str], object]) -> S:
    """`make` is given a field's name."""
    state = object.__new__(_with_lazy_fields(cast(type, state_type)))
    vars(state)["_make"] = make
    return cast(S, state)


class _LazyField:
    """Once it is made it is an ordinary attribute. `cached_property` would lock it for every thread meanwhile."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, state: Any, _: type) -> object:
        value = state.__dict__[self.name] = state._make(self.name)
        return value


@cache
def _with_lazy_fields(state_type: type[State]) -> type[State]:
    return type(
        state_type.__name__,
        (state_type,),
        {field.name: _LazyField(field.name) for field in fields(state_type)},
    )
