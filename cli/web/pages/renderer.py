"""What every page is made with: the frame, and the parts that several of them show."""

import secrets
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from markupsafe import Markup

from cli.application.controls.buttons import Buttons
from cli.verbs.controls import Button
from cli.verbs.games import game_of
from cli.verbs.words import in_words
from cli.web.pages.addresses import Addresses
from cli.web.pages.emblems import emblem
from cli.web.pages.markup import Typesetter, escaped, render
from ledger.advice import Suggestion
from ledger.common.amending.amendments import STEPS
from ledger.common.amending.shares import shares_in
from ledger.entry import Entry
from ledger.errors import LedgerError, Malformed
from ledger.names import capitalized
from projections.document import Block, Heading
from projections.reuse import Reuse
from projections.view import View
from projections.wording.narration import told

# Stands for the latest entry's number in a part that is kept. Nobody can guess it, so no text holds it.
_LATEST = 10**30 + secrets.randbits(96)


class Page(NamedTuple):
    """`tab` is its place in the navigation. With a `desk`, the dock is there even while it is empty.

    `screen` chooses where Help leads, if the tab does not.
    """

    title: str
    tab: str
    body: Markup
    rest: Markup = Markup()
    desk: bool = False
    status: int = 200
    screen: str = ""


class PageRenderer:
    """Makes pages as one reader may see them. They are the same on the server and in a site."""

    def __init__(self, view: View, to: Addresses) -> None:
        self.view = view
        self.to = to
        self.controls = game_of(view.system.name).controls()
        self.set = Typesetter(to)
        self._reuse = to.buttons.reuse if to.buttons and to.buttons.view is view else Reuse(view)

    def whole(self, page: Page, **extras: Any) -> str:
        """A page with its masthead and navigation."""
        tabs = {"": "Table", "log": "Log", "sessions": "Story", "replay": "Replay"}
        more = {"pools": self.controls.things, "audit": "Audit", "stats": "Dice", "rules": "Rules"}
        return self.render("base", page=page, tabs=tabs, more=more, **{"actor": None, "dock": "", **extras})

    def render(self, template: str, **values: Any) -> Markup:
        return render(template, view=self.view, to=self.to, set=self.set, **values)

    def part(self, key: Hashable, draw: Callable[["PageRenderer"], Markup]) -> Markup:
        """Most entries leave most of a page as it was, so a part is drawn again only if what it read has changed.

        `key` must hold whatever `draw` goes by besides the renderer that it is given.
        """
        if not self.to.live or self.to.at:
            return draw(self)
        own = self.to.buttons

        def drawn(view: View) -> Markup:
            return draw(
                PageRenderer(view, Addresses(buttons=own and Buttons(own.application, view, _LATEST)))
            )

        html = self._reuse.made((own and own.actor, key), drawn)
        return Markup(str(html).replace(str(_LATEST), str(self.view.number)))

    def typesetter(self, who: str | None) -> Typesetter:
        return Typesetter(self.to, who)

    def offer(self, *offered: Suggestion | Button) -> Markup:
        """Buttons for those that this reader can follow."""
        return self.set.buttons(offered)

    def told(self, entries: Iterable[Entry], anchored: bool = False, fixing: bool = False) -> Markup:
        """Entries in words. If `anchored`, each can be linked to within the page. With `fixing`, each has Fix this."""
        each = (
            self.set.entry(
                [*told(self.view, entry)],
                self._emblem_of(entry),
                anchored,
                self._fix(entry) if fixing else "",
            )
            for entry in entries
        )
        return Markup("".join(each))

    def report(self, title: str, tab: str, blocks: Iterable[Block], who: str | None = None) -> Page:
        """A card for each heading."""
        cards = self.typesetter(who).cards(blocks)
        return Page(title, tab, self.render("reading/report", title=title, who=who, cards=cards))

    def refused(self, error: LedgerError, tab: str, level: int = 1) -> Page:
        """Why an address has no page. `level` is that of its heading."""
        cause, *advice = (capitalized(in_words(sentence)) for sentence in error.sentences)
        body = self.render("reading/refused", cause=cause, advice=advice, level=level)
        status = 400 if isinstance(error, Malformed) else 404
        return Page("Nothing to show", tab, body, status=status, screen="trouble")

    def _fix(self, entry: Entry) -> str:
        """The way to Fix this, which for a player is only on their own hero's amounts."""
        view = self.view
        if not self.to.buttons or entry.number == 1 or entry.verb in STEPS:
            return ""
        if view.players and (
            entry.secret or all(share.who != view.hero for share in shares_in(view.history, entry))
        ):
            return ""
        address = escaped(self.to("entry", at=None, number=entry.number))
        return f'<a class="fix screen" href="{address}#mend" aria-label="Fix this, entry {entry.number}">Fix this</a>'

    def _emblem_of(self, entry: Entry) -> str:
        """That of the first one whom it names, unless it is about a crowd."""
        if not 1 <= len(entry.names) <= 2:
            return ""
        who = next((who for event in entry.events for who in event.involves()), "")
        return emblem(self.view, who) if self.view.knows(who) else ""


def untitled(blocks: Iterable[Block]) -> tuple[str, list[Block]]:
    """A report's first heading, if it begins with one, and the rest."""
    found = list(blocks)
    return (found[0].text, found[1:]) if found and isinstance(found[0], Heading) else ("", found)
