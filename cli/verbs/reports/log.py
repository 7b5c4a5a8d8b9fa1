from cli.terminal.shell import Shell
from cli.verbs.filters import LOG_FILTERS, with_numbers
from cli.verbs.verb import AS_OF, JSON, PLAYERS, Values, Verb, view_for
from projections import Report
from projections.session_log import streamed_log


def log(shell: Shell, values: Values) -> Report:
    """List what has happened, entry by entry."""
    view = view_for(shell, values)
    return streamed_log(view, **with_numbers(values))


PARAMS = (*LOG_FILTERS, AS_OF, PLAYERS, JSON)
VERB = Verb("log", log.__doc__ or "", "Reports", "log --character Ada --last 10", PARAMS, log)
