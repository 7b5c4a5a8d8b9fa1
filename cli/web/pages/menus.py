"""A menu as one form: its options, its keypad and its buttons."""

from typing import NamedTuple

from markupsafe import Markup

from cli.application.controls.buttons import Buttons, Key
from cli.application.controls.presses import Press
from cli.verbs.controls import Menu, Option
from cli.web.pages.markup import render

# What fits a narrow button on a phone, in characters: one word, a label, and the small print.
NARROW_WORD, NARROW_LABEL, NARROW_DETAIL = 11, 18, 24


class Choice(NamedTuple):
    """One change of an option. `who` has the ids of the characters whom it adds, with spaces between."""

    press: str
    label: str
    price: int | None
    picked: bool
    who: str


def menu_html(buttons: Buttons, menu: Menu, at_hand: Press | None = None) -> Markup:
    """Empty if it has nothing for this reader."""
    groups = [(group, keys) for group in menu.groups if (keys := buttons.keys(group.buttons, at_hand))]
    if not groups:
        return Markup()
    options = [
        (option, choices) for option in menu.options if (choices := _choices(buttons, option, at_hand))
    ]
    return render(
        "table/menu",
        menu=menu,
        number=buttons.view.number,
        groups=groups,
        is_wide=_is_wide,
        options=options,
        dice=menu.rolls and buttons.actor.real_dice,
        dice_first=buttons.view.state.rules.get("dice") == "ask",
    )


def _is_wide(keys: list[Key]) -> bool:
    return any(
        max(map(len, it.label.split()), default=0) > NARROW_WORD
        or len(it.label) > NARROW_LABEL
        or len(it.detail) > NARROW_DETAIL
        for it in keys
    )


def _choices(buttons: Buttons, option: Option, at_hand: Press | None) -> list[Choice]:
    actor, commands = buttons.actor, buttons.view.system.commands
    # A request may have any option, since the Judge reads it first.
    is_free = actor.judge or bool(at_hand and actor.may_request(commands[at_hand.verb]))
    return [
        Choice(
            Press().then(change).encoded(),
            change.label,
            change.price,
            change.label in option.picked,
            " ".join(it.id for it in change.names()),
        )
        for change in option.changes
        if is_free
        or all(any(name in (it.player_options or ()) for it in commands.values()) for name in change.fields)
    ]
