"""From an address and its query to a page."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from cli.verbs.reports.accounts import Statement, Stats, Why
from cli.verbs.reports.log import Log, ShowEntry
from cli.verbs.reports.story import Standings
from cli.verbs.verb import Query
from cli.web.numbers import number_in
from cli.web.pages.reading import accounts, annual, log, recap, replay, reports, sheet, story
from cli.web.pages.renderer import Page, PageRenderer
from cli.web.pages.table import table_page
from ledger.command import params
from ledger.errors import LedgerError, Malformed, StoreError
from ledger.model.state import CHARACTER
from projections.annual.choosing import Choice
from projections.lens import lens_of
from projections.log import selection
from projections.view import View

# The query of an address.
Address = Mapping[str, str]
Q = TypeVar("Q", bound=Query)
LOG_PAGE = 40
STATEMENT_PAGE = 50


def _needed(query: Address, name: str) -> str:
    if name not in query:
        raise Malformed(f'This address lacks its "{name}". Go back, and follow the link again.')
    return query[name]


def _who(pages: PageRenderer, query: Address) -> str:
    return pages.view.find(_needed(query, "name"))


def _asked(report: type[Q], query: Address) -> Q:
    """The report that an address asks for, checked as on a line. An address may hold other keys."""
    fields = (param for param in params(report) if param.required or param.name in query)
    return report.of({param.name: _needed(query, param.name) for param in fields})


def _log(pages: PageRenderer, query: Address) -> Page:
    view = pages.view
    filters = {
        name: query[name] for name in ("search", "character", "session", "kind", "all") if name in query
    }
    try:
        upto = number_in(query, "upto")
        if "character" in filters:
            filters["character"] = view.cast.find(filters["character"])
        chosen = _asked(Log, {**query, **filters}).filters()
        chosen.update({"struck": "all" in query, "last": LOG_PAGE + 1, "upto": upto})
        found = selection(view, **chosen)
    except StoreError:
        raise
    except LedgerError as error:
        return log.bad_filter_page(pages, filters, error)
    entries = list(found)[::-1]
    older = pages.to("log", **filters, upto=entries[-1].number) if len(entries) > LOG_PAGE else ""
    newer = "" if upto is None else pages.to("log", **filters)
    told = [(entry, pages.told([entry], anchored=True, fixing=True)) for entry in entries[:LOG_PAGE]]
    return log.log_page(pages, told, filters, older, newer)


def _statement(pages: PageRenderer, query: Address) -> Page:
    asked = _asked(Statement, query)
    last = min(asked.last or STATEMENT_PAGE, accounts.LONGEST_STATEMENT)
    return accounts.statement_page(pages, pages.view.find(asked.name), last, asked.unit, asked.session)


def _why(pages: PageRenderer, query: Address) -> Page:
    asked = _asked(Why, query)
    return accounts.why_page(pages, pages.view.find(asked.name), asked.path, number_in(query, "upto"))


def _session(pages: PageRenderer, query: Address) -> Page:
    _needed(query, "number")
    return recap.session_page(pages, number_in(query, "number") or 0)


ROUTES: dict[str, Callable[[PageRenderer, Address], Page]] = {
    "": lambda pages, query: table_page(pages),
    "sheet": lambda pages, query: sheet.sheet_page(pages, _who(pages, query)),
    "statement": _statement,
    "chart": lambda pages, query: accounts.chart_page(pages, _who(pages, query), query.get("unit")),
    "history": lambda pages, query: sheet.history_page(
        pages, pages.view.find(_needed(query, "name"), CHARACTER)
    ),
    "why": _why,
    "log": _log,
    "entry": lambda pages, query: log.entry_page(pages, _asked(ShowEntry, query).number, "thorough" in query),
    "sessions": lambda pages, query: recap.sessions_page(pages, number_in(query, "upto")),
    "session": _session,
    "annuals": lambda pages, query: annual.annuals_page(pages),
    "annual": lambda pages, query: annual.annual_page(pages, _asked(Standings, query).choice()),
    "briefing": lambda pages, query: story.briefing_page(pages),
    "threads": lambda pages, query: story.threads_page(pages, "all" in query),
    "cast": lambda pages, query: story.cast_page(pages, number_in(query, "skip") or 0),
    "dossier": lambda pages, query: story.dossier_page(pages, _needed(query, "name")),
    "standings": lambda pages, query: story.standings_page(pages, _asked(Standings, query)),
    "goals": lambda pages, query: story.goals_page(pages),
    "pending": lambda pages, query: story.pending_page(pages, "every" in query),
    "requests": lambda pages, query: story.requests_page(pages),
    "replay": lambda pages, query: replay.replay_page(
        pages, pages.view.then(pages.view.today), query.get("name")
    ),
    "pools": lambda pages, query: sheet.pools_page(pages),
    "audit": lambda pages, query: reports.audit_page(pages, query.get("name")),
    "stats": lambda pages, query: reports.stats_page(pages, _asked(Stats, query)),
    "rules": lambda pages, query: reports.rules_page(pages),
}


def _keys_of(report: type[Query], *more: str) -> tuple[str, ...]:
    return (*(param.name for param in params(report)), *more)


# What each page reads from its address, besides `at`. It is given nothing else.
_KEYS = {
    **dict.fromkeys(("sheet", "history", "dossier", "replay", "audit"), ("name",)),
    **dict.fromkeys(("annual", "standings"), Choice._fields),
    "stats": ("name", *Choice._fields),
    "statement": _keys_of(Statement),
    "chart": ("name", "unit"),
    "why": _keys_of(Why, "upto"),
    "log": _keys_of(Log, "search", "character", "session", "kind", "all", "upto"),
    "entry": _keys_of(ShowEntry, "thorough"),
    "sessions": ("upto",),
    "session": ("number",),
    "threads": ("all",),
    "cast": ("skip",),
    "pending": ("every",),
}


def read_by(page: str, query: Address) -> Address:
    """The part of a query that the page depends on, so that an unknown key cannot have it made again."""
    return {key: query[key] for key in ("at", *_KEYS.get(page, ())) if key in query}


def reads_everything(page: str, query: Address) -> bool:
    """Such a page waits in a queue of its own, since it may be slow for some reader."""
    return (
        _looks_back(page, query)
        or page in ("audit", "stats", "why", "chart", "history")
        or (page == "log" and ("search" in query or "kind" in query))
    )


def is_kept_up(view: View, page: str, query: Address) -> bool:
    """Whether the page is quick enough, for this reader, to be made again at every write."""
    if page == "why" and view.players:
        lens, key = lens_of(view), query.get("path", "").partition(".")[0]
        return key in (*lens.unredacted_keys.split(), *lens.worded_keys, "lifetime")
    is_quick = page in ("why", "stats") and not _looks_back(page, query)
    return is_quick or not reads_everything(page, query)


def _looks_back(page: str, query: Address) -> bool:
    return page == "annual" or (
        page in ("standings", "stats") and any(key in query for key in Choice._fields)
    )
