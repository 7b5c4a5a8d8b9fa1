from cli.filters import FROM, SESSION
from cli.verb import report, whole
from ledger.grammar import opt
from projections import Report, View
from projections.session_log import replay, replay_span

TO = opt("End at this point.", "POINT", name="end", flag="--to", refers="point")


@report("replay", "History", "replay --session 2", FROM, TO, SESSION)
def retell(
    view: View, start: str | None = None, end: str | None = None, session: str | None = None
) -> Report:
    """Retell the campaign from its entries, with the numbers that each changed."""
    return replay(view, *replay_span(view, start, end, whole(session, "--session", 0)))


VERB = retell
