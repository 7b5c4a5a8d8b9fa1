"""What later entries did to an entry, as far as the reader may know."""

from typing import TypedDict

from ledger.common.amending.strikes import Revising
from ledger.entry import Entry
from ledger.names import listed
from ledger.spans import EntryLink, Remark, say
from projections.view import View


class RevisedJson(TypedDict):
    struck_by: int | None
    corrected_by: list[int]


def corrections(view: View, number: int, who: str | None = None) -> list[Entry]:
    """The standing entries that correct one, or that correct the share of `who` in it."""
    later = dict.fromkeys(by for by, revision in view.history.revisions(number) if revision.stands is None)
    shown = (view.entry(by) for by in later if view.history.struck_by(by) is None)
    return [
        entry
        for entry in shown
        if any(who is None or who in event.involves() for event in entry.events_of(Revising))
    ]


def revised(view: View, number: int, who: str | None = None) -> RevisedJson:
    if not view.history.revisions(number):
        return {"struck_by": None, "corrected_by": []}
    return {
        "struck_by": view.history.struck_by(number),
        "corrected_by": [entry.number for entry in corrections(view, number, who)],
    }


def marked(text: str, later: RevisedJson) -> str:
    """The text, followed by the entries that struck or corrected what it tells."""
    if later["struck_by"]:
        return say(text, " ", Remark("struck", " by ", EntryLink(later["struck_by"])))
    if later["corrected_by"]:
        return say(text, " ", Remark("corrected", " by ", listed(map(EntryLink, later["corrected_by"]))))
    return text
