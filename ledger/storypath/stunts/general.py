"""The stunts of any roll: Complications, Enhancement, Difficulty and twists of Fate."""

from ledger.errors import Refusal
from ledger.names import Names
from ledger.storypath.characters.complications import inflict
from ledger.storypath.characters.enhancement import DifficultyRaised, EnhancementGained
from ledger.storypath.derived import check_alive
from ledger.storypath.events import CharacterEvent
from ledger.storypath.state import Complication, StorypathState, Twist
from ledger.storypath.stunts.table import PricedEffect, Purchase

MOST_TWISTS = 200


class FateTwisted(CharacterEvent):
    kind = "fate_twisted"

    detail: str
    cost: int
    entry: int

    def apply(self, state: StorypathState) -> None:
        state.scene.twists.append(Twist(self.who, self.detail, self.cost, self.entry))

    def tell(self, names: Names) -> str:
        return "Fate twists, until the scene ends"


def story(purchase: Purchase) -> PricedEffect:
    return purchase.terms()


def complicate(purchase: Purchase) -> PricedEffect:
    key = purchase.stunt.complication or "complicated"
    complication = Complication(purchase.level, purchase.who, purchase.stunt.lasting)
    return purchase.terms(inflict(purchase.state, purchase.victim, key, complication, stacks=True))


def enhance(purchase: Purchase) -> PricedEffect:
    ally = purchase.target or purchase.who
    check_alive(purchase.state, ally)
    unless = purchase.roll.traits[:1] if ally == purchase.who else purchase.roll.traits
    return purchase.terms(EnhancementGained(who=ally, amount=purchase.level, cause="enhance", unless=unless))


def difficult(purchase: Purchase) -> PricedEffect:
    if purchase.target not in ("", purchase.who):
        raise Refusal(f"{purchase.stunt.name} protects only {purchase.name}. Leave --target out.")
    return purchase.terms(DifficultyRaised(who=purchase.who, amount=purchase.level))


def twist(purchase: Purchase) -> PricedEffect:
    if not purchase.roll.path:
        raise Refusal(
            f"Only a roll that draws on a Path can twist Fate. {purchase.name} rolled without --path."
        )
    if len(purchase.state.scene.twists) >= MOST_TWISTS:
        raise Refusal(f"A scene holds at most {MOST_TWISTS} twists of Fate. Begin a new `scene`.")
    cost = purchase.stunt.cost * purchase.level
    return purchase.terms(
        FateTwisted(who=purchase.who, detail=purchase.note, cost=cost, entry=purchase.entry)
    )
