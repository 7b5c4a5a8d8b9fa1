"""A session's end: one grid of awards, stored together with the end or not at all."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from cli.application.controls.presses import Press
from cli.application.controls.steps import GridStep
from cli.web.pages.markup import render
from projections.view import View

# A cell's inputs are named by these and its place.
_AWARD, _AMOUNT = "award.", "amount."


def grid_html(view: View, step: GridStep) -> Markup:
    heroes = {who: {key.label: key for key in keys} for who, keys in step.awards.items()}
    kinds = {key.label: key for keys in step.awards.values() for key in keys}
    return render(
        "table/grid", view=view, step=step, heroes=heroes, kinds=kinds, award=_AWARD, amount=_AMOUNT
    )


def awards_ticked(typed: Sequence[tuple[str, str]]) -> Iterator[Press]:
    """The cells that are ticked, or that hold a number."""
    inputs = dict(typed)
    for name, text in typed:
        if not name.startswith(_AWARD):
            continue
        press = Press.decoded(text)
        amount = inputs.get(_AMOUNT + name.removeprefix(_AWARD), "").strip()
        if not press.blanks:
            yield press
        elif amount.strip("0"):
            yield press.filled({press.blanks[0]: amount})
