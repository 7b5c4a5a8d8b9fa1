"""The stunts of any roll: Complications, Enhancement, Difficulty and twists of Fate."""

from ledger.advice import advise, retry
from ledger.errors import Refusal
from ledger.spans import say, term
from ledger.storypath import next_steps
from ledger.storypath.characters.complications import inflict
from ledger.storypath.characters.enhancement import DifficultyRaised, EnhancementGained
from ledger.storypath.checks import check_alive
from ledger.storypath.events import CharacterEvent
from ledger.storypath.state import Complication, StorypathState, Twist
from ledger.storypath.stunts.purchase import PricedEffect, Purchase

MOST_TWISTS = 200


class FateTwisted(CharacterEvent):
    kind = "fate_twisted"
    told = "Fate twists, until the scene ends"

    detail: str
    cost: int
    entry: int

    def apply(self, state: StorypathState) -> None:
        state.scene.twists.append(Twist(self.who, self.detail, self.cost, self.entry))


def story(purchase: Purchase) -> PricedEffect:
    return purchase.at_table_price()


def complicate(purchase: Purchase) -> PricedEffect:
    key = purchase.stunt.complication or "complicated"
    complication = Complication(purchase.level, purchase.who, purchase.stunt.lasting)
    return purchase.at_table_price(
        inflict(purchase.state, purchase.living_opponent, key, complication, stacks=True)
    )


def enhance(purchase: Purchase) -> PricedEffect:
    ally = purchase.target or purchase.who
    check_alive(purchase.state, ally, "target")
    unless = purchase.roll.traits[:1] if ally == purchase.who else purchase.roll.traits
    return purchase.at_table_price(
        EnhancementGained(who=ally, amount=purchase.level, cause="enhance", unless=unless)
    )


def difficult(purchase: Purchase) -> PricedEffect:
    if purchase.target not in ("", purchase.who):
        raise purchase.refusal(
            say(term(purchase.stunt.name), f" protects only {purchase.name}."),
            advise("Buy it without a target", retry(target=None).labelled(purchase.stunt.label)),
            field="target",
        )
    return purchase.at_table_price(DifficultyRaised(who=purchase.who, amount=purchase.level))


def twist(purchase: Purchase) -> PricedEffect:
    if not purchase.roll.path:
        raise purchase.refusal(
            f"Only a roll that draws on a Path can twist Fate, and {purchase.name}'s did not.",
            "A Path is declared with the roll.",
        )
    if len(purchase.state.scene.twists) >= MOST_TWISTS:
        raise Refusal(
            f"A scene holds at most {MOST_TWISTS} twists of Fate.",
            advise("Begin a new one", next_steps.NEW_SCENE),
            field="stunt",
        )
    cost = purchase.stunt.cost * purchase.level
    return purchase.at_table_price(
        FateTwisted(who=purchase.who, detail=purchase.note, cost=cost, entry=purchase.entry)
    )
