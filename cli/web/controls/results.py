"""The result card: what was recorded with its dice, or why nothing was, in plain words."""

from itertools import takewhile
from typing import NamedTuple

from markupsafe import Markup

from cli.application.controls.buttons import Buttons
from cli.application.controls.steps import RefusalStep, ResultStep
from cli.web.pages.addresses import Addresses
from cli.web.pages.markup import Typesetter, render
from cli.web.pages.reading.recap import recap_text
from ledger.common.sessions import EndSession
from ledger.entry import Entry
from projections.document import Heading, Line
from projections.story.recap import recap

MOST_READINGS = 3


class Recap(NamedTuple):
    address: str
    text: str


def result_html(buttons: Buttons, step: ResultStep) -> Markup:
    """Left out is what a drawn roll or the recap tells."""
    recap = _recap(buttons, step.entry)
    readings = step.readings if len(step.readings) <= MOST_READINGS else ()
    drawn = [reading.event for reading in readings]
    blocks = takewhile(lambda block: not (recap and isinstance(block, Heading)), step.blocks)
    shown = [
        block for block in blocks if not isinstance(block, Line) or block.entry or block.event not in drawn
    ]
    first = shown[0].event if shown and isinstance(shown[0], Line) else None
    typesetter = Typesetter(Addresses(buttons=buttons))
    return render(
        "table/result",
        readings=[reading._replace(title="") if reading.event == first else reading for reading in readings],
        lines=typesetter.blocks(shown),
        next_keys=step.keys,
        recap=recap,
    )


def refusal_html(step: RefusalStep) -> Markup:
    return render("table/refusal", step=step, cause=step.cause)


def _recap(buttons: Buttons, entry: Entry | None) -> Recap | None:
    if entry is None or entry.verb != EndSession.verb:
        return None
    report = recap(buttons.view, entry.session)
    text = recap_text(report.blocks)
    return Recap(Addresses()("session", number=report.data["session"]), text)
