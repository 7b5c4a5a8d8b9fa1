from cli.verbs.verb import needed, optional, report
from projections import Report, View
from projections.history.diff import diff

POINTS = (needed("start", "POINT", refers="point"), optional("end", "POINT", refers="point"))


@report("diff", "History", "diff session:1 session:2", *POINTS)
def compare(view: View, start: str, end: str | None = None) -> Report:
    """Show what changed on the sheets between two points, or since one.

    A POINT is an entry number, session:N, a date or a mark. A session or a date means its end.
    """
    return diff(view, start, end)


VERB = compare
