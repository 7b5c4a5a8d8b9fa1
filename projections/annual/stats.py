"""The statistics of a part of the campaign."""

from collections import Counter, defaultdict

from ledger.common.career import unit_of
from ledger.log.read_models.totals import NOBODY, Totals, count, follow_rules
from ledger.model.accounts import Transfer, owner
from projections.annual.choosing import Choice, chosen
from projections.annual.earnings import Read, read
from projections.document import Report
from projections.periods import Period
from projections.statements import balances
from projections.stats.chart import sample_points
from projections.stats.report import StatsJson, charted, reported
from projections.view import View


class Tally:
    """Everyone's dice, results, gains and spending. Give it each of the period's entries in turn."""

    def __init__(self, period: Period) -> None:
        self.system = period.view.system
        self.totals: defaultdict[str, Totals] = defaultdict(Totals)
        self._rules = self.system.state_type()
        self._rules.rules = period.view.history.state_after(period.start.number).rules

    def take(self, entry: Read) -> None:
        follow_rules(self.system, self._rules, entry.stored)
        count(self.system, entry.shown, self._rules, self.totals)


def stats_in(view: View, choice: Choice, name: str | None = None) -> Report[StatsJson]:
    span = chosen(view, choice)
    period, unit = span.period, unit_of(view.system)
    who = period.view.find(name) if name is not None else None
    points = [period.numbers[place - 1] for place in sample_points(len(period.numbers))]
    places = {number: place for place, number in enumerate(period.numbers)}
    tally, moved, moved_by = Tally(period), Counter[str | None](), list[Counter[str | None]]()
    for entry in read(period):
        while places[entry.shown.number] > places[points[len(moved_by)]]:
            moved_by.append(moved.copy())
        tally.take(entry)
        for transfer in entry.shown.events_of(Transfer):
            for account, amount in transfer.postings() if transfer.unit == unit else ():
                moved[owner(account)] += amount
    moved_by += [moved] * (len(points) - len(moved_by))
    # They are worked back from the end, since a hero may have had no sheet at the start.
    closing = {
        holder: sum(balances(period.after, holder, unit).values()) for holder in charted(period.after, who)
    }
    held = {
        holder: [amount - moved[holder] + so_far[holder] for so_far in moved_by]
        for holder, amount in closing.items()
    }
    counted = [who] if who else [*filter(period.view.sees, period.view.state.roster), NOBODY]
    totals = {holder: tally.totals[holder] for holder in counted}
    return reported(period.view, who, totals, points, held, span.as_json())
