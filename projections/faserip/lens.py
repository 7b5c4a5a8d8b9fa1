"""FASERIP's share in the common reports."""

from collections.abc import Iterable
from typing import Any

from ledger.entry import Entry
from ledger.faserip.state import POOL, Faserip
from projections.document import Block, Cell, Line, Table, figure
from projections.faserip import character_sheet
from projections.faserip.reminders import reminders
from projections.lens import Lens
from projections.view import View


class FaseripLens(Lens):
    def sheet(self, view: View, who: str) -> dict[str, Any]:
        return (character_sheet.pool_json if who in view.state.pools else character_sheet.hero_json)(
            view, who
        )

    def page(self, view: View, who: str) -> Iterable[Block]:
        return (character_sheet.pool_page if who in view.state.pools else character_sheet.hero_page)(
            view, who
        )

    def glance(self, view: View, who: str) -> dict[str, Cell]:
        state: Faserip = view.state
        hero = state.heroes[who]
        glance = {"Health": character_sheet.health_cell(hero.body.points, hero.maximum(), "health")}
        if state.word("karma.starting") == "luck" or state.balance(who, "luck"):
            glance["Luck"] = figure(state.balance(who, "luck"), "karma.luck")
        return glance | {
            "Karma": figure(state.balance(who, "earned"), "karma.earned"),
            "Banked": figure(state.balance(who, "advancement"), "karma.advancement"),
            "Status": character_sheet.status_cell(view, who),
        }

    def table(self, view: View) -> dict[str, Any]:
        adventure = view.state.adventure
        return {
            "adventure": adventure.name if adventure and not view.conceals(adventure.entry) else None,
            "pools": [view.sheet(pool) for pool in view.listed(POOL)],
        }

    def table_page(self, view: View) -> Iterable[Block]:
        table = self.table(view)
        if pools := [pool for pool in table["pools"] if not pool["dissolved"]]:
            rows = [
                [it["name"] + " (locked)" * it["locked"], f"{it['balance']:,}", ", ".join(it["members"])]
                for it in pools
            ]
            yield Table(["Team pool", "Karma", "Members"], rows, (1,))
        if table["adventure"]:
            yield Line(f"Adventure: {table['adventure']}")

    def reminders(self, view: View, entry: Entry) -> Iterable[str]:
        return reminders(view, entry)


LENS = FaseripLens()
