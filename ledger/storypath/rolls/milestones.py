"""What happens in a complex action."""

from ledger.common.characters import enlist
from ledger.event import Event, Hidden, Personal
from ledger.model.state import Listing
from ledger.names import Names, counted, listed
from ledger.storypath.state import ACTION, ComplexAction, Side, StorypathState


class ActionEvent(Personal):
    """`who` is the action. Players follow it even when NPCs take part, unless it is itself a secret."""

    def without_sheets(self, hidden: Hidden) -> Event | None:
        return None if hidden(self.who) else self


class ActionStarted(ActionEvent):
    kind = "action_started"

    name: str
    milestones: int
    intervals: int | None = None
    sides: tuple[tuple[str, ...], ...] = ()

    def involves(self) -> tuple[str, ...]:
        return (self.who, *(member for side in self.sides for member in side))

    def apply(self, state: StorypathState) -> None:
        enlist(state, self.who, Listing(self.name, ACTION))
        sides = [Side(list(members), self.intervals) for members in self.sides or [()]]
        state.actions[self.who] = ComplexAction(self.milestones, sides)

    def tell(self, names: Names) -> str:
        limit = f" in {counted(self.intervals, 'interval')}" if self.intervals else ""
        sides = " against ".join(listed(names[member] for member in side) for side in self.sides)
        text = f"{self.name} begins: {counted(self.milestones, 'Milestone')}{limit}"
        return f"{text}, {sides}" if sides else text


class Progress(ActionEvent):
    """`side` counts the action's sides from 0. `by` is the member whose name is shown for that side."""

    parties = ("who", "by")

    side: int = 0
    by: str = ""

    def side_in(self, state: StorypathState) -> Side:
        return state.actions[self.who].sides[self.side]

    def tell(self, names: Names) -> str:
        return self.told and self.describe(names, self.told)

    def describe(self, names: Names, what: str) -> str:
        text = f"{names[self.who]}: {what}"
        return f"{text} ({names[self.by]})" if self.by else text


class MilestoneReached(Progress):
    kind = "milestone_reached"
    tone = "good"

    granted: bool = False

    def apply(self, state: StorypathState) -> None:
        side = self.side_in(state)
        side.milestones += 1
        if self.by and self.by not in side.earners:
            side.earners.append(self.by)

    def tell(self, names: Names) -> str:
        return self.describe(names, f"a Milestone is {'granted' if self.granted else 'reached'}")


class MilestoneLost(Progress):
    kind = "milestone_lost"
    told = "a Milestone is lost"
    tone = "bad"

    def apply(self, state: StorypathState) -> None:
        self.side_in(state).milestones -= 1


class IntervalJoined(Progress):
    kind = "interval_joined"

    def apply(self, state: StorypathState) -> None:
        self.side_in(state).rolled.append(self.by)


class IntervalEnded(Progress):
    kind = "interval_ended"

    skipped: bool = False

    def apply(self, state: StorypathState) -> None:
        side = self.side_in(state)
        side.used += 1
        side.rolled = []

    def tell(self, names: Names) -> str:
        return self.describe(names, "an interval is skipped") if self.skipped else ""


class RolledTooLate(Progress):
    kind = "rolled_too_late"
    told = "rolling again ends the last interval, so this roll earns no Milestone"
    tone = "warn"


class IntervalBought(Progress):
    kind = "interval_bought"
    told = "one more interval is allowed"

    def apply(self, state: StorypathState) -> None:
        side = self.side_in(state)
        side.allowed = (side.allowed or 0) + 1


class ActionEnded(ActionEvent):
    kind = "action_ended"
    parties = ("who", "winners")

    outcome: str
    side: int | None = None
    winners: tuple[str, ...] = ()

    def apply(self, state: StorypathState) -> None:
        action = state.actions[self.who]
        action.state, action.winner = self.outcome, self.side

    def tell(self, names: Names) -> str:
        outcome = {"won": "is won", "tied": "ends in a tie", "failed": "fails: its intervals have run out"}
        by = f" by {listed(names[who] for who in self.winners)}" if self.winners else ""
        return f"{names[self.who]} {outcome[self.outcome]}{by}"

    def toned(self) -> str:
        return {"won": "good", "failed": "bad"}.get(self.outcome, "warn")
