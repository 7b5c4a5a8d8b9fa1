"""From an address and its query to a page."""

from collections.abc import Callable, Mapping

from cli.verbs.verb import parse_int
from cli.web.pages.reading import accounts, log, recap, replay, reports, sheet, story
from cli.web.pages.renderer import Page, PageRenderer
from cli.web.pages.table import table_page
from ledger.errors import LedgerError, Malformed, StoreError
from ledger.model.state import CHARACTER
from projections.session_log import selected

Query = Mapping[str, str]
LOG_PAGE = 40
STATEMENT_PAGE = 50


def _needed(query: Query, name: str) -> str:
    if name not in query:
        raise Malformed(f'This address lacks its "{name}". Go back, and follow the link again.')
    return query[name]


def _who(pages: PageRenderer, query: Query) -> str:
    return pages.view.find(_needed(query, "name"))


def _number(query: Query, name: str) -> int | None:
    return parse_int(query.get(name), f"The {name}", 0)


def _log(pages: PageRenderer, query: Query) -> Page:
    view = pages.view
    filters = {
        name: query[name] for name in ("search", "character", "session", "kind", "all") if name in query
    }
    try:
        upto = _number(query, "upto")
        if "character" in filters:
            filters["character"] = view.resolver.find(filters["character"])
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
    except StoreError:
        raise
    except LedgerError as error:
        return log.bad_filter_page(pages, filters, error)
    entries = list(found)[::-1]
    older = pages.to("log", **filters, upto=entries[-1].number) if len(entries) > LOG_PAGE else ""
    newer = "" if upto is None else pages.to("log", **filters)
    return log.log_page(pages, entries[:LOG_PAGE], filters, older, newer)


def _statement(pages: PageRenderer, query: Query) -> Page:
    last = parse_int(query.get("last"), "The number of lines", 1, accounts.LONGEST_STATEMENT)
    return accounts.statement_page(
        pages, _who(pages, query), last or STATEMENT_PAGE, query.get("unit"), _number(query, "session")
    )


def _numbered(query: Query) -> int:
    return parse_int(_needed(query, "number"), "The number", 0) or 0


ROUTES: dict[str, Callable[[PageRenderer, Query], Page]] = {
    "": lambda pages, query: table_page(pages),
    "sheet": lambda pages, query: sheet.sheet_page(pages, _who(pages, query)),
    "statement": _statement,
    "chart": lambda pages, query: accounts.chart_page(pages, _who(pages, query), query.get("unit")),
    "history": lambda pages, query: sheet.history_page(
        pages, pages.view.find(_needed(query, "name"), CHARACTER)
    ),
    "why": lambda pages, query: accounts.why_page(
        pages, _who(pages, query), _needed(query, "path"), _number(query, "upto")
    ),
    "log": _log,
    "entry": lambda pages, query: log.entry_page(pages, _numbered(query)),
    "sessions": lambda pages, query: recap.sessions_page(pages, _number(query, "upto")),
    "session": lambda pages, query: recap.session_page(pages, _numbered(query)),
    "briefing": lambda pages, query: story.briefing_page(pages),
    "threads": lambda pages, query: story.threads_page(pages, "all" in query),
    "cast": lambda pages, query: story.cast_page(pages, _number(query, "skip") or 0),
    "dossier": lambda pages, query: story.dossier_page(pages, _needed(query, "name")),
    "standings": lambda pages, query: story.standings_page(pages),
    "goals": lambda pages, query: story.goals_page(pages),
    "requests": lambda pages, query: story.requests_page(pages),
    "replay": lambda pages, query: replay.replay_page(
        pages, pages.view.then(pages.view.today), query.get("name")
    ),
    "pools": lambda pages, query: sheet.pools_page(pages),
    "audit": lambda pages, query: reports.audit_page(pages, query.get("name")),
    "stats": lambda pages, query: reports.stats_page(pages, query.get("name")),
    "rules": lambda pages, query: reports.rules_page(pages),
}


def reads_everything(page: str, query: Query) -> bool:
    """Such a page waits in a queue of its own, and is not made again at every write."""
    return page in ("audit", "stats", "why", "chart", "history") or (
        page == "log" and ("search" in query or "kind" in query)
    )
