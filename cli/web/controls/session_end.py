"""A session's end: one grid of awards, stored together with the end or not at all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from cli.application.controls.buttons import Buttons, Key
from cli.application.controls.presses import Press
from cli.verbs.controls import Button
from cli.web.pages.markup import render
from ledger.advice import suggest
from ledger.common.sessions import EndSession

# A cell's inputs are named by these and its place.
_AWARD, _AMOUNT = "award.", "amount."


class Award(NamedTuple):
    key: Key
    takes_number: bool


def grid_html(buttons: Buttons) -> Markup:
    view = buttons.view
    heroes = {
        who: {
            key.label: Award(key, bool(Press.decoded(key.press).blanks))
            for key in buttons.keys(buttons.controls.session_awards(view, who))
        }
        for who in view.resolver.party()
    }
    kinds = {label: it for offered in heroes.values() for label, it in offered.items()}
    ending = [Button(suggest("fight end").labelled("End fight"))] if buttons.controls.lineup(view) else []
    return render(
        "table/grid",
        view=view,
        heroes=heroes,
        kinds=kinds,
        fight=buttons.keys(ending),
        drafts=[(it.text, buttons.keys(it.suggestions)) for it in buttons.controls.drafts(view)],
        press=Press(EndSession.verb).encoded(),
        award=_AWARD,
        amount=_AMOUNT,
    )


def awards_ticked(typed: Sequence[tuple[str, str]]) -> Iterator[Press]:
    """The cells that are ticked, or that hold a number."""
    inputs = dict(typed)
    for name, text in typed:
        if not name.startswith(_AWARD):
            continue
        # The Judge has just read every price, and the awards before it must not make it stale.
        press = replace(Press.decoded(text), seen=None)
        amount = inputs.get(_AMOUNT + name.removeprefix(_AWARD), "").strip()
        if not press.blanks:
            yield press
        elif amount.strip("0"):
            yield press.filled({press.blanks[0]: amount})
