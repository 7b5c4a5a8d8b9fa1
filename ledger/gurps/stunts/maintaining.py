"""Keeping up an ongoing stunt for another minute."""

from contextlib import suppress
from typing import Annotated, cast

from msgspec.structs import replace

from ledger.advice import TO_FILL, advise, retry, suggest
from ledger.audience import EVERYONE, Audience
from ledger.command import FollowUp, Past
from ledger.errors import Refusal
from ledger.grammar import Count, Wording, opt
from ledger.gurps.rolls import Mod
from ledger.gurps.state import GurpsDecision, GurpsState, Stunt
from ledger.gurps.stunts.attempts import StuntMaintained
from ledger.gurps.stunts.defaults import improvised_roll
from ledger.gurps.stunts.enhancements import enhancement_roll
from ledger.gurps.stunts.tasks import WithAbility
from ledger.gurps.stunts.uses import audience_of_stunt, find_ability
from ledger.names import listed


class Maintain(FollowUp, WithAbility):
    """Roll and pay for the next minute of an ongoing stunt, before its minute is over or just as it ends."""

    verb = "maintain"
    caption = "Maintain a stunt"
    example = "maintain Ada Flight"
    player_options = ("mod",)

    fp: Annotated[Count | None, opt("Extra FP, if not as many as at first.", "N"), Wording("Extra FP")] = None
    mod: Mod = 0

    def audience_followed(self, history: Past) -> Audience:
        with suppress(Refusal):
            return audience_of_stunt(history, self.name, *self._running(cast(GurpsState, history.state)))
        return EVERYONE

    def decide(self, decision: GurpsDecision) -> None:
        name, stunt = self._running(decision.state)
        task = self.task(decision, stunt.ability)
        if self.fp is not None:
            stunt = replace(stunt, extra_fp=self.fp)
        if name == stunt.ability:
            stunt_roll = enhancement_roll(decision, task, stunt, self.mod, maintained=True)
        else:
            stunt_roll = improvised_roll(decision, task, name, stunt, self.mod, maintained=True)
        if stunt_roll.run(decision, stunt_roll.prepare(decision)).success:
            decision.emit(
                StuntMaintained(who=self.name, name=name, seconds=decision.state.number("stunts.lasts"))
            )

    def _running(self, state: GurpsState) -> tuple[str, Stunt]:
        name, first, _ = find_ability(state, self.name, self.ability)
        stunts = state.sheets[self.name].stunts
        running = {title: stunt for title, stunt in stunts.items() if stunt.until is not None}
        found = [name] if name in running else [it for it, stunt in running.items() if stunt.ability == name]
        owner = state.named(self.name)
        if len(found) > 1:
            choices = (retry(ability=title).labelled(f"Maintain {title}") for title in found)
            advice = advise("Name the one to maintain", *choices)
            raise Refusal(f"{name} is serving as {listed(found)}.", advice, field="ability")
        if not found:
            enhance = suggest("enhance", name=owner, ability=first, percent=TO_FILL)
            improvise = suggest("improvise", name=owner, ability=first, new=TO_FILL, points=TO_FILL)
            advice = advise(
                "Start one, or roll afresh for one that gave a single use",
                enhance.labelled(f"Enhance {first}"),
                improvise.labelled(f"Improvise with {first}"),
            )
            raise state.refusal(
                self.name, f"has no ongoing stunt with {name} to maintain.", advice, field="ability"
            )
        return found[0], running[found[0]]
