"""The steps of a conversation, as the dock draws them."""

from collections.abc import Mapping
from itertools import takewhile
from typing import Any

from markupsafe import Markup

from cli.application.controls.buttons import Buttons
from cli.application.controls.menus import EVERY_VERB, other_keys
from cli.application.controls.presses import Press
from cli.application.controls.steps import DieStep, FormStep, GridStep, MenuStep, QuestionStep, ResultStep
from cli.verbs.controls import CHARACTER_MENU
from cli.web.controls.forms import Posted, form_html
from cli.web.pages.addresses import Addresses
from cli.web.pages.markup import Typesetter, render
from cli.web.pages.menus import menu_html
from cli.web.pages.reading.recap import recap_text
from cli.web.pocket.sheet import pocket_holders
from ledger.common.founding import SetRules
from ledger.common.sessions import EndSession
from projections.document import Heading, Line
from projections.story.recap import recap

MOST_READINGS = 3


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
            heroes = {who: {key.label: key for key in keys} for who, keys in step.awards.items()}
            kinds = {key.label: key for keys in step.awards.values() for key in keys}
            body = render("table/grid", view=buttons.view, step=step, heroes=heroes, kinds=kinds)
        case QuestionStep():
            body = render("table/question", step=step)
        case DieStep():
            body = render("table/die", step=step)
    everything = opened.menu == EVERY_VERB
    return render(
        "table/step",
        step=step,
        body=body,
        to=Addresses(),
        who=opened.who,
        extra=other_keys(buttons, opened.who) if opened.menu == CHARACTER_MENU else [],
        everything=everything,
        house_rules=everything and buttons.actor.judge and not opened.who and buttons.title(SetRules.verb),
    )


def result_html(buttons: Buttons, step: ResultStep) -> Markup:
    """Left out is what a drawn roll or the recap tells."""
    entry, to = step.entry, Addresses(buttons=buttons)
    evening = recap(buttons.view, entry.session) if entry and entry.verb == EndSession.verb else None
    readings = step.readings if len(step.readings) <= MOST_READINGS else ()
    drawn = [reading.event for reading in readings]
    blocks = takewhile(lambda block: not (evening and isinstance(block, Heading)), step.blocks)
    shown = [
        block for block in blocks if not isinstance(block, Line) or block.entry or block.event not in drawn
    ]
    first = shown[0].event if shown and isinstance(shown[0], Line) else None
    return render(
        "table/result",
        entry=entry,
        readings=[reading._replace(title="") if reading.event == first else reading for reading in readings],
        lines=Typesetter(to).blocks(shown),
        next_keys=step.keys,
        recap=evening and recap_text(evening.blocks),
        heroes=evening and buttons.actor.judge and pocket_holders(buttons.view),
        recap_address=evening and to("session", number=evening.data["session"]),
    )
