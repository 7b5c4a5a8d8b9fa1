"""GURPS's controls: the sheet as buttons, each ability's stunts with their prices, and links."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, ClassVar

from cli.common import foes
from cli.common.experience import AWARD_THE_PARTY, ExperienceControls
from cli.common.repeats import same_for_others
from cli.gurps.controls import abilities, characters, party
from cli.gurps.controls.parts import PARTS
from cli.gurps.controls.present import PRESENT
from cli.verbs.controls import CHARACTER_MENU, Band, Button, Menu, Opens, Reading
from ledger.entry import Entry
from ledger.gurps.characters.points import Advance
from ledger.gurps.rolls import WAYS, SuccessRolled, itemised, outcome
from ledger.gurps.state import GurpsState
from projections.document import Block
from projections.gurps.stunts import latest_stunts, stunt_history
from projections.view import View

RECENT = 10
# What the amount of each of these verbs does.
VITALS = {
    "damage": "loses {} HP",
    "heal": "regains {} HP",
    "fatigue": "loses {} FP",
    "recover": "regains {} FP",
}


class GurpsControls(ExperienceControls[GurpsState]):
    gauges: ClassVar = {"HP": characters.HP_MENU, "FP": characters.FP_MENU}
    parts = PARTS
    present = PRESENT
    things = "Links"
    unit = characters.UNIT
    reasons = ("the adventure", "good roleplaying", "a victory")
    merits = ("played tonight", "good roleplaying")
    raises = staticmethod(Advance.raises)
    faces = "Three faces for each roll, as in: 3,4,2"

    def menu(self, view: View[GurpsState], name: str, who: str) -> Menu | None:
        if name.startswith(abilities.MENU):
            return abilities.ability_menu(view, who, name.removeprefix(abilities.MENU))
        if name in (characters.HP_MENU, characters.FP_MENU):
            return characters.vital_menu(view, who, name)
        return characters.sheet_menu(view, who) if name == CHARACTER_MENU else super().menu(view, name, who)

    def table_menu(self, view: View[GurpsState], name: str) -> Menu | None:
        return party.MENUS[name](view) if name in party.MENUS else super().table_menu(view, name)

    def to_fill(self, view: View[GurpsState], verb: str, field: str, given: Mapping[str, Any]) -> Menu | None:
        return characters.CRIPPLED_FOR if (verb, field) == ("cripple", "length") else None

    def of_table(self, view: View[GurpsState]) -> Iterator[Button]:
        yield AWARD_THE_PARTY
        yield Button(Opens(party.TIME_MENU, label="Time passes"))
        if len(party.able_to_link(view)) > 1:
            yield Button(Opens(party.LINK_MENU, label="Link powers"))
        yield Button(Opens(foes.MENU, label="Add foes"))

    def readings(self, view: View[GurpsState], entry: Entry) -> Iterator[Reading]:
        for roll in (event for event in entry.events if isinstance(event, SuccessRolled) and event.faces):
            total = sum(roll.faces)
            parts = f" ({itemised(roll.trait, roll.base, roll.modifiers)})" if roll.modifiers else ""
            working = f"{'+'.join(map(str, roll.faces))} against {roll.target}{parts}"
            title, bands = roll.tell(entry.names_then)[0], list(_bands(view.state, roll.target))
            yield Reading(roll, title, total, total, roll.verdict.capitalize(), bands, working)

    def next_steps(self, view: View[GurpsState], entry: Entry) -> Iterator[Button]:
        if entry.verb in VITALS:
            what = VITALS[entry.verb].format(entry.command["amount"])
            yield from same_for_others(view, entry, view.in_play(), what)
        yield from abilities.after_use(view, entry)

    def panels(self, view: View[GurpsState], who: str) -> Iterator[Block]:
        return latest_stunts(view, who, RECENT)

    def history(self, view: View[GurpsState], who: str) -> Iterator[Block]:
        yield from stunt_history(view, who).blocks


def _bands(state: GurpsState, target: int) -> Iterator[Band]:
    for succeeds, run in groupby(sorted(WAYS), lambda total: outcome(state, total, target)[0]):
        totals = list(run)
        yield Band("Success" if succeeds else "Failure", totals[0], totals[-1], "good" if succeeds else "bad")


CONTROLS = GurpsControls()
