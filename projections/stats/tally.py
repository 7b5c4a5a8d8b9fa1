"""Everyone's dice, results, gains and spending, as a reader may count them."""

from collections import defaultdict

from ledger.common.founding import CampaignBegan, HouseRuleMade
from ledger.entry import SECRETS
from ledger.log.entries import interleaved
from ledger.log.read_models.totals import NOBODY, TOTALS, Totals, copied, count, follow_rules
from projections.view import View


def totals_of(view: View, who: str | None) -> dict[str, Totals]:
    """One character's or pool's, or those of everyone whom the reader sees, in the order of the roster."""
    stored = view.history.read(TOTALS)
    counted = [who] if who else [*filter(view.sees, view.state.roster), NOBODY]
    totals: defaultdict[str, Totals] = defaultdict(Totals)
    for holder in counted:
        if both := stored.last(holder):
            totals[holder] = copied(both[1]) if view.players else both[0]
    if view.players:
        _count_secrets(view, totals)
    return {holder: totals[holder] for holder in counted}


def _count_secrets(view: View, totals: defaultdict[str, Totals]) -> None:
    """The stored totals are of the entries that were written in public. The others pass through the redaction."""
    history, system = view.history, view.system
    overridden = history.log.numbered(view.known.overridden())
    rulings = (history.entries(tag=f"kind:{kind}") for kind in (CampaignBegan.kind, HouseRuleMade.kind))
    rules, mended = system.state_type(), set[str]()
    for entry in interleaved(*rulings, history.entries(tag=SECRETS), overridden):
        follow_rules(system, rules, entry)
        if entry.holds_secrets:
            count(system, view.shown(entry), rules, totals)
        elif view.known.withholds(entry):
            count(system, entry, rules, totals, times=-1)
            count(system, view.shown(entry), rules, totals)
            mended.update(odds.who for odds in system.odds(entry.events, rules))
    # What is left in the last digits by a roll that was taken out again could tip the rounding, and so tell of it.
    for its in map(totals.__getitem__, mended):
        its.luck = round(its.luck, 8)
        its.expected = {result: round(due, 8) + 0.0 for result, due in its.expected.items()}
