"""Enhancement that waits for a later roll, and Difficulty added to the rolls of others."""

from ledger.names import Names
from ledger.storypath.events import CharacterEvent
from ledger.storypath.state import Boost, StorypathState


class _BoostEvent(CharacterEvent):
    amount: int
    cause: str
    unless: tuple[str, ...] = ()

    @property
    def boost(self) -> Boost:
        return Boost(self.amount, self.cause, self.other, self.unless)


class EnhancementGained(_BoostEvent):
    kind = "enhancement_gained"

    def apply(self, state: StorypathState) -> None:
        boosts = state.fight(self.who).boosts
        for boost in boosts:
            if (boost.cause, boost.against, boost.unless) == (self.cause, self.other, self.unless):
                boost.amount += self.amount
                return
        boosts.append(self.boost)

    def tell(self, names: Names) -> str:
        fitting = describe_boost(self.boost, names[self.other])
        return f"{names[self.who]} has {self.amount} Enhancement for {fitting}"


class EnhancementUsed(_BoostEvent):
    kind = "enhancement_used"

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).boosts.remove(self.boost)


class DifficultyRaised(CharacterEvent):
    kind = "difficulty_raised"
    told = "Actions against {who} are at +{amount} Difficulty until their next roll"

    amount: int

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).difficult += self.amount


def describe_boost(boost: Boost, target: str) -> str:
    """`target` is the name of whomever it is against."""
    if boost.against:
        attack = "grapple attack" if boost.cause == "position" else "attack"
        return f"the next {attack} on {target}"
    return f"the next roll without {'+'.join(boost.unless)}" if boost.unless else "the next roll"


def usable_enhancement(
    state: StorypathState, who: str, traits: tuple[str, ...], attacked: str
) -> list[EnhancementUsed]:
    """The events that use up whatever waiting Enhancement applies to a roll."""
    return [
        EnhancementUsed(
            who=who, other=boost.against, amount=boost.amount, cause=boost.cause, unless=boost.unless
        )
        for boost in state.fight(who).boosts
        if boost.against in ("", attacked) and not (boost.unless and set(boost.unless) <= set(traits))
    ]
