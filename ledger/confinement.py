"""Work for someone who is not at this computer: it reads no file that they name, and tells them of none."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Tasks, and the threads that they wait for, inherit it.
_hidden: ContextVar[tuple[str, ...] | None] = ContextVar("hidden", default=None)


@contextmanager
def confined(*hidden: str) -> Iterator[None]:
    """`hidden` are the folders and servers that no error may name."""
    token = _hidden.set((*(_hidden.get() or ()), *hidden))
    try:
        yield
    finally:
        _hidden.reset(token)


def is_confined() -> bool:
    return _hidden.get() is not None


def names_hidden_place(text: str) -> bool:
    return any(place in text for place in _hidden.get() or ())
