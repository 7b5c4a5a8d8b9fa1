"""The reports of every game system. Each imports its projection when it is read, since most are not."""

from typing import Any

import projections
from cli.verbs.filters import FROM, LAST, LOG_FILTERS, SESSION, with_numbers
from cli.verbs.verb import needed, optional, parse_int, report
from ledger.grammar import opt
from projections import Report, View
from projections.document import Verbatim
from projections.session_log import entry_in_full, replay, replay_span, streamed_log
from projections.sheets import lazy_status

ANY_NAME = optional("name", refers="any")
POINTS = (needed("start", "POINT", refers="point"), optional("end", "POINT", refers="point"))
FORM = opt("Text, unless given.", name="form", flag="--format", choices=("text", "markdown", "discord"))
TO = opt("End at this point.", "POINT", name="end", flag="--to", refers="point")
UNIT = opt("What to count, where the game has several things.", "UNIT", name="unit", flag="--of")
BETWEEN_MESSAGES = "\n\n----- next message -----\n\n"


@report("status", "Reports", "status")
def status(view: View) -> Report:
    """Show the table at a glance."""
    return lazy_status(view)


@report("show", "Reports", "show Ada", needed("name", refers="any"))
def show(view: View, name: str) -> Report:
    """Show a character's sheet, or anything else that has a name."""
    return projections.sheet(view, name)


@report("log", "Reports", "log --character Ada --last 10", *LOG_FILTERS)
def log(view: View, **filters: Any) -> Report:
    """List what has happened, entry by entry."""
    return streamed_log(view, **with_numbers(filters))


@report("entry", "Reports", "entry 12", needed("number", "N"))
def entry(view: View, number: str) -> Report:
    """Show one entry in full: its command, dice, events and hash."""
    return entry_in_full(view, parse_int(number, "N") or 0)


@report(
    "statement", "Reports", "statement Ada --last 20", needed("name", refers="any"), FROM, SESSION, LAST, UNIT
)
def statement(view: View, **filters: Any) -> Report:
    """List every gain, loss and payment, with running balances."""
    return projections.statement(view, **with_numbers(filters))


@report("recap", "Reports", "recap --session 3 --format discord", SESSION, FORM)
def recap(view: View, session: str | None = None, form: str = "text") -> Report:
    """Tell the evening in brief, without secrets.

    The discord format has no tables and mentions nobody, and comes in pieces of at most 2,000 characters.
    """
    from projections.exports.chat import discord, markdown
    from projections.story.recap import recap

    evening = recap(view, parse_int(session, "--session", 0))
    if form == "text":
        return evening
    pieces = discord(evening.blocks) if form == "discord" else [markdown(evening.blocks)]
    return Report({**evening.data, "pieces": pieces}, [Verbatim(BETWEEN_MESSAGES.join(pieces))])


@report("stats", "Reports", "stats Ada", ANY_NAME)
def stats(view: View, name: str | None = None) -> Report:
    """Weigh the dice against the odds, and chart gains and spending.

    Dice that the ledger rolled and dice entered by hand are tested for fairness apart.
    """
    from projections.stats import stats

    return stats(view, name)


@report("rules", "Campaign", "rules")
def rules(view: View) -> Report:
    """List every setting, with its value and meaning."""
    from projections.rulebook import rulebook

    return rulebook(view)


@report("audit", "History", "audit Ada", ANY_NAME)
def audit(view: View, name: str | None = None) -> Report:
    """Reconcile the books, and list what the Judge may want to weigh.

    Every command is decided again from its recorded dice. Findings, such as a roll that was undone and made
    again, exit 0. Books that do not balance exit 1.
    """
    from projections.audit import audit

    return audit(view, name)


@report("diff", "History", "diff session:1 session:2", *POINTS)
def diff(view: View, start: str, end: str | None = None) -> Report:
    """Show what changed on the sheets between two points, or since one.

    A POINT is an entry number, session:N, a date or a mark. A session or a date means its end.
    """
    from projections.history.diff import diff

    return diff(view, start, end)


@report(
    "why",
    "History",
    "why Ada karma.earned",
    needed("name", refers="any"),
    needed("path", refers="path"),
    LAST,
)
def why(view: View, name: str, path: str, last: str | None = None) -> Report:
    """Trace a number on a sheet to the entries and rules that made it.

    PATH is a key of `show --json`, with dots between its parts. A part of one will do, such as `agility`.
    """
    from projections.history.why import why

    return why(view, name, path, parse_int(last, "--last"))


@report("replay", "History", "replay --session 2", FROM, TO, SESSION)
def retell(
    view: View, start: str | None = None, end: str | None = None, session: str | None = None
) -> Report:
    """Retell the campaign from its entries, with the numbers that each changed."""
    return replay(view, *replay_span(view, start, end, parse_int(session, "--session", 0)))


REPORTS = (status, show, log, entry, statement, recap, stats, rules, audit, diff, why, retell)
