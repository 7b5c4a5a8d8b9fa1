"""The names of a site's files."""

from bisect import bisect_right
from collections.abc import Sequence
from urllib.parse import urlencode

from cli.web.pages.addresses import Addresses, Query
from projections.statements import main_unit, units_of
from projections.view import View

LOG_PAGE = 200


class Files(Addresses):
    """Names come from ids and numbers, never from users' text. `logged` are the entries in the site's log."""

    live = False

    def __init__(self, view: View, logged: Sequence[int]) -> None:
        super().__init__()
        self.view = view
        self.logged = logged

    def __call__(self, page: str, **query: Query) -> str:
        who = str(query.get("name") or "")
        if who and who not in self.view.state.roster:
            return ""  # The replay also shows those whose coming was later struck.
        match page:
            case "why" | "requests" | "pending":
                return ""
            case "dossier":
                return "" if self.view.state.roster[who].minion else f"dossier-{who[1:]}.html"
            case "entry":
                return self._entry(int(query["number"] or 0))
            case "replay":
                point = urlencode({name: value for name, value in query.items() if value})
                return f"replay.html#{point}" if point else "replay.html"
            case "sheet" | "history":
                return f"{page}-{who[1:]}.html"
            case "statement" if not units_of(self.view, who):
                return ""
            case "statement":
                unit = query.get("unit") or main_unit(self.view, who)
                units = list(self.view.system.units(self.view.state).values())
                return f"statement-{who[1:]}-{units.index(str(unit))}.html" if unit in units else ""
            case "annual" if query.get("adventure"):
                return f"annual-adventure-{str(query['adventure']).removeprefix('#')}.html"
            case "annual" if query.get("year"):
                return f"annual-{query['year']}.html"
            case "session":
                return f"session-{query['number']}.html"
        return f"{page or 'index'}.html"

    def log_part(self, part: int) -> str:
        """They count from 1, and the last is where the log opens. Empty if there is no such part."""
        parts = max(1, -(-len(self.logged) // LOG_PAGE))
        return "log.html" if part == parts else f"log-{part}.html" if 0 < part < parts else ""

    def _entry(self, number: int) -> str:
        place = bisect_right(self.logged, number) - 1
        if place < 0 or self.logged[place] != number:
            return ""
        return f"{self.log_part(place // LOG_PAGE + 1)}#entry-{number}"
