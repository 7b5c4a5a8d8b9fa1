"""What every page is made with: the frame, and the parts that several of them show."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from cli.verbs.games import game_of
from cli.web.pages.addresses import Addresses
from cli.web.pages.markup import Typesetter, render
from ledger.entry import Entry
from ledger.model.changes import Change
from projections.document import Block, Heading
from projections.lens import lens_of
from projections.narration import told
from projections.sheets import role
from projections.view import View


class Page(NamedTuple):
    """`tab` is its place in the navigation. With a `desk`, the dock is there even while it is empty."""

    title: str
    tab: str
    body: Markup
    rest: Markup = Markup()
    desk: bool = False
    focus: str | None = None


class PageRenderer:
    def __init__(self, view: View, to: Addresses) -> None:
        self.view = view
        self.to = to
        self.kit = game_of(view.system.name).kit()
        self.set = Typesetter(to)

    def whole(self, page: Page, **extras: Any) -> str:
        """A page with its masthead and navigation."""
        tabs = {"": "Table", "log": "Log", "sessions": "Story", "replay": "Replay"}
        more = {"pools": self.kit.things, "audit": "Audit", "stats": "Dice", "rules": "Rules"}
        return self.render("base", page=page, tabs=tabs, more=more, **{"actor": None, "dock": "", **extras})

    def render(self, template: str, **values: Any) -> Markup:
        return render(template, view=self.view, to=self.to, set=self.set, **values)

    def card(self, who: str) -> Markup:
        glance = lens_of(self.view).glance(self.view, who)
        return self.render(
            "glance", who=who, role=role(self.view, who), glance=glance, own=self.typesetter(who)
        )

    def told(self, entries: Iterable[Entry], changes: Sequence[Change] = ()) -> Markup:
        return self.set.blocks(line for entry in entries for line in told(self.view, entry, changes))

    def sheet_cards(self, who: str) -> list[Markup]:
        return self.typesetter(who).sections(lens_of(self.view).page(self.view, who))

    def report(
        self, title: str, tab: str, blocks: Iterable[Block], who: str | None = None, titled: bool = True
    ) -> Page:
        """If `titled`, a report's own first heading is the page's."""
        heading, blocks = untitled(blocks) if titled else ("", blocks)
        cards = self.typesetter(who).cards(blocks)
        return Page(
            heading or title, tab, self.render("report", title=heading or title, who=who, cards=cards)
        )

    def typesetter(self, who: str | None) -> Typesetter:
        return Typesetter(self.to, who)


def untitled(blocks: Iterable[Block]) -> tuple[str, list[Block]]:
    found = list(blocks)
    return (found[0].text, found[1:]) if found and isinstance(found[0], Heading) else ("", found)
