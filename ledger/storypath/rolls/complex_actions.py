"""Complex actions and contests: Milestones, gathered within a number of intervals."""

from typing import Annotated

from pydantic import Field

from ledger.advice import advise, retry, suggest
from ledger.command import Command
from ledger.errors import Refusal
from ledger.grammar import USUAL, Amount, Label, Who, Wording, arg, opt
from ledger.storypath import next_steps
from ledger.storypath.checks import check_alive
from ledger.storypath.derived import is_present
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


def side_of(state: StorypathState, action: str, who: str, field: str = "name") -> int:
    """The index of the side that `who` is on. Only an action with one side lets `who` be empty."""
    sides = state.actions[action].sides
    for index, side in enumerate(sides):
        if who in side.members or (len(sides) == 1 and not (who and side.members)):
            return index
    title = state.name_of(action)
    members = [state.named(member) for side in sides for member in side.members]
    advice = advise(
        "Choose someone who takes part", *(retry(**{field: it}).labelled(it.name) for it in members)
    )
    if not who:
        raise Refusal(f"There are several sides in {title}.", advice, field=field)
    raise Refusal(f"{state.name_of(who)} has no part in {title}.", advice, field=field)


def check_open(state: StorypathState, action: str, field: str) -> None:
    if (outcome := state.actions[action].state) != "open":
        advice = advise("Begin another", next_steps.START_ACTION)
        raise state.refusal(action, f"is over: it was {outcome}.", advice, field=field)


def check_interval_left(state: StorypathState, action: str, who: str, field: str = "name") -> None:
    """Refuse unless `who` is on a side that can still roll. `field` is the field that named them."""
    if state.actions[action].sides[side_of(state, action, who, field)].exhausted:
        raise Refusal(
            f"{state.name_of(who)}'s side has used all its intervals in {state.name_of(action)}.",
            advise("Momentum buys another", next_steps.extend(state, action, who)),
            field=field,
        )


def count_roll(decision: StorypathDecision, action: str, who: str, success: bool, helper: bool) -> None:
    """A helper's roll is no Milestone, but it is their part in the interval."""
    state, sides = decision.state, decision.state.actions[action].sides
    if state.actions[action].state != "open" or (helper and not any(who in side.members for side in sides)):
        return
    index = side_of(state, action, who)
    side = sides[index]
    if who in side.rolled:
        decision.emit(IntervalEnded(who=action, side=index))
    if side.exhausted:
        decision.emit(RolledTooLate(who=action, side=index, by=who))
    else:
        if success and not helper:
            decision.emit(MilestoneReached(who=action, side=index, by=who))
        decision.emit(IntervalJoined(who=action, side=index, by=who))
        present = (member for member in side.members if is_present(state, member))
        if all(member in side.rolled for member in present):
            decision.emit(IntervalEnded(who=action, side=index))
    end_if_decided(decision, action)


def end_if_decided(decision: StorypathDecision, who: str) -> None:
    """End the action `who` if a side has reached the goal, or every side has run out of intervals."""
    action = decision.state.actions[who]
    best = max(side.milestones for side in action.sides)
    leaders = [index for index, side in enumerate(action.sides) if side.milestones == best]
    if best < action.goal:
        if not all(side.exhausted for side in action.sides):
            return
        if len(action.sides) == 1 or len(leaders) > 1:
            decision.emit(ActionEnded(who=who, outcome="tied" if len(leaders) > 1 else "failed"))
            return
    winners = tuple(action.sides[leaders[0]].winners)
    decision.emit(ActionEnded(who=who, outcome="won", side=leaders[0], winners=winners))


