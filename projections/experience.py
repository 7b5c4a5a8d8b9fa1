"""For the games in which `spend` takes experience and `advance` raises a trait."""

from collections.abc import Iterator

from ledger.advice import Advice, advise
from ledger.entry import Entry
from projections.view import View


def spending_hints(view: View, entry: Entry) -> Iterator[Advice]:
    """A reason is free text, so whoever spends is told, whatever it says."""
    if entry.verb == "spend":
        take_back = "ask the Judge to undo it" if view.players else "undo it"
        yield advise(
            f"This changed no sheet. If it was for a raise, {take_back} and advance the trait instead"
        )
