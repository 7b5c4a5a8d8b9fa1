"""The standings of a part of the campaign."""

from projections.annual.choosing import Choice, chosen
from projections.annual.earnings import Earnings, read
from projections.document import Report
from projections.story.standings import StandingJson, StandingsJson, fate, ranked
from projections.view import View


def standings_in(view: View, choice: Choice) -> Report[StandingsJson]:
    """All who took part, whatever has become of them."""
    span = chosen(view, choice)
    period = span.period
    earnings = Earnings(period)
    for entry in read(period):
        earnings.take(entry)
    heroes: list[StandingJson] = [
        {
            "name": period.view.name(who),
            **earnings.of(who),
            "goal": None,
            "fate": fate(view, who) or fate(period.after, who),
        }
        for who in earnings.heroes()
    ]
    return ranked(view, heroes, span.as_json())
