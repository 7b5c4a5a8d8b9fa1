"""The reports of the campaign's memory. Each imports its projection when it is read."""

from cli.verbs.verb import report
from ledger.grammar import opt
from projections import Report, View


@report("threads", "Story", "threads --all", opt("Include closed threads.", name="closed", flag="--all"))
def threads(view: View, closed: bool = False) -> Report:
    """List the loose ends and the promises, with their notes."""
    from projections.story.threads import threads

    return threads(view, closed)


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


STORY_REPORTS = (threads, standings, requests)
