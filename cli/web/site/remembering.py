"""A site shows an entry on several pages. These keep the latest entries, as redacted and worded."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Generic, TypeVar

from markupsafe import Markup

from cli.web.pages.addresses import Addresses
from cli.web.pages.renderer import PageRenderer
from ledger.entry import Entry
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
    def shown(self, entry: Entry) -> Entry:
        return self._shown(entry)

    @cached_property
    def _shown(self) -> _ByNumber[Entry]:
        return _ByNumber(super().shown)


class RememberingRenderer(PageRenderer):
    def __init__(self, view: View, to: Addresses) -> None:
        super().__init__(view, to)
        self._told = _ByNumber(lambda entry: PageRenderer.told(self, [entry], anchored=True))

    def told(self, entries: Iterable[Entry], anchored: bool = False) -> Markup:
        return Markup("".join(map(self._told, entries))) if anchored else super().told(entries)
