"""What a hero is saving for."""

from typing import Annotated, Any, ClassVar

from ledger.advice import TO_FILL, advise, retry
from ledger.common.asking import PartlyRequested
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.grammar import Amount, Label, NameArg, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.model.state import State
from ledger.model.story import Goal
from ledger.names import Names


class GoalSet(Personal):
    kind = "goal_set"
    using = ("what as trait",)

    entry: int
    what: str
    to: int | None = None
    price: int = 0

    def apply(self, state: State) -> None:
        state.careers[self.who].goal = Goal(self.entry, self.what, self.to, self.price)

    def tell(self, names: Names) -> str:
        aim = f"{self.what}, at {self.price:,}" if self.to is None else f"{self.what} {self.to}"
        return f"{names[self.who]} is saving for {aim}"


class GoalDropped(Personal):
    kind = "goal_dropped"
    told = "{who} has no goal now"

    def apply(self, state: State) -> None:
        state.careers[self.who].goal = None


class SetGoal(PartlyRequested):
    """Say what a hero is saving for. The sheet then shows how many sessions are to go.

    A hero has one goal, so this replaces any other.
    """

    verb = "goal"
    section = "Story"
    example = 'goal Ada "a new trick" --price 20'
    player_options: ClassVar[tuple[str, ...] | None] = ("price", "drop")
    exclusive: ClassVar[tuple[tuple[str, ...], ...]] = (("price", "drop"),)
    aside = True
    requested_as = "a goal"
    requested_options: ClassVar[tuple[str, ...]] = ("price", "drop")

    name: NameArg
    what: Annotated[Label, arg("WHAT", refers="trait"), Wording("Saving for")] = ""
    price: Annotated[Amount | None, opt("What it costs.", "N")] = None
    drop: Annotated[
        bool, opt("Give up the goal, or clear one that is reached."), Wording("Give up the goal")
    ] = False

    def requested_things(self, state: State) -> list[str]:
        price = f" at {self.price:,}" if self.price else ""
        return ["their goal to be dropped" if self.drop else f'the goal "{self.what}"{price}']

    def decide(self, decision: Decision[Any]) -> None:
        hero = decision.state.named(self.name)
        if decision.state.roster[self.name].npc:
            raise decision.state.refusal(self.name, "is an NPC, and only heroes have goals.", field="name")
        if self.drop:
            decision.emit(GoalDropped(who=self.name))
        elif self.what:
            decision.emit(self.aim(decision))
        else:
            raise Refusal(
                f"What is {hero.name} saving for?",
                advise("Name it", retry(what=TO_FILL).labelled("Name the goal")),
                advise("Or have no goal", retry(drop=True).labelled("Drop the goal")),
            )

    def aim(self, decision: Decision[Any]) -> GoalSet:
        """A game that prices its own advancement overrides this."""
        if not self.price:
            raise Refusal(
                f'The price of "{self.what}" is not known.',
                advise("Give it", retry(price=TO_FILL).labelled("Set a price")),
            )
        return GoalSet(who=self.name, entry=decision.number, what=self.what, price=self.price)
