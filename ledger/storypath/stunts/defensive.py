"""What the successes of a defense buy."""

from ledger.advice import advise, retry
from ledger.names import Names, capitalized, counted, pick
from ledger.spans import say, term
from ledger.storypath import next_steps
from ledger.storypath.characters.complications import clear, clearable
from ledger.storypath.derived import held_complications
from ledger.storypath.events import CharacterEvent
from ledger.storypath.state import PRONE, StorypathState
from ledger.storypath.stunts.purchase import PricedEffect, Purchase


class DefenseRaised(CharacterEvent):
    kind = "defense_raised"

    defense: int

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).stance.defense = self.defense


class Braced(CharacterEvent):
    kind = "braced"
    told = "{who} has {amount} more soft armor until the round ends"

    amount: int

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).stance.brace += self.amount


class CoverTaken(CharacterEvent):
    kind = "cover_taken"
    plain_sight = True

    boxes: int
    lasting: bool = False

    def apply(self, state: StorypathState) -> None:
        fight = state.fight(self.who)
        fight.cover, fight.cover_lasts = self.boxes, self.lasting

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} is behind cover, which absorbs {counted(self.boxes, 'injury', 'injuries')}"


class Moved(CharacterEvent):
    """There is no map, so movement is recorded and not checked. It leaves any cover behind."""

    kind = "moved"
    plain_sight = True
    told = "{who} has {how}"

    how: str

    def apply(self, state: StorypathState) -> None:
        fight = state.fight(self.who)
        fight.moved, fight.cover, fight.cover_lasts = self.how, 0, False


def _check_not_grappling(purchase: Purchase) -> None:
    if purchase.fight.grappling:
        raise purchase.refusal(
            say(f"{purchase.name} is in a grapple and cannot buy ", term(purchase.stunt.name), "."),
            "Break free first.",
        )


def defend(purchase: Purchase) -> PricedEffect:
    return purchase.at_table_price(DefenseRaised(who=purchase.who, defense=purchase.level))


def brace(purchase: Purchase) -> PricedEffect:
    return purchase.at_table_price(Braced(who=purchase.who, amount=purchase.level))


def cover(purchase: Purchase) -> PricedEffect:
    _check_not_grappling(purchase)
    boxes = purchase.state.number("combat.cover") * purchase.level
    return purchase.at_table_price(CoverTaken(who=purchase.who, boxes=boxes, lasting=purchase.stunt.lasting))


def roll_away(purchase: Purchase) -> PricedEffect:
    _check_not_grappling(purchase)
    if prone := held_complications(purchase.fight).get(PRONE):
        raise purchase.refusal(
            f"{purchase.name} is prone and cannot roll away.",
            advise("Get up first", next_steps.buy_off(purchase.state, purchase.who, PRONE, prone.level)),
        )
    return purchase.at_table_price(Moved(who=purchase.who, how="rolled one range band away"))


def resolve(purchase: Purchase) -> PricedEffect:
    """The Complication that the variant names, or else the lowest that costs N."""
    prices = {key: held.level * purchase.stunt.cost for key, held in clearable(purchase.fight).items()}
    if not prices:
        raise purchase.refusal(
            f"{purchase.name} holds no Complication that can be resolved.",
            advise("The sheet lists their Complications", next_steps.show(purchase.state, purchase.who)),
        )
    named = purchase.variant and pick(
        purchase.variant, prices, "Complication that can be resolved", field="variant"
    )
    key = named or next((key for key, price in prices.items() if purchase.number in (None, price)), "")
    if not key:
        choices = (
            retry(number=price, variant=key).labelled(capitalized(key), price)
            for key, price in prices.items()
        )
        raise purchase.refusal(
            f"None of {purchase.name}'s Complications costs {purchase.number}.",
            advise("Choose one", *choices),
            field="number",
        )
    return PricedEffect(
        purchase.checked_price(prices[key]), clear(purchase.state, purchase.who, key), variant=key
    )
