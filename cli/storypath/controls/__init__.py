"""Storypath's controls: pools as buttons, the stunts that a roll can afford, the fight and complex actions."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from cli.common import foes
from cli.common.experience import AWARD_THE_PARTY, ExperienceControls
from cli.common.repeats import same_for_others
from cli.storypath.controls import characters, fights, party, pools, stunts
from cli.storypath.controls.parts import PARTS
from cli.storypath.controls.present import PRESENT
from cli.verbs.controls import CHARACTER_MENU, Band, Button, Lineup, Menu, Opens, Reading
from ledger.advice import TO_FILL, Suggestion, suggest
from ledger.entry import Entry
from ledger.names import counted
from ledger.storypath.characters.advancing import Advance
from ledger.storypath.next_steps import NEXT_ROUND
from ledger.storypath.rolls.open_rolls import PoolRolled, successes
from ledger.storypath.state import DEAD, StorypathState
from projections.document import Block, Heading
from projections.lens import sheet_json
from projections.storypath.choices import spenders
from projections.storypath.stunts import stunt_list
from projections.view import View

# How far past the Difficulty a roll's scale is drawn, at least.
SCALE = 4


class StorypathControls(ExperienceControls[StorypathState]):
    gauges: ClassVar = {"Injuries": characters.INJURY_MENU}
    parts = PARTS
    present = PRESENT
    things = "Momentum and complex actions"
    unit = characters.UNIT
    reasons = ("a Deed", "a victory", "a story milestone")
    merits = ("played tonight", "a short-term Deed")
    raises = staticmethod(Advance.raises)
    faces = "The pool's faces, then those that 10s add, as in: 8,10,3,6"

    def menu(self, view: View[StorypathState], name: str, who: str) -> Menu | None:
        if name.startswith(pools.MENU):
            return pools.skill_menu(view, who, name.removeprefix(pools.MENU))
        if name == characters.INJURY_MENU:
            return characters.injury_menu(view, who)
        return characters.sheet_menu(view, who) if name == CHARACTER_MENU else super().menu(view, name, who)

    def table_menu(self, view: View[StorypathState], name: str) -> Menu | None:
        menus = {**party.MENUS, foes.MENU: fights.foes_menu}
        return menus[name](view) if name in menus else super().table_menu(view, name)

    def to_fill(
        self, view: View[StorypathState], verb: str, field: str, given: Mapping[str, Any]
    ) -> Menu | None:
        if (who := given.get("name")) not in view.in_play():
            return None
        match verb, field:
            case "attack", "target":
                return fights.targets(view, who)
            case "attack", "pool":
                return fights.ways_to_attack(view, who, given.get("weapon", ""))
            case "recover", "pool":
                return pools.recoveries(view, who)
            case "stunt", "stunt":
                return stunts.every_stunt(view, who)
            case "stunt", "number":
                return stunts.one_stunt(view, who, given.get("stunt", ""))
            case "stunt", "target":
                return stunts.targets(view, who, given.get("stunt", ""))
        return None

    def of_table(self, view: View[StorypathState]) -> Iterator[Button]:
        if not view.state.scene.round:
            yield Button(Opens(foes.MENU, label="Begin a fight"))
            yield Button(suggest("scene", title=TO_FILL).labelled("New scene"), form=True)
        yield Button(Opens(party.MOMENTUM_MENU, label=f"Momentum {view.state.momentum}"))
        yield Button(Opens(party.ACTIONS_MENU, label="Complex actions"))
        yield AWARD_THE_PARTY

    def next_turn(self, view: View[StorypathState]) -> Suggestion | None:
        return NEXT_ROUND if view.state.scene.round else None

    def lineup(self, view: View[StorypathState]) -> Lineup | None:
        return fights.lineup(view)

    def readings(self, view: View[StorypathState], entry: Entry) -> Iterator[Reading]:
        for roll in (event for event in entry.events if isinstance(event, PoolRolled)):
            title, needed = roll.tell(entry.names_then)[0], max(1, roll.difficulty)
            verdict = f"Success, {roll.threshold} to spend" if roll.threshold else "Success"
            if roll.helping and roll.success:
                verdict = f"{successes(roll.successes)} to give"
            elif not roll.success:
                verdict = "Botch" if roll.botch else "Failure"
            bands = [
                Band("Failure", 0, needed - 1, "bad"),
                Band("Success", needed, max(needed + SCALE, roll.successes), "good"),
            ]
            yield Reading(roll, title, roll.hits, roll.successes, verdict, bands, roll.working())

    def next_steps(self, view: View[StorypathState], entry: Entry) -> Iterator[Button]:
        state = view.state
        acted = spenders(entry)
        for who in (who for who in view.in_play() if who in acted):
            yield from stunts.shortlist(view, who)
        if entry.verb in ("injure", "heal"):
            hurts, number = entry.verb == "injure", entry.command.get("count")
            alive = [who for who in view.in_play() if state.sheets[who].status != DEAD]
            others = [who for who in alive if hurts or state.sheets[who].injuries]
            amount = counted(number or 1, "injury", "injuries") if number or hurts else "in full"
            yield from same_for_others(view, entry, others, f"{'takes' if hurts else 'heals'} {amount}")
        yield from fights.after_arrival(view, entry)

    def panels(self, view: View[StorypathState], who: str) -> Iterator[Block]:
        if sheet_json(view, who)["unspent"]:
            yield Heading("Stunts")
            yield from stunt_list(view, who).blocks


CONTROLS = StorypathControls()
