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
    return [Heading("Stunts"), *stunt_list(view, who).blocks]


KIT = Kit("Momentum and complex actions", panels=panels)
