"""A menu as one form: its options, its keypad and its buttons."""

from collections.abc import Sequence

from markupsafe import Markup

from cli.application.controls.buttons import Buttons, Key
from cli.application.controls.steps import MenuStep
from cli.web.pages.markup import render

# What fits a narrow button on a phone, in characters: one word, a label, and the small print.
NARROW_WORD, NARROW_LABEL, NARROW_DETAIL = 11, 18, 24


def menu_html(buttons: Buttons, menu: MenuStep) -> Markup:
    """Empty if it has nothing for this reader."""
    if not (menu.groups or menu.hindrances):
        return Markup()
    return render(
        "table/menu",
        menu=menu,
        number=buttons.number,
        is_wide=_is_wide,
        dice_first=buttons.view.state.rules["dice"] == "ask",
    )


def _is_wide(keys: Sequence[Key]) -> bool:
    return any(
        max(map(len, key.label.split()), default=0) > NARROW_WORD
        or len(key.label) > NARROW_LABEL
        or len(key.detail) > NARROW_DETAIL
        for key in keys
    )
