"""What the page asks next, drawn in the dock: a menu, a form, a question, a die or the session's end."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from cli.application.controls.buttons import Buttons
from cli.application.controls.menus import EVERY_VERB, form
from cli.application.controls.presses import Press
from cli.application.controls.steps import DieStep, FormStep, GridStep, MenuStep, QuestionStep
from cli.verbs.controls import CHARACTER_MENU, Button, Opens
from cli.verbs.verb import write_verb
from cli.web.controls.commands import values_posted
from cli.web.controls.forms import Posted, form_html
from cli.web.controls.session_end import grid_html
from cli.web.pages.addresses import Addresses
from cli.web.pages.markup import render
from cli.web.pages.menus import menu_html
from ledger.common.founding import SetRules


def step_html(
    buttons: Buttons,
    step: MenuStep | FormStep | QuestionStep | DieStep | GridStep,
    typed: Mapping[str, Any] = {},
    posted: Posted = (),
) -> Markup:
    """A form that is shown again holds what was `typed` and `posted`."""
    opened = step.press if isinstance(step, MenuStep) else Press()
    match step:
        case MenuStep():
            body = menu_html(buttons, step) or Markup("<p>There is nothing to do here now.</p>")
        case FormStep():
            body = form_html(buttons, step, typed, posted)
        case GridStep():
            body = grid_html(buttons.view, step)
        case QuestionStep():
            body = render("table/question", step=step)
        case DieStep():
            body = render("table/die", step=step)
    everything = opened.menu == EVERY_VERB
    more = [Button(Opens(EVERY_VERB, opened.who, "Other…"))] if opened.menu == CHARACTER_MENU else []
    return render(
        "table/step",
        step=step,
        body=body,
        to=Addresses(),
        who=opened.who,
        extra=buttons.keys(more),
        everything=everything,
        house_rules=everything and buttons.actor.judge and not opened.who and buttons.title(SetRules.verb),
    )


def form_posted(buttons: Buttons | None, typed: Mapping[str, str]) -> Markup:
    """The form that a POST to `do` names, filled in. Empty if it is not this reader's."""
    command = buttons.view.system.commands.get(typed.get("form", "").replace("-", " ")) if buttons else None
    if not (buttons and command and buttons.actor.may_use(command)):
        return Markup()
    return step_html(buttons, form(buttons, Press(command.verb)), values_posted(write_verb(command), typed))
