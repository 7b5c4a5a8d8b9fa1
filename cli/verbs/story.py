"""The reports of the campaign's memory. Each imports its projection when it is read."""

from cli.verbs.verb import needed, parse_int, report
from ledger.grammar import opt
from projections import Report, View


@report("threads", "Story", "threads --all", opt("Include closed threads.", name="closed", flag="--all"))
def threads(view: View, closed: bool = False) -> Report:
    """List the loose ends and the promises, with their notes."""
    from projections.story.threads import threads

    return threads(view, closed)


@report(
    "dossier",
    "Story",
    "dossier Ada",
    needed("name", refers="character"),
    opt("Tell of their last N sessions. Default: 10.", "N", name="last"),
)
def dossier(view: View, name: str, last: str | None = None) -> Report:
    """Tell a character's story: first and last seen, fights, notes and threads."""
    from projections.story.dossier import dossier

    return dossier(view, name, parse_int(last, "--last"))


@report("briefing", "Story", "briefing")
def briefing(view: View) -> Report:
    """Say where the story stands: the last session, the hurt, threads, foes and requests.

    It is for the Judge, and holds secrets. `session start` prints it at a terminal.
    """
    from projections.story.briefing import briefing

    return briefing(view)


@report("standings", "Story", "standings")
def standings(view: View) -> Report:
    """Compare what the heroes have earned, and say who is furthest behind."""
    from projections.story.standings import standings

    return standings(view)


@report("requests", "Requests", "requests")
def requests(view: View) -> Report:
    """List the players' requests that wait, and the latest answers."""
    from projections.story.requests import requests

    return requests(view)


STORY_REPORTS = (threads, dossier, briefing, standings, requests)
