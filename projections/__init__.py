"""What people read, folded from entries. Each function takes a `View` and returns a `Report`."""

from importlib import import_module
from typing import TYPE_CHECKING

from projections.document import Report
from projections.sheets import sheet, status
from projections.view import View

if TYPE_CHECKING:
    from projections.log import session_log
    from projections.statements import statement

__all__ = ["Report", "View", "session_log", "sheet", "statement", "status"]
# Every command imports this package, and few need these.
_LATER = {"session_log": "projections.log", "statement": "projections.statements"}


def __getattr__(name: str) -> object:
    if name not in _LATER:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LATER[name]), name)
