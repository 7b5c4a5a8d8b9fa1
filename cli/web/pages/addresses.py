"""Where a page's links lead. They are relative, so no page holds a token."""

from functools import lru_cache
from urllib.parse import urlencode

from cli.application.controls.buttons import Buttons

Query = str | int | None


class Addresses:
    """The live server's. `at` is the past point being looked at, which links keep.

    `buttons` are the reader's, if they may act on this page. `caveat` says what is odd about the point.
    """

    live = True

    def __init__(self, at: int | None = None, buttons: Buttons | None = None, caveat: str = "") -> None:
        self.caveat = caveat
        self.at = at
        self.buttons = buttons

    def __call__(self, page: str, **query: Query) -> str:
        """Empty where there is no such page."""
        return _address(page, **{"at": self.at, **query})


@lru_cache(4096, typed=True)
def _address(page: str, /, **query: Query) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return (page or "./") + (f"?{urlencode(given, safe='@:')}" if given else "")
