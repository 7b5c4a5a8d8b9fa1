"""The dock, which stays in view on every page: what waits for an answer, the last result, and Undo."""

from markupsafe import Markup

from cli.application.controls.buttons import Buttons
from cli.application.controls.menus import EVERY_VERB
from cli.application.controls.table import amending_key, turn_keys, waiting
from cli.verbs.controls import Button, Opens
from cli.web.controls.acting import Answer
from cli.web.pages.addresses import Addresses
from cli.web.pages.markup import Typesetter, render
from cli.web.pages.words import in_words, terms_of
from ledger.common.amending.amendments import Redo, Undo
from ledger.entry import Entry
from projections.wording.narration import headline


def dock_html(buttons: Buttons, answer: Answer, pinned: bool) -> Markup:
    """A `pinned` dock shows its bar even while nothing else is in it."""
    terms, judge = terms_of(buttons.view), buttons.actor.judge

    def words(entry: Entry) -> str:
        return in_words(headline(entry), terms)

    more = buttons.keys([Button(Opens(EVERY_VERB, label="Other…"))] if judge else [])
    return render(
        "table/dock",
        answer=answer,
        pinned=pinned,
        waiting=Typesetter(Addresses(buttons=buttons), terms).blocks(waiting(buttons)),
        undo=amending_key(buttons, Undo(), words),
        redo=amending_key(buttons, Redo(), words),
        others=[*turn_keys(buttons), *more],
        judge=judge,
        number=buttons.view.number,
    )