class StartAction(Command):
    """Begin a complex action, or with several sides a contest.

    Roll for it with --toward.
    """

    verb = "action start"
    caption = "Start a complex action"
    section = "Complex actions"
    example = 'action start "Forge the Key" --milestones 3 --intervals 5'

    action: Annotated[Label, arg("ACTION"), Wording("What is attempted", "A name, such as: Seal the Barrow")]
    milestones: Annotated[Amount, opt("The Milestones that win it.", "N")]
    intervals: Annotated[Amount | None, opt("The intervals allowed, if time is short.", "N"), USUAL] = None
    sides: Annotated[
        tuple[Annotated[Who, Field(min_length=1)], ...],
        Field(max_length=100),
        opt("Those who work together.", "WHO", flag="--side", many=True, refers="who"),
        Wording(
            hint="Blank lets anyone roll. For a contest, give each side.", usual=True, example="Ilsa,Teo"
        ),
    ] = ()

    def decide(self, decision: StorypathDecision) -> None:
        decision.resolver.check_new(self.action)
        members = [who for side in self.sides for who in side]
        for who in members:
            check_alive(decision.state, who, "sides")
            if members.count(who) > 1:
                raise decision.state.refusal(
                    who, "cannot be on two sides.", "Name them on one side only.", field="sides"
                )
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
    """The base of the commands that change one side of an open action without a roll."""

    section = "Complex actions"

    action: Annotated[str, arg("ACTION", refers=ACTION), Wording("Complex action")]
    name: Annotated[
        str, arg("NAME", refers="character"), Wording("For the side of", "Only in a contest.")
    ] = ""

    def decide(self, decision: StorypathDecision) -> None:
        check_open(decision.state, self.action, "action")
        self.change(decision)
        end_if_decided(decision, self.action)

    def change(self, decision: StorypathDecision) -> None:
        raise NotImplementedError

    def side(self, decision: StorypathDecision) -> int:
        return side_of(decision.state, self.action, self.name)


class Grant(ActionCommand):
    """Give a Milestone without a roll. It uses no interval. In a contest, name someone on the side."""

    verb = "action grant"
    caption = "Grant a Milestone"
    example = 'action grant "Forge the Key" --note "a gift of star iron"'

    def change(self, decision: StorypathDecision) -> None:
        decision.emit(MilestoneReached(who=self.action, side=self.side(decision), by=self.name, granted=True))


class Lose(ActionCommand):
    """Take a Milestone away. In a contest, name someone on the side."""

    verb = "action lose"
    caption = "Take a Milestone away"
    example = 'action lose "Forge the Key" --note "the mould cracks"'

    def change(self, decision: StorypathDecision) -> None:
        if not decision.state.actions[self.action].sides[self.side(decision)].milestones:
            action = decision.state.named(self.action)
            side = {"name": decision.state.named(self.name)} if self.name else {}
            skip = suggest("action skip", action=action, **side).labelled("Skip an interval")
            raise Refusal(
                f"There is no Milestone to lose in {action.name}.",
                advise("A setback can cost time instead", skip),
                field="action",
            )
        decision.emit(MilestoneLost(who=self.action, side=self.side(decision), by=self.name))


class Skip(ActionCommand):
    """Use up an interval without a roll. In a contest, name someone on the side."""

    verb = "action skip"
    caption = "Skip an interval"
    example = 'action skip "Forge the Key" --note "the forge goes cold"'

    def change(self, decision: StorypathDecision) -> None:
        if self.name:
            check_interval_left(decision.state, self.action, self.name)
        decision.emit(IntervalEnded(who=self.action, side=self.side(decision), by=self.name, skipped=True))


class Extend(ActionCommand):
    """Buy one more interval with Momentum: for the side of the one named, or else for every side."""

    verb = "action extend"
    caption = "Buy an interval"
    example = 'action extend "Forge the Key"'

    name: Annotated[
        str, arg("NAME", refers="character"), Wording("For the side of", "Every side, if nobody is chosen.")
    ] = ""

    def change(self, decision: StorypathDecision) -> None:
        sides = decision.state.actions[self.action].sides
        if sides[0].allowed is None:
            raise decision.state.refusal(
                self.action,
                "has no limit on its intervals, so there is none to buy.",
                "Keep rolling.",
                field="action",
            )
        extended = [self.side(decision)] if self.name else range(len(sides))
        members = [who for index in extended for who in sides[index].members]
        if members and all(decision.state.roster[who].npc for who in members):
            raise Refusal(
                "Momentum belongs to the players.",
                "Choose a side with a player character on it.",
                field="name",
            )
        momentum.spend(decision, decision.state.number("momentum.interval"), "interval", "one more interval")
        for index in extended:
            by = self.name or (sides[index].members[0] if len(sides) > 1 else "")
            decision.emit(IntervalBought(who=self.action, side=index, by=by))
