"""A site's recaps and annuals. They tell the same entries several times over, so each is redacted only once."""

from collections.abc import Callable, Iterator
from functools import partial

from cli.web.pages.reading import annual, recap
from cli.web.pages.renderer import Page, PageRenderer
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.log.history import History
from projections.annual.choosing import Choice, adventures
from projections.annual.report import MOST_ENTRIES
from projections.view import View

# A page's file, and what draws it.
Undrawn = tuple[str, Callable[[], Page]]


class Remembering(View):
    """The players' view, which keeps the entries that it has shown."""

    def __init__(self, view: View, kept: dict[int, Entry]) -> None:
        super().__init__(view.history, True, view.today, cut=view.cut)
        self.kept = kept

    def then(self, history: History) -> View:
        view = super().then(history)
        return Remembering(view, self.kept) if history is self.history and not self.cut else view

    def shown(self, entry: Entry) -> Entry:
        if len(self.kept) > MOST_ENTRIES:
            self.kept.clear()
        if entry.number not in self.kept:
            self.kept[entry.number] = super().shown(entry)
        return self.kept[entry.number]


def issues(pages: PageRenderer, public: Remembering) -> Iterator[Undrawn]:
    """A year at a time, so that its entries are still kept however long the campaign is."""
    to = pages.to
    # Only one hero's player has more in these pages than the others have.
    pages = pages if pages.view.hero else PageRenderer(public, to)
    racked = list(annual.on_the_rack(public))
    waiting = list(adventures(public))
    for session in public.sessions:
        if session.date and (year := Choice(year=int(session.date[:4]))) in racked:
            racked.remove(year)
            yield _annual(pages, year)
        while waiting and waiting[0].first <= session.last:
            yield _annual(pages, Choice(adventure=f"#{waiting.pop(0).first}"))
        yield to("session", number=session.number), partial(recap.session_page, pages, session.number)
    for choice in (*racked, *(Choice(adventure=f"#{adventure.first}") for adventure in waiting)):
        yield _annual(pages, choice)


def _annual(pages: PageRenderer, choice: Choice) -> Undrawn:
    def draw() -> Page:
        try:
            return annual.annual_page(pages, choice)
        except Refusal as too_long:
            return pages.refused(too_long, "sessions")

    return pages.to("annual", **choice._asdict()), draw
