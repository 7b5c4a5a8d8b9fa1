from cli.filters import LOG_FILTERS, with_numbers
from cli.verb import report
from projections import Report, View, session_log


@report("log", "Reports", "log --character Ada --last 10", *LOG_FILTERS)
def log(view: View, **filters: str) -> Report:
    """List what has happened, entry by entry."""
    return session_log(view, **with_numbers(filters))


VERB = log
