"""Which figure a correction wants, and what it will do with it."""

from collections.abc import Sequence
from typing import NamedTuple

from cli.verbs.controls import Button
from ledger.advice import TO_FILL, Suggestion, suggest
from ledger.common.amending.corrections import Correct
from ledger.entry import Entry
from ledger.names import listed
from projections.view import View


class Correction(NamedTuple):
    """`label` names the figure, which each of the `ways` takes. `effect` says what comes of it."""

    label: str
    effect: str
    ways: Sequence[Button]


def correction(view: View, entry: Entry) -> Correction:
    """The Judge's, of an entry that has amounts to correct."""
    found = Correct.of({"entry": entry.number, "amount": 0}).resolved(view.history, entry.day)
    stakes, correct = found.stakes, suggest("correct", entry=entry.number, amount=TO_FILL)
    what = "payment" if stakes[0].into else "loss" if stakes[0].loss else "award"
    names = [view.name(stake.who) for stake in stakes]
    has_formula = any(event.explains for event in entry.events)
    final = " No house rule is applied to it again." if has_formula else ""
    if len(stakes) == 1:
        effect = f"{names[0]}'s {what} is now {stakes[0].was:,}, and becomes what you enter.{final}"
        return Correction(f"The {what} should be", effect, [Button(correct.labelled("Correct"))])
    alone = [
        Button(
            correct.filled(name=view.state.named(stake.who)).labelled(f"Only {name}"), f"now {stake.was:,}"
        )
        for stake, name in zip(stakes, names, strict=True)
    ]
    is_split, everyone = found.shares > 1, listed(names)
    if len({stake.was for stake in stakes}) > 1:
        levelling = "Split it evenly" if is_split else "The same for all"
        return Correction(
            f"The {what} should be",
            f"The shares differ. Enter what one hero's should be, and tap their name.{final}",
            [*alone, Button(correct.labelled(levelling), "as a total" if is_split else "no more, no less")],
        )
    was = stakes[0].was
    if is_split:
        effect = (
            f"It was split: {was * len(stakes):,} in all, which is {was:,} each. "
            f"Enter the total, and it is split again among {everyone}.{final}"
        )
        return Correction("The total should be", effect, [Button(correct.labelled("Correct"))])
    effect = f"The {what} is now {was:,} each for {everyone}, and each becomes what you enter.{final}"
    return Correction("Each should be", effect, [Button(correct.labelled("Correct")), *alone])


def own_correction(correct: Suggestion, name: str) -> Correction:
    """A player's. It gives no present figure, which a secret correction may have changed."""
    effect = (
        f"Enter what {name} alone should have gained, lost or paid, with any bonus or discount counted in."
    )
    ask = correct.filled(amount=TO_FILL).labelled("Correct")
    return Correction(f"{name}'s part should be", effect, [Button(ask)])
