"""A state, or a record in one, that stands in for another and makes each field when it is first read."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache
from inspect import isfunction
from typing import Any, cast

from msgspec import Struct

from ledger.model.state import S, State


def lazy_state(state_type: type[S], make: Callable[[str], object]) -> S:
    """`make` is given a field's name."""
    state = object.__new__(_with_lazy_fields(cast(type, state_type)))
    vars(state)["_make"] = make
    return cast(S, state)


def lazy_record(kind: type[Struct], make: Callable[[str], object]) -> Any:
    """It passes for a `kind`, except with msgspec's own functions, which refuse it."""
    return _stand_in_for(kind)(make)


class LazyRecord:
    """Not a `Struct`, since msgspec would read that one's fields without asking for them."""

    def __init__(self, make: Callable[[str], object]) -> None:
        self._make = make

    def _whole(self) -> Any:
        kind: Any = self.__class__
        return kind(**{name: getattr(self, name) for name in kind.__struct_fields__})

    def __reduce_ex__(self, protocol: object) -> Any:
        return self._whole().__reduce__()

    def __eq__(self, other: object) -> bool:
        return bool(self._whole() == (other._whole() if isinstance(other, LazyRecord) else other))

    def __hash__(self) -> int:
        return hash(self._whole())

    def __repr__(self) -> str:
        return repr(self._whole())


@cache
def _stand_in_for(kind: type[Struct]) -> type[LazyRecord]:
    own = (vars(base) for base in reversed(kind.__mro__[: kind.__mro__.index(Struct)]))
    members = {
        name: member
        for found in own
        for name, member in found.items()
        if not name.startswith("__") or isfunction(member)
    }
    lazy = {name: _LazyField(name) for name in kind.__struct_fields__}
    return type(kind.__name__, (LazyRecord,), {**members, **lazy, "__class__": kind})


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
