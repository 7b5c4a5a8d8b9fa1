"""The result card: what was recorded with its dice, or why nothing was, in plain words."""

from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from cli.application.buttons import Buttons
from cli.application.presses import Press
from cli.verbs.forms import fields_of, worded
from cli.verbs.verb import WriteVerb
from cli.web.pages.addresses import Addresses
from cli.web.pages.markup import Typesetter, render
from ledger.common.sessions import EndSession
from ledger.entry import Entry
from ledger.errors import LedgerError
from projections.document import Block, Line
from projections.exports.chat import discord
from projections.story.recap import recap

MOST_READINGS = 4


class Recap(NamedTuple):
    address: str
    text: str


def reply_html(buttons: Buttons, blocks: Iterable[Block], entry: Entry | None = None) -> Markup:
    """Advice that the dock keeps in view by itself is left out."""
    view = buttons.view
    standing = [*(it for _, it in buttons.application.choices(view)), *buttons.controls.drafts(view)]
    offered = [it.suggestions for it in standing]
    shown = [
        it for it in blocks if not (isinstance(it, Line) and it.suggestions and it.suggestions in offered)
    ]
    readings = list(buttons.controls.readings(view, entry)) if entry else []
    return render(
        "table/result",
        readings=readings if len(readings) <= MOST_READINGS else [],
        lines=Typesetter(Addresses(buttons=buttons)).blocks(shown),
        recap=_recap(buttons, entry),
    )


def refusal_html(buttons: Buttons, error: LedgerError, verb: WriteVerb | None, press: Press | None) -> Markup:
    """Fields go by their labels, and each way out that this reader can take is a button."""
    labels = {it.param.name: it.label for it in fields_of(verb, buttons.controls.fields)} if verb else {}
    advice = [
        (worded(it.text, labels), keys)
        for it in error.advice
        if (keys := buttons.keys(it.suggestions, press)) or not it.suggestions
    ]
    cause = worded(error.cause, labels)
    return render("table/refusal", cause=cause[:1].upper() + cause[1:], advice=advice, field=error.field)


def _recap(buttons: Buttons, entry: Entry | None) -> Recap | None:
    if entry is None or entry.verb != EndSession.verb:
        return None
    report = recap(buttons.view, entry.session)
    text = "\n".join(discord(report.blocks))
    return Recap(Addresses()("session", number=report.data["session"]), text)
