"""What people read, folded from entries. Each function takes a `View` and returns a `Report`."""

from projections.document import Report
from projections.session_log import session_log
from projections.sheets import sheet, status
from projections.statements import statement
from projections.view import View

__all__ = ["Report", "View", "session_log", "sheet", "statement", "status"]
