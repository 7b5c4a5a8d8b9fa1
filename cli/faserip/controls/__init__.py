"""FASERIP's controls: the sheet as buttons, the fight in order, and rewards with their prices."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from cli.common import foes
from cli.faserip.controls import attacks, characters, effects, fights, rewards
from cli.faserip.controls.parts import PARTS
from cli.faserip.controls.present import PRESENT
from cli.verbs.controls import (
    CHARACTER_MENU,
    Band,
    Button,
    Controls,
    Group,
    Ladder,
    Lineup,
    Menu,
    Opens,
    Reading,
)
from ledger.advice import suggest
from ledger.entry import Entry
from ledger.faserip.karma.buying import unused_by
from ledger.faserip.ranks import COLORS
from ledger.faserip.rolls.feats import is_barred
from ledger.faserip.rolls.results import RollResult
from ledger.faserip.state import RESOURCES, Faserip
from projections.document import Block, Cell
from projections.faserip.advancement import advancement
from projections.faserip.character_sheet import next_step
from projections.faserip.fights.report import conditions
from projections.faserip.mastery import mastery
from projections.lens import sheet_json
from projections.view import View

LONGEST_LADDER = 30
RECENT = 5


class FaseripControls(Controls[Faserip]):
    gauges: ClassVar = {"Health": characters.HEALTH_MENU}
    parts = PARTS
    present = PRESENT
    checks = ("resist",)
    things = "Pools"

    def menu(self, view: View[Faserip], name: str, who: str) -> Menu | None:
        if name == characters.HEALTH_MENU:
            return characters.health_menu(view, who)
        return characters.sheet_menu(view, who) if name == CHARACTER_MENU else None

    def table_menu(self, view: View[Faserip], name: str) -> Menu | None:
        return fights.foes_menu(view) if name == foes.MENU else None

    def to_fill(self, view: View[Faserip], verb: str, field: str, given: Mapping[str, Any]) -> Menu | None:
        who = given.get("who")
        match verb, field:
            case "attack", "target" if isinstance(who, tuple):
                return attacks.targets(view, who, given)
            case "attack", "attack" if isinstance(who, tuple):
                return attacks.means(view.state, who)
            case "attack", "form":
                return attacks.forms(view.state, given)
            case "defend", "attacker" if "name" in given:
                return effects.whom_to_evade(view.state, given["name"])
            case "character add", "count":
                return fights.how_many()
            case "advance", "trait":
                return characters.raises(view, given.get("name"))
            case "deed", "kind":
                return rewards.deeds(view, given)
            case "victory", "foe":
                return rewards.victories(view, given)
        return None

    def unused(self, view: View[Faserip], verb: str, given: Mapping[str, Any]) -> Sequence[str]:
        if verb != "buy" or given.get("sort") != "gear":
            return ()
        return [*unused_by("gear"), *(["karma"] if is_barred(view.state, RESOURCES) else [])]

    def hints(self, view: View[Faserip], verb: str, given: Mapping[str, Any]) -> Mapping[str, str]:
        if verb == "buy" and given.get("sort") == "gear":
            return {
                "resources": "What it costs. Gear far below the hero's own Resources needs no roll.",
                "rank": "Only for gear that is rolled, or serves as a weapon or as armor.",
            }
        if verb != "award" or not rewards.is_split(view, given):
            return {}
        return {
            "amount": "The total. These rules split Karma among all who get it, rounding down.",
            "each": "Give each of them the whole amount instead.",
        }

    def of_table(self, view: View[Faserip]) -> Iterator[Button]:
        if not view.state.fight:
            yield Button(Opens(foes.MENU, label="Begin a fight"))
        yield Button(suggest("deed", who="party").labelled("Deed"))
        yield Button(suggest("victory", who="party").labelled("Victory"))
        yield Button(suggest("award").labelled("Award"), form=True)

    def lineup(self, view: View[Faserip]) -> Lineup | None:
        return fights.lineup(view)

    def notes(self, view: View[Faserip], who: str) -> Sequence[Cell]:
        return [Cell(text) for text in conditions(view.state, who)]

    def readings(self, view: View[Faserip], entry: Entry) -> Iterator[Reading]:
        for roll in entry.events_of(RollResult):
            lowest = [max(1, face) for face in view.state.ladder.named(roll.column).lowest]
            spans = zip(COLORS, lowest, [*lowest[1:], 101], strict=True)
            outcome = roll.result or ("success" if roll.success else "failure")
            if roll.success is None:
                outcome = f"{roll.result} so far".lstrip()
            yield Reading(
                roll,
                roll.tell(entry.names_then)[0],
                roll.die,
                roll.total,
                f"{roll.color.capitalize()}, {outcome}",
                [Band(color, low, above - 1, color) for color, low, above in spans if low < above],
                f"rolled {roll.die}, +{roll.karma} Karma" if roll.karma else "",
            )

    def next_steps(self, view: View[Faserip], entry: Entry) -> Iterator[Button]:
        yield from fights.after_foes_arrive(view, entry)
        yield from effects.rest_of_the_wait(entry)
        yield from characters.next_steps(view.state, entry)

    def session_awards(self, view: View[Faserip], who: str) -> Sequence[Button]:
        return rewards.session_awards(view.state, who)

    def between_sessions(self, view: View[Faserip], who: str) -> Iterator[Group]:
        yield from characters.between_sessions(view, who)
        yield rewards.deeds_from_home(view.state, who)

    def panels(self, view: View[Faserip], who: str) -> Iterator[Block]:
        return self.history(view, who, RECENT)

    def history(self, view: View[Faserip], who: str, last: int | None = None) -> Iterator[Block]:
        yield from advancement(view, who, last).blocks
        if view.state.heroes[who].stunts:
            yield from mastery(view, who, last).blocks

    def ladders(self, view: View[Faserip], who: str) -> Iterator[Ladder]:
        goal = view.state.number("stunts.mastery")
        for name, stunt in sheet_json(view, who)["stunts"].items() if goal <= LONGEST_LADDER else ():
            steps = [view.state.stunt_needs(successes) for successes in range(goal)]
            yield Ladder(name, goal if stunt["mastered"] else stunt["successes"], steps, next_step(stunt))


CONTROLS = FaseripControls()
