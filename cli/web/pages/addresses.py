"""Where a page's links lead. They are relative, so no page holds a token."""

from functools import lru_cache
from urllib.parse import urlencode

from cli.application.controls.buttons import Buttons
from projections.view import View

Query = str | int | None


class Addresses:
    """The live server's. `at` is the past point being looked at, which links keep.

    `buttons` are the reader's, if they may act on this page. `caveat` says what is odd about the point.
    """

    live = True

    def __init__(self, at: Query = None, buttons: Buttons | None = None, caveat: str = "") -> None:
        self.caveat = caveat
        self.at = at
        self.buttons = buttons

    def __call__(self, page: str, **query: Query) -> str:
        """Empty where there is no such page."""
        return _address(page, **{"at": self.at, **query})


def point_of(view: View, asked: str) -> Query:
    """How links name the point that was asked for. An entry's number will do, unless things were recorded late."""
    return asked.strip() if view.cut and view.cut.is_retimed else view.number


@lru_cache(4096, typed=True)
def _address(page: str, /, **query: Query) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return (page or "./") + (f"?{urlencode(given, safe='@:')}" if given else "")
