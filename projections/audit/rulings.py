"""Where the Judge stepped outside the rules."""

from collections.abc import Iterator

from ledger.common.characters import SheetEdited
from ledger.common.founding import HouseRuleMade
from ledger.entry import Entry
from ledger.model.settings import assignment
from ledger.spans import Shorthand, joined, say
from ledger.telling import plain_sentences
from projections.lens import Detector, Finding
from projections.wording.house_rules import in_sentences

OVERRULED = "overruled-rule"


class Rulings(Detector):
    def standing(self, entry: Entry) -> Iterator[Finding]:
        for edit in entry.events_of(SheetEdited):
            told = joined("; ", plain_sentences(entry))
            yield Finding("sheet-edit", (entry.number,), [edit.who], say(told, ".", noted(entry)))
        rules = [assignment(rule.key, rule.value) for rule in entry.events_of(HouseRuleMade)]
        if rules and entry.session is not None:
            changed = f"The rules changed during session {entry.session}"
            told = in_sentences(self.view, entry, say(joined(", ", rules), "."))
            text = say(changed, Shorthand(": ", ". "), told, noted(entry))
            yield Finding("mid-session-rule", (entry.number,), (), text)


def noted(entry: Entry) -> str:
    return f"\nNote: {entry.note}" if entry.note else ""
