"""A "see #8" that was typed in another copy, before a merge gave its entries new numbers."""

import re
from collections.abc import Iterator

from ledger.entry import Entry
from ledger.spans import EntryLink, say
from projections.document import Line
from projections.view import View

_CITED = re.compile(r"(?:#|\bentry )(\d{1,9})\b", re.IGNORECASE)
MOST_TRACED = 5


def renumbered(view: View, shown: Entry) -> Iterator[Line]:
    """Only for the numbers that this reader can see in it. How entries are numbered is no secret."""
    if not (shown.merged_from or view.players) or not (cited := _cited(shown)):
        return
    entry = view.history.entry(shown.number)
    # Words that were changed since are in this copy's numbers.
    cited &= _cited(entry)
    if not (cited and (was := _first_number(entry))):
        return
    parts: list[str] = [f"written in another copy, as its entry {was}"]
    for number in sorted(cited)[:MOST_TRACED]:
        here = entry.number - was + number
        # A merge keeps the order, so an entry that came with this one lies as far back as it did there.
        if (entry.batch or entry.number) <= here < entry.number and _first_number(
            view.history.entry(here)
        ) == number:
            parts += f"; its entry {number} is ", EntryLink(here), " here"
        else:
            parts.append(f"; its entry {number} may have another number here")
    yield Line(say(*parts), "dim")


def _cited(entry: Entry) -> set[int]:
    typed = " ".join([entry.note, *[value for value in entry.command.values() if isinstance(value, str)]])
    # Players' every entry is asked, and the pattern is slow to find nothing.
    return set(map(int, _CITED.findall(typed))) if "#" in typed or "entry " in typed.lower() else set()


def _first_number(entry: Entry) -> int:
    number = entry.merged_from.partition(":")[0]
    return int(number) if number.isdecimal() else 0
