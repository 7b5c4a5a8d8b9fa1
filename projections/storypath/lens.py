"""Storypath, as the common reports see it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from ledger.advice import Advice
from ledger.entry import Entry
from ledger.later import later
from ledger.names import counted
from ledger.storypath.derived import held_complications
from ledger.storypath.sheets import pool_sheet
from ledger.storypath.state import StorypathState
from projections.document import Block, Cell, Facts, Heading, figure
from projections.lens import Lens
from projections.storypath import actions, characters, scenes
from projections.view import View


class StorypathLens(Lens[StorypathState]):
    transient_keys = ("open_rolls",)
    worded_keys: ClassVar = {"weapons": "weapon"}
    unredacted_keys = (
        "npc player retired absent tier status xp owed attributes skills scale pool defense difficult soft_armor "
        "hard_armor hard_armor_left cover injuries injury_slots conditions severed enhancement moved weapons momentum"
    )

    glance = staticmethod(characters.glance)
    table = staticmethod(scenes.scene_json)
    order = staticmethod(scenes.order)
    table_page = staticmethod(scenes.scene_page)
    workings = later("projections.storypath.workings:rules_behind")
    highlights = later("projections.storypath.highlights:highlights")
    milestones = later("projections.storypath.annual:milestones")
    portrait = later("projections.storypath.annual:portrait")
    pending = later("projections.storypath.choices:PENDING")
    is_up = later("projections.storypath.story:is_up")
    fights = later("projections.storypath.story:fights")

    def page(self, view: View[StorypathState], who: str) -> Iterable[Block]:
        if who == view.state.pool:
            data = pool_sheet(view.state, view.name)
            facts = [("In the pool", figure(data["momentum"], "momentum")), ("Limit", figure(data["limit"]))]
            return Heading(data["name"]), Facts(facts)
        return actions.page(view, who) if who in view.state.actions else characters.page(view, who)

    def consequences(self, view: View[StorypathState], entry: Entry) -> Iterable[str]:
        if entry.verb != "stunt":
            return ()
        from projections.storypath.stunts import untold_effect

        return untold_effect(view, entry)

    def hints(self, view: View[StorypathState], entry: Entry) -> Iterator[Advice]:
        from projections.storypath import choices

        for who in choices.spenders(entry):
            yield from choices.hints(view, who)
        for who in entry.names:
            if who in view.state.actions:
                yield from actions.last_interval_hints(view, who)
        yield from super().hints(view, entry)

    def has_acted(self, view: View[StorypathState], who: str) -> bool:
        return view.state.fight(who).stance.acted

    def opponents(self, view: View[StorypathState]) -> Iterator[Sequence[Cell]]:
        in_round = f", round {view.state.scene.round}" if view.state.scene.round else ""
        yield [Cell(f"Momentum {view.state.momentum}{in_round}")]

    def figures(self, view: View[StorypathState], who: str) -> Sequence[Cell]:
        held = held_complications(view.state.fight(who))
        warnings = (Cell(f"{key} {complication.level}", "warn") for key, complication in held.items())
        return [characters.health(view.state, who), *warnings]

    def hurt(self, view: View[StorypathState], who: str) -> str:
        injuries = view.state.sheets[who].injuries
        return counted(injuries, "injury", "injuries") if injuries else ""


LENS = StorypathLens()
