"""From an address and its query to a page."""

from collections.abc import Callable, Mapping
from itertools import islice

from cli.verbs.verb import parse_int
from cli.web.pages.pages import Pages
from cli.web.pages.renderer import Page
from cli.web.pages.table import table_page
from ledger.errors import Malformed
from ledger.model.state import CHARACTER
from projections.session_log import selected
from projections.view import View

Query = Mapping[str, str]
LOG_PAGE = 40
STATEMENT_PAGE, LONGEST_STATEMENT = 50, 5000


def _needed(query: Query, name: str) -> str:
    if name not in query:
        raise Malformed(f'This address lacks its "{name}". Go back, and follow the link again.')
    return query[name]


def _who(pages: Pages, query: Query) -> str:
    return pages.view.find(_needed(query, "name"))


def _number(query: Query, name: str) -> int | None:
    return parse_int(query.get(name), f"The {name}", 0)


def _log(pages: Pages, query: Query) -> Page:
    view, upto = pages.view, _number(query, "upto")
    filters = {
        name: query[name] for name in ("search", "character", "session", "kind", "all") if name in query
    }
    if "character" in filters:
        filters["character"] = view.find(filters["character"])
    found = selected(
        view,
        character=filters.get("character"),
        session=_number(query, "session"),
        kind=query.get("kind"),
        search=query.get("search"),
        struck="all" in query,
        last=LOG_PAGE + 1,
        upto=upto,
    )
    entries = list(found)[::-1]
    older = pages.to("log", **filters, upto=entries[-1].number) if len(entries) > LOG_PAGE else ""
    newer = "" if upto is None else pages.to("log", **filters)
    return pages.log(list(islice(entries, LOG_PAGE)), filters, older, newer)


def _statement(pages: Pages, query: Query) -> Page:
    last = parse_int(query.get("last"), "The number of lines", 1, LONGEST_STATEMENT) or STATEMENT_PAGE
    return pages.statement(_who(pages, query), last, query.get("unit"), _number(query, "session"))


def _numbered(query: Query) -> int:
    return parse_int(_needed(query, "number"), "The number", 0) or 0


ROUTES: dict[str, Callable[[Pages, Query], Page]] = {
    "": lambda pages, query: table_page(pages),
    "sheet": lambda pages, query: pages.sheet(_who(pages, query)),
    "statement": _statement,
    "chart": lambda pages, query: pages.chart(_who(pages, query), query.get("unit")),
    "history": lambda pages, query: pages.history(pages.view.find(_needed(query, "name"), CHARACTER)),
    "why": lambda pages, query: pages.why(_who(pages, query), _needed(query, "path")),
    "log": _log,
    "entry": lambda pages, query: pages.entry(_numbered(query)),
    "sessions": lambda pages, query: pages.sessions(_number(query, "upto")),
    "session": lambda pages, query: pages.session(_numbered(query)),
    "replay": lambda pages, query: pages.replay(
        View(pages.view.today, pages.view.players), query.get("name")
    ),
    "pools": lambda pages, query: pages.pools(),
    "audit": lambda pages, query: pages.audit(query.get("name")),
    "stats": lambda pages, query: pages.stats(query.get("name")),
    "rules": lambda pages, query: pages.rules(),
}


def reads_everything(page: str, query: Query) -> bool:
    """Such a page waits in a queue of its own, and is not made again at every write."""
    return page in ("audit", "stats", "why", "chart", "history") or (
        page == "log" and ("search" in query or "kind" in query)
    )
