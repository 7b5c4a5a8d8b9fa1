"""The part of a campaign that an export covers."""

import re
from typing import Unpack

from ledger.entry import Entry
from projections.log import LogFilters, selection
from projections.view import View

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


class Selection:
    """Takes the filters of `log`. Everyone goes by their name at the view's point, even before a rename."""

    def __init__(self, view: View, **filters: Unpack[LogFilters]) -> None:
        self.view = view
        self.filters = filters
        self.only = view.find(name) if (name := filters.get("character")) else None
        # Made now, so that a bad filter is refused before anything is written.
        self.entries = selection(view, **filters)

    @property
    def whole(self) -> bool:
        """Whether no filter leaves anything out."""
        return not self.filters.keys() - {"struck"}

    def named(self) -> list[str]:
        """Those whose sheets belong in the export."""
        roster = self.view.state.roster
        shown = (who for who, it in roster.items() if self.view.sees(who) and not (it.minion and it.retired))
        return [self.only] if self.only else list(shown)

    def name(self, entry: Entry, who: str) -> str:
        return self.view.name(who) if who in self.view.state.roster else entry.names_then[who]


def printable(text: str) -> str:
    """Line breaks and tabs stay. Other control characters are spelled out, since an export may reach a terminal."""
    if text.isprintable():
        return text
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
