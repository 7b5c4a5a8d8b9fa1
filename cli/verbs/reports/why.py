from cli.verbs.filters import LAST
from cli.verbs.verb import needed, parse_int, report
from projections import Report, View
from projections.history.why import why


@report(
    "why",
    "History",
    "why Ada karma.earned",
    needed("name", refers="any"),
    needed("path", refers="path"),
    LAST,
)
def explain(view: View, name: str, path: str, last: str | None = None) -> Report:
    """Trace a number on a sheet to the entries and rules that made it.

    PATH is a key of `show --json`, with dots between its parts. A part of one will do, such as `agility`.
    """
    return why(view, name, path, parse_int(last, "--last"))


VERB = explain
