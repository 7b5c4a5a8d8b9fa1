"""Work for someone who is not at this computer: it reads no file that they name, and tells them of none."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ledger.spans import Location, say, spans_of

FAULT = "The server could not read or store that. If it lasts, tell its owner, whose log has the reason."
# Tasks, and the threads that they wait for, inherit it.
_hidden: ContextVar[tuple[str, ...] | None] = ContextVar("hidden", default=None)


@contextmanager
def confined(*hidden: str) -> Iterator[None]:
    """`hidden` are the folders and servers that no error may name."""
    token = _hidden.set(hidden)
    try:
        yield
    finally:
        _hidden.reset(token)


def is_confined() -> bool:
    """Outside a `Tool`, code that opens a path which a user can name must refuse while this holds."""
    return _hidden.get() is not None


def concealed(cause: str) -> str:
    """An error's cause as it may be told. One that quotes a driver about a hidden place is only logged."""
    if not (hidden := _hidden.get()) or not any(place in cause for place in hidden):
        return cause
    import logging

    spans = enumerate(spans_of(cause))
    told = say(
        *(
            Location("the file" if at else "The file") if type(span) is Location else span
            for at, span in spans
        )
    )
    if any(place in told for place in hidden):
        logging.getLogger(__name__).error("%r", str(cause))
        return FAULT
    return told
