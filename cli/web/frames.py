"""A replay that needs no server: the cards and sheets at each point, made ahead of time."""

import json
from collections.abc import Iterator
from typing import Any

from cli.web.addresses import Addresses
from cli.web.pages import Pages
from projections.view import View

# A longer campaign is shown at evenly spaced points.
MOST_FRAMES = 2000


def frames_script(view: View, to: Addresses) -> str:
    """Most of a sheet is the same from one entry to the next, so each piece of HTML is stored once."""
    pieces: dict[str, int] = {}
    frames = list(_frames(view, to, pieces))
    return (
        f"const REPLAY = {json.dumps({'frames': frames, 'pieces': list(pieces)}, separators=(',', ':'))};\n"
    )


def _frames(view: View, to: Addresses, pieces: dict[str, int]) -> Iterator[dict[str, Any]]:
    def kept(html: str) -> int:
        return pieces.setdefault(html, len(pieces))

    final = next(entry.number for entry in view.entries(newest_first=True) if not entry.amends)
    stride, due = -(-final // MOST_FRAMES), 0
    for entry, changes, then in view.replay():
        if entry.number < min(due, final):
            continue
        due, pages = entry.number + stride, Pages(then, to)
        party = then.player_characters()
        yield {
            "entry": entry.number,
            "moment": pages.moment(entry, changes),
            "party": [kept(pages.card(who)) for who in party],
            "sheets": {who: [kept(card) for card in pages.sheet_cards(who)] for who in party},
        }
