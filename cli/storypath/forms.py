"""Storypath on the web page."""

from collections.abc import Iterable

from cli.verbs.forms import Kit
from ledger.storypath.state import StorypathState
from projections.document import Block, Heading
from projections.lens import sheet_json
from projections.storypath.stunts import stunt_list
from projections.view import View


def panels(view: View[StorypathState], who: str) -> Iterable[Block]:
    if not sheet_json(view, who)["unspent"]:
        return ()
    blocks = list(stunt_list(view, who).blocks)
    return blocks if blocks and isinstance(blocks[0], Heading) else [Heading("Stunts"), *blocks]


KIT = Kit(
    "Momentum and complex actions",
    panels=panels,
)
