"""Counting dice, results and balances in one pass."""

from collections import Counter, defaultdict

from ledger.common.founding import CampaignBegan, HouseRuleMade
from ledger.entry import Entry
from ledger.log.fold import evolve
from ledger.model.accounts import Transfer, owner
from ledger.model.dice import ENTERED, ROLLED
from projections.audit.reconciliation import Reconciliation
from projections.lens import Outcome, lens_of
from projections.stats.chart import sample_points
from projections.view import View


class Results:
    """One roller's results. Luck is the share of other rolls that theirs would beat, a tie counting half."""

    def __init__(self) -> None:
        self.seen: Counter[str] = Counter()
        self.expected: dict[str, float] = {}
        self.luck = 0.0

    def add(self, outcome: Outcome) -> None:
        self.seen[outcome.result] += 1
        worse = 0.0
        for result, chance in outcome.chances.items():
            self.expected[result] = self.expected.get(result, 0) + chance
            if result == outcome.result:
                self.luck += worse + chance / 2
            worse += chance


class Tally:
    """The counts for one character or pool, or for everyone. Making one reads the whole log."""

    def __init__(self, view: View, who: str | None) -> None:
        self.view = view
        self.who = who
        self.unit = view.system.accounts[view.system.earnings]
        self.faces: defaultdict[tuple[int, str], Counter[int]] = defaultdict(Counter)
        self.results: defaultdict[str, Results] = defaultdict(Results)
        self.books = Reconciliation(view, who)
        self.points = sample_points(view.number)
        roster = view.state.roster
        charted = [who] if who else [it for it in roster if view.sees(it) and not roster[it].npc]
        self.series: dict[str, list[int]] = {it: [] for it in charted}
        self._held = dict.fromkeys(charted, 0)
        self._count()

    def _count(self) -> None:
        view = self.view
        lens = lens_of(view)
        rules, points = view.system.state_type(), set(self.points)
        for entry in view.history.entries(struck=True):
            if view.history.stands(entry.number):
                if made := tuple(it for it in entry.events if isinstance(it, CampaignBegan | HouseRuleMade)):
                    evolve(view.system, rules, entry._replace(events=made))
                shown = view.shown(entry)
                self._take(shown)
                for outcome in lens.odds(shown, rules):
                    if self.who in (None, outcome.who) and view.sees(outcome.who):
                        self.results[outcome.who].add(outcome)
            if entry.number in points:
                for who, series in self.series.items():
                    series.append(self._held[who])

    def _take(self, entry: Entry) -> None:
        self.books.take(entry)
        for die in entry.dice:
            if self.who in (None, die.who):
                self.faces[die.sides, ENTERED if die.source == ENTERED else ROLLED][die.face] += 1
        for event in entry.events:
            if isinstance(event, Transfer) and event.unit == self.unit:
                for account, amount in event.postings():
                    if (who := owner(account)) and who in self._held:
                        self._held[who] += amount
