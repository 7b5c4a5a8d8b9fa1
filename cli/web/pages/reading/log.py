"""The log with its filters, and one entry in full."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from markupsafe import Markup

from cli.application.controls.fixes import fixes
from cli.web.pages.reading.cards import changes
from cli.web.pages.renderer import Page, PageRenderer
from ledger.entry import Entry
from ledger.errors import LedgerError
from projections.lens import lens_of
from projections.log import first_wording, game_date, record
from projections.revisions import revised
from projections.view import View


def log_page(
    pages: PageRenderer,
    entries: Sequence[tuple[Entry, Markup]],
    filters: Mapping[str, str],
    older: str,
    newer: str,
) -> Page:
    """`entries` are newest first, each with its telling. `older` and `newer` lead to the pages either side."""
    view = pages.view
    days = [
        (session, _session_title(view, session), day, date, Markup("".join(told for _, told in run)))
        for (session, day, date), run in groupby(entries, lambda listed: _when(view, listed[0]))
    ]
    found = pages.render("reading/entries", days=days, older=older, newer=newer)
    return Page("Log", "log", _filters(pages, filters), found)


def bad_filter_page(pages: PageRenderer, filters: Mapping[str, str], error: LedgerError) -> Page:
    """The form as it was filled in, above what is wrong with it."""
    refused = pages.refused(error, "log", level=2)
    return refused._replace(body=_filters(pages, filters), rest=refused.body)


def entry_page(pages: PageRenderer, number: int, thorough: bool = False) -> Page:
    view = pages.view
    entry = view.entry(number)
    later = revised(view, number)
    reworded = [later for later in view.history.state.reworded.get(number, ()) if not view.conceals(later)]
    revisers = [*filter(None, [later["struck_by"]]), *later["corrected_by"], *reworded]
    body = pages.render(
        "reading/entry",
        entry=entry,
        session_title=_session_title(view, entry.session),
        game_time=view.game_time(number),
        told=pages.told([entry]),
        explanations=lens_of(view).explanations(view, entry),
        first_wording=first_wording(view, entry),
        changes=changes(next(view.replay(number - 1, number, struck=True))),
        struck=later["struck_by"],
        later=pages.told(map(view.entry, sorted(revisers))),
        fix_this=_fix_this(pages, number, thorough),
        record=pages.set.blocks(record(view, entry)),
    )
    return Page(f"Entry {number}", "log", body)


def _fix_this(pages: PageRenderer, number: int, thorough: bool) -> Markup:
    """The keypad is there from the start, so that a correction is two taps from wherever the entry is shown."""
    if not pages.to.buttons:
        return Markup()
    found = fixes(pages.to.buttons, number, thorough)
    conflicts = found.in_the_way.conflicts if found.in_the_way else ()
    return pages.render(
        "reading/fix",
        number=number,
        found=found,
        keypad=found.correct and pages.set.keypad(found.correct.ways, found.correct.label),
        ways=pages.offer(*found.ways),
        in_the_way=[(pages.told([pages.view.entry(later)]), reason) for later, reason in conflicts],
    )


def _filters(pages: PageRenderer, filters: Mapping[str, str]) -> Markup:
    """A choice that the address gives and the list lacks is added to it, so the form always shows the address."""
    view, roster = pages.view, pages.view.state.roster
    characters = {
        who: view.name(who) for who in view.history.state.roster if view.sees(who) and not roster[who].minion
    }
    titles = {verb: command.titled() for verb, command in view.system.commands.items()}
    kinds = dict(sorted(titles.items(), key=lambda kind: kind[1]))
    if who := filters.get("character"):
        characters.setdefault(who, view.name(who) if who in roster else who)
    if kind := filters.get("kind"):
        kinds.setdefault(kind, kind)
    return pages.render("reading/log", filters=filters, characters=characters, kinds=kinds)


def _when(view: View, entry: Entry) -> tuple[int | None, str, str]:
    """An entry's session and day, and its date in the game if there is a calendar."""
    return entry.session, entry.day, game_date(view, entry)


def _session_title(view: View, session: int | None) -> str | None:
    """None if the session has no page, as when its start was struck or it is known only from an old log."""
    if session is None or not view.state.has_played(session):
        return None
    return view.session(session).title
