"""The result card: what was recorded with its dice, or why nothing was, in plain words."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from markupsafe import Markup

from cli.application.controls.buttons import Buttons
from cli.application.controls.presses import Press
from cli.verbs.controls import Button
from cli.verbs.forms import fields_of, worded
from cli.verbs.verb import WriteVerb
from cli.web.pages.addresses import Addresses
from cli.web.pages.markup import Typesetter, render
from cli.web.pages.reading.recap import recap_text
from cli.web.pages.table import NEW_HERO, START_SESSION
from cli.web.pages.words import comparison_in_words, terms_of
from ledger.advice import Suggestion
from ledger.common.characters import CharacterJoined
from ledger.common.sessions import EndSession
from ledger.entry import Entry
from ledger.errors import LedgerError
from projections.document import Block, Heading, Line, advice_line
from projections.story.recap import recap

MOST_READINGS = 3
# The result of each of these offers the awards that a fight has left.
_AFTER_A_FIGHT = ("fight end", "session end", "victory", "defeat")


class Recap(NamedTuple):
    address: str
    text: str


def reply_html(buttons: Buttons, blocks: Iterable[Block], entry: Entry | None = None) -> Markup:
    """Left out are advice that the dock keeps in view by itself, and what a drawn roll or the recap tells."""
    view, recap = buttons.view, _recap(buttons, entry)
    offered = [it.suggestions for _, it in buttons.application.choices(view)]
    follows_a_fight = entry is not None and entry.verb in _AFTER_A_FIGHT
    drafts = [advice_line(it) for it in buttons.controls.drafts(view)] if follows_a_fight else []
    readings = list(buttons.controls.readings(view, entry)) if entry else []
    if len(readings) > MOST_READINGS:
        readings = []
    drawn = {text for it in readings for text in it.says}
    drawn.update(buttons.controls.needless(view, entry) if entry else ())
    drawn.update(it.text for it in drafts)
    if recap:
        blocks = takewhile(lambda it: not isinstance(it, Heading), blocks)
    shown = [
        it
        for it in blocks
        if not isinstance(it, Line) or it.entry or not (it.suggestions in offered or it.text in drawn)
    ]
    first = shown[0].text if shown and isinstance(shown[0], Line) else ""
    return render(
        "table/result",
        readings=[it._replace(title="") if it.title == first else it for it in readings],
        lines=Typesetter(Addresses(buttons=buttons), terms_of(view)).blocks([*shown, *drafts]),
        next_keys=buttons.keys(_next_steps(buttons, entry)) if entry else [],
        recap=recap,
    )


def _next_steps(buttons: Buttons, entry: Entry) -> Iterator[Button]:
    state = buttons.view.state
    yield from buttons.controls.next_steps(buttons.view, entry)
    if state.open_session is None and any(
        isinstance(it, CharacterJoined) and not it.npc for it in entry.events
    ):
        yield from (START_SESSION, NEW_HERO)


def refusal_html(buttons: Buttons, error: LedgerError, verb: WriteVerb | None, press: Press | None) -> Markup:
    """Fields go by their labels, and each way out that this reader can take is a button."""
    fields = fields_of(verb, buttons.controls.fields) if verb else []
    labels = {it.param.name: it.label for it in fields}
    in_parts = {it.param.name for it in fields if it.parts}
    advice = [
        (worded(it.text, labels), keys)
        for it in error.advice
        if (keys := buttons.keys(_without_examples(it.suggestions, in_parts), press)) or not it.suggestions
    ]
    cause = comparison_in_words(worded(error.cause, labels))
    if verb and error.field in labels and cause.startswith(f"{verb.name} needs "):
        cause = f'Fill in "{labels[error.field]}" first.'
    return render("table/refusal", cause=cause[:1].upper() + cause[1:], advice=advice, field=error.field)


def _without_examples(suggestions: Iterable[Suggestion], in_parts: set[str]) -> list[Suggestion]:
    """A retry with no label that fills a field of parts only shows its syntax, which the form spares the reader."""
    return [it for it in suggestions if it.verb or it.label or in_parts.isdisjoint(it.fields)]


def _recap(buttons: Buttons, entry: Entry | None) -> Recap | None:
    if entry is None or entry.verb != EndSession.verb:
        return None
    report = recap(buttons.view, entry.session)
    text = recap_text(buttons.view, report.blocks)
    return Recap(Addresses()("session", number=report.data["session"]), text)
