"""Where the Judge stepped outside the rules."""

from collections.abc import Iterator

from ledger.common.characters import SheetEdited
from ledger.common.founding import HouseRuleMade
from ledger.entry import Entry
from ledger.model.settings import spelled
from ledger.telling import plain_sentences
from projections.lens import Detector, Finding

OVERRULED = "overruled-rule"


class Rulings(Detector):
    def standing(self, entry: Entry) -> Iterator[Finding]:
        rules = []
        for event in entry.events:
            if isinstance(event, SheetEdited):
                told = "; ".join(plain_sentences(entry))
                yield Finding("sheet-edit", (entry.number,), [event.who], f"{told}.{noted(entry)}")
            elif isinstance(event, HouseRuleMade):
                rules.append(f"{event.key}={spelled(event.value)}")
        if rules and entry.session is not None:
            text = f"The rules changed during session {entry.session}: {', '.join(rules)}.{noted(entry)}"
            yield Finding("mid-session-rule", (entry.number,), (), text)


def noted(entry: Entry) -> str:
    return f"\nNote: {entry.note}" if entry.note else ""
