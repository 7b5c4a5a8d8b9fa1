"""A site shows an entry on several pages. These keep the latest entries, as read, redacted and worded."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Generic, TypeVar

from markupsafe import Markup

from cli.web.pages.addresses import Addresses
from cli.web.pages.renderer import PageRenderer
from ledger.entry import Entry
from ledger.log.entries import Log
from ledger.log.history import History
from projections.view import View

T = TypeVar("T")
# Enough for a page of the log, a part of the replay and a long session.
REMEMBERED = 2048


class _ByNumber(Generic[T]):
    def __init__(self, make: Callable[[Entry], T]) -> None:
        self._make = make
        self._made: dict[int, tuple[int, T]] = {}

    def __call__(self, entry: Entry) -> T:
        slot = entry.number % REMEMBERED
        if slot not in self._made or self._made[slot][0] != entry.number:
            self._made[slot] = entry.number, self._make(entry)
        return self._made[slot][1]


class RememberingView(View):
    @classmethod
    def like(cls, view: View) -> "RememberingView":
        log = Log(view.history.log.store, view.system, REMEMBERED)
        today = History(log, view.today.number)
        return cls(today.at(view.number), view.players, today, view.hero)

    def shown(self, entry: Entry) -> Entry:
        return self._shown(entry)

    def for_players(self) -> View:
        return self._for_players

    @cached_property
    def _shown(self) -> _ByNumber[Entry]:
        return _ByNumber(super().shown)

    @cached_property
    def _for_players(self) -> View:
        return self if self.players and not self.hero else RememberingView(self.history, True, self.today)


class RememberingRenderer(PageRenderer):
    def __init__(self, view: View, to: Addresses) -> None:
        super().__init__(view, to)
        self._told = _ByNumber(lambda entry: PageRenderer.told(self, [entry], anchored=True))

    def told(self, entries: Iterable[Entry], anchored: bool = False) -> Markup:
        return Markup("".join(map(self._told, entries))) if anchored else super().told(entries)
