"""What people read, folded from entries. Each function takes a `View` and returns a `Report`."""

from typing import TYPE_CHECKING

from ledger.later import exported_later
from projections.document import Report
from projections.sheets import sheet, status
from projections.view import View

if TYPE_CHECKING:
    from projections.log import session_log
    from projections.statements import statement

__all__ = ["Report", "View", "session_log", "sheet", "statement", "status"]
# Every command imports this package, and few need these.
__getattr__ = exported_later(__name__, "projections.log:session_log", "projections.statements:statement")
