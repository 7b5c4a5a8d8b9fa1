from cli.filters import LOG_FILTERS, with_numbers
from cli.shell import Shell
from cli.verb import AS_OF, JSON, PLAYERS, Values, Verb, view_for
from projections import Report, session_log
from projections.session_log import log_page, selected


def log(shell: Shell, values: Values) -> Report:
    """List what has happened, entry by entry."""
    view = view_for(shell, values)
    filters = with_numbers(values)
    # As text it is printed while it is read, so a log of any length fits in memory.
    return (
        session_log(view, **filters) if shell.json else Report({}, log_page(view, selected(view, **filters)))
    )


PARAMS = (*LOG_FILTERS, AS_OF, PLAYERS, JSON)
VERB = Verb("log", log.__doc__ or "", "Reports", "log --character Ada --last 10", PARAMS, log)
