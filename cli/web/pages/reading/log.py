"""The log with its filters, and one entry in full."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from markupsafe import Markup

from cli.web.pages.reading.cards import changes
from cli.web.pages.renderer import Page, PageRenderer
from ledger.advice import TO_FILL, Suggestion, suggest
from ledger.audience import JUDGE_ALONE
from ledger.common.amending.amendments import STEPS
from ledger.common.amending.corrections import shares_in
from ledger.entry import Entry
from ledger.errors import LedgerError
from ledger.story.wording import wording_of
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


def entry_page(pages: PageRenderer, number: int) -> Page:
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
        first_wording=first_wording(view, entry),
        changes=changes(next(view.replay(number - 1, number, struck=True))),
        struck=later["struck_by"],
        later=pages.told(map(view.entry, sorted(revisers))),
        mending=_mending(pages, entry) if not view.players else "",
        record=pages.set.blocks(record(view, entry)),
    )
    return Page(f"Entry {number}", "log", body)


def _mending(pages: PageRenderer, entry: Entry) -> Markup:
    """The keypad is there from the start, so that a correction is two taps from wherever the entry is shown."""
    view = pages.view
    buttons = pages.offer(*_ways_to_mend(view, entry))
    if view.history.stands(entry.number) and any(shares_in(entry, view.system)):
        correct = suggest("correct", entry=entry.number, amount=TO_FILL).labelled("Correct")
        buttons += pages.set.keypad(correct, "Should be")
    return buttons


def _ways_to_mend(view: View, entry: Entry) -> Iterator[Suggestion]:
    number = entry.number
    if striker := view.history.struck_by(number):
        if view.history.entry(striker).verb not in STEPS:
            yield suggest("revert", entry=striker).labelled("Bring it back")
        return
    if number > 1 and entry.verb not in STEPS:
        yield suggest("revert", entry=number).labelled("Strike")
    if wording_of(entry)[1]:
        yield suggest("reword", entry=number, text=TO_FILL).labelled("Reword")
    yield from _other_audiences(view, entry)


def _other_audiences(view: View, entry: Entry) -> Iterator[Suggestion]:
    number, audience = entry.number, view.audience(entry)
    if view.is_secret(entry):
        yield suggest("reveal", entry=number).labelled("Show the players")
        for hero in view.player_characters():
            if not audience.includes(hero):
                yield suggest("reveal", entry=number, whisper=(hero,)).labelled(
                    f"Whisper to {view.name(hero)}"
                )
    if audience != JUDGE_ALONE and number > 1 and not entry.amends:
        yield suggest("hide", entry=number).labelled("Make it secret")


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
