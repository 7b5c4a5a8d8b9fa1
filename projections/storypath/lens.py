"""Storypath, as the common reports see it."""

from collections.abc import Iterable, Iterator
from typing import Any

from ledger.entry import Entry
from ledger.storypath.rolls.successes import OpenRollEvent, PoolRolled
from ledger.storypath.sheets import sheet_json
from projections.document import Block, Cell, Facts, Heading, figure
from projections.lens import Lens
from projections.storypath import actions, characters, scenes, stunts
from projections.view import View


class StorypathLens(Lens):
    fleeting = ("open_rolls",)

    def sheet(self, view: View, who: str) -> dict[str, Any]:
        if who in view.state.sheets:
            return dict(characters.sheet(view, who))
        return dict(sheet_json(view.state, who, view.name))

    def page(self, view: View, who: str) -> Iterable[Block]:
        if who == view.state.pool:
            data = self.sheet(view, who)
            facts = [("In the pool", figure(data["momentum"], "momentum")), ("Limit", figure(data["limit"]))]
            return Heading(data["name"]), Facts(facts)
        return actions.page(view, who) if who in view.state.actions else characters.page(view, who)

    def glance(self, view: View, who: str) -> dict[str, Cell]:
        return characters.glance(view, who)

    def table(self, view: View) -> dict[str, Any]:
        return scenes.scene_json(view)

    def table_page(self, view: View) -> Iterable[Block]:
        return scenes.scene_page(view)

    def reminders(self, view: View, entry: Entry) -> Iterator[str]:
        for who in dict.fromkeys(it.who for it in entry.events if isinstance(it, PoolRolled | OpenRollEvent)):
            yield from stunts.prompts(view, who)
        for who in entry.names:
            if who in view.state.actions:
                yield from actions.last_interval_reminders(view, who)


LENS = StorypathLens()
