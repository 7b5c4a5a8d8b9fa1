"""A table's own points as buttons, in every game."""

from cli.verbs.controls import Button, Group, Menu, Opens
from ledger.advice import TO_FILL, suggest
from ledger.model.counters import balances
from projections.lens import counter_label
from projections.view import View

# A counter's menu is named for its path on the sheet, as the figure on a card is.
_PREFIX = "counters."


def counter_buttons(view: View, who: str) -> Group:
    held = balances(view.state, who).items()
    opening = [Button(Opens(_PREFIX + name, who, counter_label(name)), f"has {it:,}") for name, it in held]
    return Group("The table's own points", opening)


def is_counter_menu(name: str) -> bool:
    return name.startswith(_PREFIX)


def counter_menu(view: View, name: str, who: str) -> Menu | None:
    """One amount, to spend, award or take away. A player spends, and asks for an award."""
    counter, hero = name.removeprefix(_PREFIX), view.state.named(who)
    if (held := balances(view.state, who).get(counter)) is None:
        return None
    terms = {"amount": TO_FILL, "reason": TO_FILL, "counter": counter}
    buttons = [
        Button(suggest("spend", name=hero, **terms).labelled("Spend")),
        Button(suggest("award", who=(hero,), **terms).labelled("Award")),
        Button(suggest("penalize", who=(hero,), **terms).labelled("Take away")),
    ]
    if not view.players:
        buttons.append(Button(suggest("award", who="party", **terms).labelled("Award the party")))
    return Menu(f"{hero.name} has {held:,} {counter}", [Group("", buttons, keypad="Amount")])
