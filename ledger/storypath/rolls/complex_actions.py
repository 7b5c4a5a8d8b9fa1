"""Complex actions and contests: Milestones, gathered within a number of intervals."""

from typing import Annotated

from pydantic import Field

from ledger.command import Command
from ledger.errors import Refusal
from ledger.grammar import Amount, Label, Who, arg, opt
from ledger.names import listed
from ledger.storypath.derived import can_act, check_alive
from ledger.storypath.events import StorypathDecision
from ledger.storypath.rolls import momentum
from ledger.storypath.rolls.milestones import (
    ActionEnded,
    ActionStarted,
    IntervalBought,
    IntervalEnded,
    IntervalJoined,
    MilestoneLost,
    MilestoneReached,
    RolledTooLate,
)
from ledger.storypath.state import ACTION, StorypathState


def side_of(state: StorypathState, action: str, who: str) -> int:
    """In a contest someone has to be named."""
    sides = state.actions[action].sides
    for index, side in enumerate(sides):
        if who in side.members or (len(sides) == 1 and not (who and side.members)):
            return index
    members = listed((state.name_of(member) for side in sides for member in side.members), "or")
    fault = f"{state.name_of(who)} has no part in" if who else "There are several sides in"
    raise Refusal(f"{fault} {state.name_of(action)}. Name {members}.")


def check_open(state: StorypathState, action: str) -> None:
    if (outcome := state.actions[action].state) != "open":
        raise Refusal(f"{state.name_of(action)} is over: it was {outcome}. `action start` begins another.")


def check_roller(state: StorypathState, action: str, who: str) -> None:
    check_open(state, action)
    if state.actions[action].sides[side_of(state, action, who)].exhausted:
        raise Refusal(
            f"{state.name_of(who)}'s side has used all its intervals in {state.name_of(action)}.\n"
            "`action extend` buys another with Momentum."
        )


def count_roll(decision: StorypathDecision, action: str, who: str, success: bool, helper: bool) -> None:
    """A helper's roll is no Milestone, but it is their part in the interval."""
    sides = decision.state.actions[action].sides
    if decision.state.actions[action].state != "open" or (
        helper and not any(who in it.members for it in sides)
    ):
        return
    index = side_of(decision.state, action, who)
    side = sides[index]
    if who in side.rolled:
        decision.emit(IntervalEnded(who=action, side=index))
    if side.exhausted:
        decision.emit(RolledTooLate(who=action, side=index, by=who))
    else:
        if success and not helper:
            decision.emit(MilestoneReached(who=action, side=index, by=who))
        decision.emit(IntervalJoined(who=action, side=index, by=who))
        present = (
            it for it in side.members if can_act(decision.state, it) and not decision.state.roster[it].absent
        )
        if all(member in side.rolled for member in present):
            decision.emit(IntervalEnded(who=action, side=index))
    conclude(decision, action)


def conclude(decision: StorypathDecision, who: str) -> None:
    action = decision.state.actions[who]
    best = max(side.milestones for side in action.sides)
    leaders = [index for index, side in enumerate(action.sides) if side.milestones == best]
    if best < action.goal:
        if not all(side.exhausted for side in action.sides):
            return
        if len(action.sides) == 1 or len(leaders) > 1:
            decision.emit(ActionEnded(who=who, outcome="tied" if len(leaders) > 1 else "failed"))
            return
    side = action.sides[leaders[0]]
    decision.emit(
        ActionEnded(who=who, outcome="won", side=leaders[0], winners=tuple(side.members or side.earners))
    )


class StartAction(Command):
    """Begin a complex action, or with several sides a contest. Roll for it with --toward."""

    verb = "action start"
    section = "Complex actions"
    example = 'action start "Forge the Key" --milestones 3 --intervals 5'

    action: Annotated[Label, arg("ACTION")]
    milestones: Annotated[Amount, opt("The Milestones that win it.", "N")]
    intervals: Annotated[Amount | None, opt("The intervals allowed, if time is short.", "N")] = None
    sides: Annotated[
        tuple[Annotated[Who, Field(min_length=1)], ...],
        Field(max_length=100),
        opt("Those who work together.", "WHO", flag="--side", many=True, refers="who"),
    ] = ()

    def decide(self, decision: StorypathDecision) -> None:
        decision.resolver.check_new(self.action)
        members = [who for side in self.sides for who in side]
        for who in members:
            check_alive(decision.state, who)
            if members.count(who) > 1:
                raise Refusal(f"{decision.name(who)} cannot be on two sides. Name them in one --side.")
        decision.emit(
            ActionStarted(
                who=decision.new_id(),
                name=self.action,
                milestones=self.milestones,
                intervals=self.intervals,
                sides=self.sides,
            )
        )


class ActionCommand(Command):
    """The Storyguide's word on one side of an action."""

    section = "Complex actions"

    action: Annotated[str, arg("ACTION", refers=ACTION)]
    name: Annotated[str, arg("NAME", refers="character")] = ""

    def decide(self, decision: StorypathDecision) -> None:
        check_open(decision.state, self.action)
        self.rule(decision)
        conclude(decision, self.action)

    def rule(self, decision: StorypathDecision) -> None:
        raise NotImplementedError

    def side(self, decision: StorypathDecision) -> int:
        return side_of(decision.state, self.action, self.name)


class Grant(ActionCommand):
    """Give a Milestone without a roll. It uses no interval. In a contest, name someone on the side."""

    verb = "action grant"
    example = 'action grant "Forge the Key" --note "a gift of star iron"'

    def rule(self, decision: StorypathDecision) -> None:
        decision.emit(MilestoneReached(who=self.action, side=self.side(decision), by=self.name, granted=True))


class Lose(ActionCommand):
    """Take a Milestone away. In a contest, name someone on the side."""

    verb = "action lose"
    example = 'action lose "Forge the Key" --note "the mould cracks"'

    def rule(self, decision: StorypathDecision) -> None:
        if not decision.state.actions[self.action].sides[self.side(decision)].milestones:
            raise Refusal(
                f"There is no Milestone to lose in {decision.name(self.action)}. `action skip` costs time."
            )
        decision.emit(MilestoneLost(who=self.action, side=self.side(decision), by=self.name))


class Skip(ActionCommand):
    """Use up an interval without a roll. In a contest, name someone on the side."""

    verb = "action skip"
    example = 'action skip "Forge the Key" --note "the forge goes cold"'

    def rule(self, decision: StorypathDecision) -> None:
        if self.name:
            check_roller(decision.state, self.action, self.name)
        decision.emit(IntervalEnded(who=self.action, side=self.side(decision), by=self.name, skipped=True))


class Extend(ActionCommand):
    """Buy one more interval with Momentum: for the side of NAME, or else for every side."""

    verb = "action extend"
    example = 'action extend "Forge the Key"'

    def rule(self, decision: StorypathDecision) -> None:
        sides, title = decision.state.actions[self.action].sides, decision.name(self.action)
        if sides[0].allowed is None:
            raise Refusal(f"{title} has no limit on its intervals, so there is none to buy. Keep rolling.")
        extended = [self.side(decision)] if self.name else range(len(sides))
        members = [who for index in extended for who in sides[index].members]
        if members and all(decision.state.roster[who].npc for who in members):
            raise Refusal("Momentum belongs to the players. Name a side with a player character on it.")
        momentum.spend(decision, decision.state.number("momentum.interval"), "interval", "one more interval")
        for index in extended:
            by = self.name or (sides[index].members[0] if len(sides) > 1 else "")
            decision.emit(IntervalBought(who=self.action, side=index, by=by))
