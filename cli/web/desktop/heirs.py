"""Which copy has the links of one that was replaced.

Both have the same word in a file beside their links, since those follow a campaign that is renamed or put away.
"""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cli.web.desktop.campaigns import links_of
from cli.web.home.listing import Listed

_TOOK, _GAVE = ".took", ".gave"


def note_heir(campaign_id: str, replaced: Path, heir: Path, came_from: Path) -> None:
    took = _mark(campaign_id, heir, _TOOK)
    with suppress(OSError):
        for place in (came_from, heir):
            _mark(campaign_id, place, _GAVE).unlink(missing_ok=True)
        took.parent.mkdir(0o700, parents=True, exist_ok=True)
        if not (word := _word(took)):
            took.write_bytes(word := secrets.token_bytes(8))
        _mark(campaign_id, replaced, _GAVE).write_bytes(word)


def heirs_among(present: Sequence[Listed]) -> dict[str, Listed]:
    took = {word: it for it in present if (word := _word(_mark(it.id, it.path, _TOOK)))}
    return {it.key: heir for it in present if (heir := took.get(_word(_mark(it.id, it.path, _GAVE))))}


def _mark(campaign_id: str, path: Path, ending: str) -> Path:
    return links_of(campaign_id, path).with_suffix(ending)


def _word(mark: Path) -> bytes:
    with suppress(OSError):
        return mark.read_bytes()
    return b""
