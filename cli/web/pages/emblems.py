"""A color and an emblem for each hero, and the icons. They are classes, as no page may hold a style."""

import re
from functools import cache, lru_cache

from markupsafe import Markup

from ledger.model.state import CHARACTER
from projections.view import View

# As many as page.css has. They share no factor, so 70 heroes pass before a pair comes again.
HUES, SHAPES = 10, 7
FIRST_ID = 2
ICONS = {
    "table": "M12 2 21 9v6l-9 7-9-7V9zM12 2 7 13l5 3 5-3zM12 16v6M3 15l4-2m14 2-4-2",
    "log": "M9 6h12M9 12h12M9 18h12M3 6h2M3 12h2M3 18h2",
    "story": "M4 4h16v12h-8l-5 5v-5H4zM8 8h8M8 12h5",
    "replay": "M3 4v5h5M3.5 9A9 9 0 1 1 3 13M10 9l5 3-5 3z",
    "earlier": "M6 5v14M19 5l-9 7 9 7z",
    "later": "M18 5v14M5 5l9 7-9 7z",
    "more": "M4 11h2v2H4zM11 11h2v2h-2zM18 11h2v2h-2z",
}


def hue(view: View, who: str) -> str:
    """The class that sets `--hero` to this character's color."""
    return f"hue-{_pick(_number(view, who), HUES)}"


def emblem(view: View, who: str) -> Markup:
    """A picture to stand beside a name, which screen readers pass over."""
    return _emblem(view.name(who), _number(view, who))


@cache
def icon(name: str) -> Markup:
    return Markup('<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>').format(
        ICONS[name]
    )


@lru_cache(256)
def _emblem(name: str, number: int | str) -> Markup:
    letter = next((sign for sign in name.removeprefix("The ") if sign.isalnum()), "?").upper()
    return Markup('<span class="emblem hue-{} shape-{}" data-letter="{}" aria-hidden="true"></span>').format(
        _pick(number, HUES), _pick(number, SHAPES), letter
    )


def _pick(number: int | str, choices: int) -> int | str:
    return number % choices if isinstance(number, int) else number


def _number(view: View, who: str) -> int | str:
    """An id is the number of the entry that added the hero, so this holds through renames and for every reader.

    Heroes are mostly added one after another, which gives each a color of their own. The rest share a word.
    """
    listing = view.state.roster.get(who)
    if listing is None or listing.npc:
        return "foe"
    if listing.sort != CHARACTER:
        return "team"
    return sum(map(int, re.findall(r"\d+", who))) - FIRST_ID
