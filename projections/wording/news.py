"""What is announced of a new entry, unasked."""

from collections.abc import Iterator

from ledger.common.amending.secrecy import EntryHidden, EntryRevealed
from ledger.common.amending.strikes import amendments_in
from ledger.entry import Entry
from projections.document import Line
from projections.turns import who_acts
from projections.view import View
from projections.wording.narration import sentences, told


def is_told(shown: Entry) -> bool:
    """Whether an entry that a view has shown is for its reader, and says something to them."""
    return not shown.secret and (shown.amends or bool(sentences(shown)))


def is_news(view: View, shown: Entry) -> bool:
    """A player is not interrupted for what is kept from them, nor because that was struck or hidden."""
    if not view.players:
        return True
    if not is_told(shown) or shown.events_of(EntryHidden):
        return False
    targets = [number for event in amendments_in(shown) for number in (event.first, event.last)]
    return not targets or any(is_news(view, view.entry(number)) for number in targets)


def what_follows(view: View, shown: Entry) -> Iterator[Line]:
    """What is announced after an entry: the one that a `reveal` has opened to players, or who acts in a new turn."""
    for event in shown.events_of(EntryRevealed) if view.players else ():
        if is_told(revealed := view.entry(event.entry)):
            yield from told(view, revealed)
    yield from who_acts(view, shown)
