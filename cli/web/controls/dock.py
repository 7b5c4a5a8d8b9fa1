"""The dock, which stays in view on every page: what waits for an answer, the last result, and Undo."""

from markupsafe import Markup

from cli.application.controls.buttons import Buttons
from cli.application.controls.menus import other_keys
from cli.application.controls.table import amending_key, turn_keys, what_waits
from cli.web.controls.acting import Answer
from cli.web.pages.addresses import Addresses
from cli.web.pages.markup import Typesetter, render
from ledger.common.amending.amendments import Redo, Undo


def dock_html(buttons: Buttons, answer: Answer, pinned: bool) -> Markup:
    """A `pinned` dock shows its bar even while nothing else is in it."""
    waiting, typesetter = what_waits(buttons), Typesetter(Addresses(buttons=buttons))
    return render(
        "table/dock",
        answer=answer,
        pinned=pinned,
        in_play=typesetter.blocks(waiting.play),
        requests=list(map(typesetter.blocks, waiting.requests)),
        undo=amending_key(buttons, Undo()),
        redo=amending_key(buttons, Redo()),
        others=[*turn_keys(buttons), *other_keys(buttons)],
        judge=buttons.actor.judge,
        number=buttons.view.number,
    )
