"""The campaign at one entry, on a timeline that is marked with its sessions."""

from collections import deque
from collections.abc import Iterator
from math import ceil
from operator import attrgetter

from markupsafe import Markup

from cli.web.pages.reading.cards import moment, party_card
from cli.web.pages.reading.sheet import sheet_panels
from cli.web.pages.renderer import Page, PageRenderer
from ledger.common.sessions import SessionStarted
from ledger.entry import Entry
from ledger.log.cuts import Cut
from ledger.log.read_models.sessions import Sitting
from ledger.model.state import CHARACTER
from projections.periods import period
from projections.view import ReplayStep, View

# A longer campaign has this many of its sessions marked, spread over the timeline.
MOST_MARKS = 12
# And this many in its list. The timeline reaches the others.
MOST_LISTED = 150


def replay_page(pages: PageRenderer, now: View, name: str | None) -> Page:
    """The view of `pages` is the point that the replay has reached, on a timeline that ends `now`."""
    number, roster = pages.view.number, now.state.roster
    who = now.find(name, CHARACTER) if name else None
    cast = [member for member in now.listed() if member == who or not roster[member].minion]
    if (cut := pages.view.cut) and cut.is_retimed:
        step = _last_to_happen(pages.view, cut)
    else:
        step = next(now.replay(number - 1, number, struck=True))
        pages.view = step.view  # It is the same, and has its state already.
    body = pages.render(
        "reading/replay",
        now=now,
        who=who,
        cast=[member for member in cast if pages.to.live or not roster[member].npc],
        marks=_marks(now),
        sessions=_near(now, pages.view),
        earlier=next(session_starts(now, 0, number - 1, newest_first=True), None),
        later=next(session_starts(now, number), None),
        moment=moment(step, PageRenderer(now, pages.to).told([step.entry], anchored=True)),
        party=[party_card(pages, hero) for hero in pages.view.player_characters()] or [nobody_yet(pages)],
        sheet=replayed_sheet(pages, who) if who else [],
    )
    return Page("Replay", "replay", body)


def _last_to_happen(view: View, cut: Cut) -> ReplayStep:
    """The last step of its last session. The sheets beside it are the view's own."""
    steps = period(view, session=cut.sessions[-1].number) if cut.sessions else period(view)
    last = deque(steps.replay(), 1)
    return last[0] if last else next(view.whole.replay(view.number - 1, view.number, struck=True))


def nobody_yet(pages: PageRenderer) -> Markup:
    return pages.render("reading/notice", text="No hero is in play at this point.")


def not_joined(pages: PageRenderer) -> Markup:
    return pages.render("reading/notice", text="This character has not joined the campaign yet.")


def replayed_sheet(pages: PageRenderer, who: str) -> list[Markup]:
    view = pages.view
    if who not in view.state.roster or not view.sees(who):
        return [not_joined(pages)]
    return [*has_left(pages, who), *sheet_panels(pages, who)]


def has_left(pages: PageRenderer, who: str) -> list[Markup]:
    """A notice, if the character has retired."""
    if not pages.view.state.roster[who].retired:
        return []
    text = f"{pages.view.name(who)} has left the campaign by this point. This is the sheet as it was left."
    return [pages.render("reading/notice", text=text)]


def session_starts(
    view: View, after: int = 0, upto: int | None = None, newest_first: bool = False
) -> Iterator[Entry]:
    """Those that were played here, as they lie in the log."""
    if upto == 0:
        return iter(())
    found = view.entries(after, upto, tag=f"kind:{SessionStarted.kind}", newest_first=newest_first)
    return (
        entry for entry in found if entry.session is not None and not entry.events_of(SessionStarted)[0].past
    )


def _marks(now: View) -> list[Sitting]:
    """Sessions that were played here, in the order of the log."""
    played = sorted((session for session in now.sessions if not session.past), key=attrgetter("first"))
    return played[:: ceil(len(played) / MOST_MARKS) or 1]


def _near(now: View, view: View) -> list[Sitting]:
    """The sessions around the point that is shown."""
    sessions = now.sessions
    place = len(view.cut.sessions) if view.cut else sum(session.first <= view.number for session in sessions)
    first = max(0, min(place - MOST_LISTED // 2, len(sessions) - MOST_LISTED))
    return sessions[first : first + MOST_LISTED]
