"""The dock, which stays in view on every page: what waits for an answer, the last result, and Undo."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from markupsafe import Markup

from cli.application.controls.buttons import Buttons, Key
from cli.verbs.controls import Button, Opens
from cli.web.controls.acting import Answer
from cli.web.pages.addresses import Addresses
from cli.web.pages.markup import Typesetter, render
from cli.web.pages.table import EVERY_VERB
from cli.web.pages.words import in_words, terms_of
from ledger.advice import TO_FILL, Advice, suggest
from ledger.common.amending.amendments import Amendment, Redo, Undo
from ledger.errors import Refusal
from projections.document import Line, advice_line
from projections.story.requests import answers, waiting_requests
from projections.wording.narration import headline

# For how many entries a player is shown the Judge's answer.
ANSWER_LASTS = 10


class Bar(NamedTuple):
    undo: Key | None
    redo: Key | None
    others: list[Key]


def dock_html(buttons: Buttons, answer: Answer, pinned: bool) -> Markup:
    """A `pinned` dock shows its bar even while nothing else is in it."""
    return render(
        "table/dock",
        answer=answer,
        pinned=pinned,
        waiting=Typesetter(Addresses(buttons=buttons), terms_of(buttons.view)).blocks(_waiting(buttons)),
        bar=_bar(buttons),
        judge=buttons.actor.judge,
        number=buttons.view.number,
    )


def _waiting(buttons: Buttons) -> Iterator[Line]:
    view = buttons.view
    yield from (advice_line(_with_a_reason(it)) for _, it in buttons.application.choices(view))
    if buttons.actor.judge:
        return
    yield from (Line(f"Waiting for the Judge: {it['what']}", "dim") for it in waiting_requests(view))
    for it in islice(answers(view), 2):
        if view.number - it["answer"] < ANSWER_LASTS:
            verdict = f"The Judge {'approved' if it['approved'] else 'declined'} {it['what']}"
            yield Line(": ".join(filter(None, (verdict, it["note"]))), "good" if it["approved"] else "warn")


def _with_a_reason(advice: Advice) -> Advice:
    """Beside Decline, which takes one tap, a way to tell the player why."""
    declines = [it for it in advice.suggestions if it.verb == "decline"]
    reasoned = (suggest(it.verb, **it.fields, note=TO_FILL).labelled("Say why not") for it in declines)
    return advice._replace(suggestions=(*advice.suggestions, *reasoned))


def _bar(buttons: Buttons) -> Bar:
    if not buttons.actor.judge:
        return Bar(None, None, [])
    turn = buttons.controls.next_turn(buttons.view) if buttons.view.in_play() else None
    others = buttons.keys([*([Button(turn)] if turn else []), Button(Opens(EVERY_VERB, label="Other…"))])
    return Bar(_step(buttons, Undo(), "Undo"), _step(buttons, Redo(), "Redo"), others)


def _step(buttons: Buttons, command: Amendment, label: str) -> Key | None:
    """The button says which entry it takes back or restores, and is bound to that entry."""
    view = buttons.view
    try:
        numbers = command.plan(view.history)[0].numbers
    except Refusal:
        return None
    what = in_words(headline(view.entry(numbers[0])), terms_of(view))
    if len(numbers) > 1:
        what = f"{len(numbers):,} entries, from: {what}"
    key = buttons.key(suggest(command.verb).labelled(label))
    return key and key._replace(detail=f"#{numbers[0]} {what}")
