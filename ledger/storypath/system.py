"""Storypath, as the core sees it. Every command loads this, so a method imports the rules that it needs."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar

from ledger.command import Command
from ledger.errors import Refusal
from ledger.later import later
from ledger.model.presets import presets_beside
from ledger.model.settings import Rules
from ledger.model.state import CHARACTER
from ledger.names import NameOf, key
from ledger.spans import SettingName, say
from ledger.storypath import derived
from ledger.storypath.events import StorypathDecision, emit_all
from ledger.storypath.invariants import invariant_faults
from ledger.storypath.settings import SETTINGS
from ledger.storypath.sheets import sheet_json
from ledger.storypath.state import ACTION, DEAD, GRAPPLED, POOL, StorypathState
from ledger.system import System


class Storypath(System[StorypathState]):
    name = "storypath"
    presets = presets_beside(__file__, "scion")
    preset = "scion"
    settings = SETTINGS
    state_type = StorypathState
    sorts = (CHARACTER, POOL, ACTION)
    accounts: ClassVar[Mapping[str, str]] = {"xp": "XP", "momentum": "Momentum"}
    earnings = "xp"
    gauged = ("unspent", "enhancement", "defense", "injuries")

    import_formats = later("ledger.storypath.importers:FORMATS")
    facts = later("ledger.storypath.facts:FACTS")
    odds = later("ledger.storypath.odds:of_rolls")
    suggest = later("ledger.storypath.completion:suggestions")

    def begin(self, decision: StorypathDecision) -> None:
        from ledger.storypath.rolls import momentum

        decision.emit(momentum.MomentumPoolOpened(who=decision.new_id()))

    def decide(self, decision: StorypathDecision, command: Command) -> None:
        command.decide(decision)
        # These can change the number of injury slots, or of player characters.
        if command.verb in ("advance", "character edit", "character retire", "rules set"):
            from ledger.storypath.characters import injuries
            from ledger.storypath.rolls import momentum

            for who in list(decision.state.sheets) if command.verb == "rules set" else command.mentions():
                if who in decision.state.sheets:
                    emit_all(decision, injuries.update_status(decision.state, who))
            momentum.trim(decision)

    def retire(self, decision: StorypathDecision, who: str) -> None:
        from ledger.storypath.characters import grapples
        from ledger.storypath.combat import scenes
        from ledger.storypath.rolls import successes

        successes.close_all(decision, who)
        emit_all(decision, grapples.release(decision.state, who))
        scenes.leave_scene(decision, who)

    def check_rules(self, state: StorypathState, rules: Rules) -> None:
        from ledger.storypath.stunts.table import stunt_table

        for setting in ("traits.attributes", "traits.skills", "roll.degrees", "combat.resilience"):
            if not rules[setting]:
                raise Refusal(say(SettingName(setting), " cannot be empty."), "Give names joined by commas.")
        attributes = rules["traits.attributes"]
        traits = [*attributes, *rules["traits.skills"]]
        if len({key(trait) for trait in traits}) < len(traits) or {"+", "="} & set("".join(traits)):
            raise Refusal("Each Skill and Attribute needs a name of its own, without + or =.", "Rename one.")
        for trait in (rules["combat.initiative"], *rules["combat.resilience"]):
            if trait not in attributes:
                raise Refusal(
                    say(f'Combat rolls "{trait}", which is not in ', SettingName("traits.attributes"), "."),
                    "Set both together.",
                )
        for stunt in stunt_table(rules).values():
            if GRAPPLED in (stunt.complication, stunt.name):
                raise Refusal(
                    f"Only a grapple inflicts {GRAPPLED}.", f'Give {stunt.name} the effect "grapple".'
                )

    def sheet(self, state: StorypathState, who: str, name_of: NameOf) -> dict[str, Any]:
        return dict(sheet_json(state, who, name_of))

    def is_dead(self, state: StorypathState, who: str) -> bool:
        return who in state.sheets and state.sheets[who].status == DEAD

    def gauges(self, state: StorypathState, who: str) -> Mapping[str, int | str]:
        if who == state.pool:
            return {"momentum": state.momentum}
        if action := state.actions.get(who):
            return {
                "milestones": ":".join(str(side.milestones) for side in action.sides),
                "intervals used": ":".join(
                    f"{side.used}/{side.allowed}" if side.allowed else str(side.used) for side in action.sides
                ),
            }
        if not (sheet := state.sheets.get(who)):
            return {}
        return {
            "unspent": derived.unspent(sheet.fight),
            "enhancement": derived.waiting_enhancement(sheet.fight),
            "defense": derived.defense(state, who),
            "injuries": sheet.injuries,
            "xp": state.balance(who, "xp"),
        }

    def has_timers(self, state: StorypathState, who: str) -> bool:
        return False

    def faults(self, state: StorypathState, involved: Iterable[str]) -> Iterator[str]:
        involved = list(involved)
        yield from super().faults(state, involved)
        for who in involved:
            yield from invariant_faults(state, who)


SYSTEM = Storypath()
