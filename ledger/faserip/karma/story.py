"""Where Karma meets the story: promises, goals and downtime."""

from typing import Annotated

from ledger.advice import TO_FILL, advise, retry
from ledger.common.clock import WEEK
from ledger.errors import Refusal
from ledger.faserip.health.recovery import Wait
from ledger.faserip.karma.charity import WeeklyDeedDone
from ledger.faserip.karma.deeds import Deed
from ledger.faserip.karma.raises import Rise
from ledger.faserip.prices import share_of
from ledger.faserip.ranks import HIGHEST
from ledger.faserip.state import Faserip
from ledger.faserip.traits import find_trait
from ledger.grammar import Label, Who, Wording, opt
from ledger.model.decision import Decision
from ledger.model.state import State
from ledger.names import counted, key
from ledger.story import goals, threads
from ledger.story.downtime import WeeksArg, WeeksUnit

COMMITMENT = "commitment"
DEPENDABLE = "dependable"


class CloseThread(threads.CloseThread):
    """Close a thread. A promise that is kept or broken counts as a commitment for each who made it."""

    verb = "thread close"

    def settle(self, decision: Decision[Faserip], who: str) -> None:
        # Some tables of rules only charge for a broken commitment.
        if decision.state.rules.get(f"deeds.{COMMITMENT}.{'gain' if self.kept else 'loss'}"):
            Deed(who=(who,), kind=COMMITMENT, failed=self.broken).decide(decision)


class Downtime(Wait):
    """Let weeks pass, and pay the party for being dependable in each, beginning with this one.

    A week that is already paid is not paid again. The week in which the wait ends is left unpaid.
    """

    verb = "downtime"
    caption = "Downtime"
    section = "Story"
    example = "downtime 3 weeks --except Bo"

    count: WeeksArg
    unit: WeeksUnit = "weeks"
    but: Annotated[
        Who,
        opt(
            "Pay these nothing. The rest of the party gains Karma each week.",
            "WHO",
            flag="--except",
            refers="who",
        ),
        Wording("Leave unpaid", usual=True, among="the party"),
    ] = ()

    def decide(self, decision: Decision[Faserip]) -> None:
        state = decision.state
        first = state.clock // WEEK
        super().decide(decision)
        # An open roll can stop the clock early, in a week that is then paid too.
        reached = state.clock // WEEK
        weeks = min(self.count, reached - first + 1)
        gain = state.rules.get(f"deeds.{DEPENDABLE}.gain", 0)
        for who in decision.resolver.party():
            unpaid = weeks - 1 if state.heroes[who].weekly.get(DEPENDABLE) == first else weeks
            if gain and unpaid and who not in self.but:
                if reached < first + self.count:
                    decision.emit(WeeklyDeedDone(who=who, deed=DEPENDABLE))
                weekly = share_of(state, who, "gain", gain)  # Each week is a deed of its own.
                decision.gain(who, weekly.amount * unpaid, "deed", f"{DEPENDABLE}, {counted(unpaid, 'week')}")
                weekly.recorded(decision)


class SetGoal(goals.SetGoal):
    """Say what a hero is saving for. The sheet then shows how many sessions are to go.

    WHAT is a trait, with --to, or anything else, with --price. A hero has one goal, so this replaces any other.
    """

    verb = "goal"
    example = "goal Ada agility --to next"
    player_options = ("to", "price", "drop")
    exclusive = (("to", "price", "drop"),)
    requested_options = ("to", "price", "drop")

    to: Annotated[
        Label,
        opt(
            'For a trait: a number, a rank, or "next" for the start of the next rank.',
            "N|next",
            refers="rank",
        ),
    ] = ""

    def requested_things(self, state: State) -> list[str]:
        return (
            [f"the goal of raising {self.what} to {self.to}"] if self.to else super().requested_things(state)
        )

    def aim(self, decision: Decision[Faserip]) -> goals.GoalSet:
        if self.price:
            return super().aim(decision)
        if not self.to:
            raise Refusal(
                f'The price of "{self.what}" is not known.',
                advise("If it is a trait, say how high", retry(to="next").labelled("The next rank")),
                advise("Or name the price", retry(price=TO_FILL).labelled("Set a price")),
            )
        state, name = decision.state, decision.name(self.name)
        trait = find_trait(state, self.name, self.what, stunts=False)
        rise = Rise(state, self.name, trait)
        to = min(HIGHEST, rise.next) if key(self.to) == "next" else state.ladder.number(self.to)
        if to <= rise.now:
            raise Refusal(f"{name}'s {trait} is already {rise.now}.", "Aim higher.", field="to")
        if not rise.is_for_sale:
            raise Refusal(f"Under these rules {trait} cannot be bought.", "Choose another.", field="what")
        rise.check_end(to)
        rise.price(to)  # A formula that fails refuses the goal.
        return goals.GoalSet(who=self.name, entry=decision.number, what=trait, to=to)
