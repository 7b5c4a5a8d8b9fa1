"""Who acts in a turn, and which heroes are next. The order is told, and never enforced."""

from collections.abc import Iterator

from ledger.entry import Entry
from ledger.names import listed, several
from projections.document import Line
from projections.lens import lens_of
from projections.view import View

NEW_TURN = ("turn", "round")


def fighters_in_words(view: View, fighters: list[str]) -> str:
    """Several of one group are counted under its name."""
    groups: dict[str, list[str]] = {}
    for who in fighters:
        groups.setdefault(view.state.roster[who].group or who, []).append(who)
    return listed(
        several(group, len(it)) if len(it) > 1 else view.name(it[0]) for group, it in groups.items()
    )


def order_in_words(view: View) -> str:
    """Such as "Gaff acts first, then Ada and Bo". It is empty if nobody acts."""
    if not (runs := lens_of(view).order(view)):
        return ""
    first, *later = (fighters_in_words(view, run) for run in runs)
    acts = "acts" if len(runs[0]) == 1 else "act"
    return ", then ".join([f"{first} {acts} first", *later]) if later else f"{first} {acts}"


def who_acts(view: View, entry: Entry) -> Iterator[Line]:
    """What is said after an entry that begins a turn, of those whom this reader knows."""
    if entry.verb in NEW_TURN and not view.conceals(entry.number):
        then = view.as_recorded(entry.number) if entry.number < view.number else view
        if order := order_in_words(then):
            yield Line(order, indented=True)


def next_heroes(view: View) -> list[str]:
    """The heroes whose move comes next, alone or as a side.

    Much of what is done in a turn is never recorded. So no foe is waited for, nor a hero once a later one has acted.
    """
    lens, heroes = lens_of(view), view.player_characters()
    found: list[str] = []
    for run in reversed(lens.order(view)):
        own = [who for who in run if who in heroes]
        waiting = [who for who in own if not lens.has_acted(view, who)]
        found = waiting or found
        if waiting != own:
            break
    return found
