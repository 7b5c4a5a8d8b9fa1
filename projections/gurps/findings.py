"""What the audit looks for in a GURPS campaign."""

from collections.abc import Iterator

from ledger.entry import Entry
from ledger.gurps.state import GurpsState
from ledger.gurps.stunts.enhancements import AdviceOverruled
from projections.audit.rulings import OVERRULED, noted
from projections.lens import Detector, Finding


class Allowances(Detector[GurpsState]):
    def standing(self, entry: Entry) -> Iterator[Finding]:
        for event in entry.events_of(AdviceOverruled):
            text = (
                f"{entry.names_then[event.who]} was allowed to enhance {event.ability} against the rulebook's "
                f"advice: {'; '.join(event.objections)}.{noted(entry)}"
            )
            yield Finding(OVERRULED, (entry.number,), [event.who], text)


DETECTORS = (Allowances,)
