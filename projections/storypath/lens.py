"""Storypath, as the common reports see it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ledger.advice import Advice
from ledger.entry import Entry
from ledger.names import counted
from ledger.storypath.sheets import pool_sheet, sheet_json
from ledger.storypath.state import StorypathState
from projections.document import Block, Cell, Facts, Heading, figure
from projections.lens import FightTold, Finder, Lens, Moment, Urgency
from projections.storypath import actions, characters, scenes
from projections.view import View


class StorypathLens(Lens[StorypathState]):
    transient_keys = ("open_rolls",)
    unredacted_keys = (
        "npc player retired absent tier status xp owed attributes skills scale defense difficult soft_armor "
        "hard_armor hard_armor_left cover injuries injury_slots conditions severed enhancement moved weapons momentum"
    )

    def sheet(self, view: View[StorypathState], who: str) -> Mapping[str, Any]:
        if who in view.state.sheets:
            return characters.sheet(view, who)
        return sheet_json(view.state, who, view.name)

    def page(self, view: View[StorypathState], who: str) -> Iterable[Block]:
        if who == view.state.pool:
            data = pool_sheet(view.state, view.name)
            facts = [("In the pool", figure(data["momentum"], "momentum")), ("Limit", figure(data["limit"]))]
            return Heading(data["name"]), Facts(facts)
        return actions.page(view, who) if who in view.state.actions else characters.page(view, who)

    def glance(self, view: View[StorypathState], who: str) -> dict[str, Cell]:
        return characters.glance(view, who)

    def table(self, view: View[StorypathState]) -> scenes.SceneJson:
        return scenes.scene_json(view)

    def table_page(self, view: View[StorypathState]) -> Iterable[Block]:
        return scenes.scene_page(view)

    def hints(self, view: View[StorypathState], entry: Entry) -> Iterator[Advice]:
        from ledger.storypath.rolls.open_rolls import OpenRollEvent, PoolRolled
        from projections.storypath import choices

        for who in dict.fromkeys(it.who for it in entry.events if isinstance(it, PoolRolled | OpenRollEvent)):
            yield from choices.hints(view, who)
        for who in entry.names:
            if who in view.state.actions:
                yield from actions.last_interval_hints(view, who)
        yield from super().hints(view, entry)

    def pending(self) -> Mapping[Finder, Urgency]:
        from projections.storypath import choices

        return {choices.open_rolls: Urgency.OPEN}

    def opponents(self, view: View[StorypathState]) -> Iterable[Sequence[Cell]]:
        from projections.storypath import status_line

        return status_line.scene(view)

    def figures(self, view: View[StorypathState], who: str) -> Sequence[Cell]:
        from projections.storypath import status_line

        return status_line.figures(view, who)

    def highlights(self, view: View[StorypathState], entries: Sequence[Entry]) -> Iterable[Moment]:
        from projections.storypath.highlights import highlights

        return highlights(view, entries)

    def fights(self, view: View[StorypathState], entries: Sequence[Entry]) -> Iterable[FightTold]:
        from projections.storypath.story import fights

        return fights(view, entries)

    def workings(self, view: View[StorypathState], who: str, keys: tuple[str, ...]) -> Iterable[str]:
        from projections.storypath.workings import rules_behind

        return rules_behind(view, who, keys)

    def hurt(self, view: View[StorypathState], who: str) -> str:
        injuries = view.state.sheets[who].injuries
        return counted(injuries, "injury", "injuries") if injuries else ""


LENS = StorypathLens()
