"""What the successes of a defense buy."""

from ledger.errors import Refusal
from ledger.names import Names, counted, listed, pick
from ledger.storypath.characters.complications import capitalized, clear, clearable
from ledger.storypath.derived import held_complications
from ledger.storypath.events import CharacterEvent
from ledger.storypath.state import PRONE, StorypathState
from ledger.storypath.stunts.table import PricedEffect, Purchase


class DefenseRaised(CharacterEvent):
    kind = "defense_raised"

    defense: int

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).stance.defense = self.defense


class Braced(CharacterEvent):
    kind = "braced"

    amount: int

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).stance.brace += self.amount

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} has {self.amount} more soft armor until the round ends"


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

    how: str

    def apply(self, state: StorypathState) -> None:
        fight = state.fight(self.who)
        fight.moved, fight.cover, fight.cover_lasts = self.how, 0, False

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} has {self.how}"


def _check_not_grappling(purchase: Purchase) -> None:
    if purchase.fight.grappling:
        raise Refusal(
            f"{purchase.name} is in a grapple and cannot buy {purchase.stunt.name}. Break free first."
        )


def defend(purchase: Purchase) -> PricedEffect:
    return purchase.terms(DefenseRaised(who=purchase.who, defense=purchase.level))


def brace(purchase: Purchase) -> PricedEffect:
    return purchase.terms(Braced(who=purchase.who, amount=purchase.level))


def cover(purchase: Purchase) -> PricedEffect:
    _check_not_grappling(purchase)
    boxes = purchase.state.number("combat.cover") * purchase.level
    return purchase.terms(CoverTaken(who=purchase.who, boxes=boxes, lasting=purchase.stunt.lasting))


def roll_away(purchase: Purchase) -> PricedEffect:
    _check_not_grappling(purchase)
    if PRONE in held_complications(purchase.fight):
        raise Refusal(f"{purchase.name} is prone and cannot roll away. Buy `resolve-complication` first.")
    return purchase.terms(Moved(who=purchase.who, how="rolled one range band away"))


def resolve(purchase: Purchase) -> PricedEffect:
    """The Complication named by --variant, or else the lowest that costs N."""
    prices = {key: it.level * purchase.stunt.cost for key, it in clearable(purchase.fight).items()}
    if not prices:
        raise Refusal(f"{purchase.name} holds no Complication that can be resolved. `show` lists them.")
    named = purchase.variant and pick(purchase.variant, prices, "Complication that can be resolved")
    key = named or next((key for key, price in prices.items() if purchase.number in (None, price)), "")
    if not key:
        held_now = listed((f"{capitalized(key)} costs {price}" for key, price in prices.items()), "and")
        raise Refusal(f"None of {purchase.name}'s Complications costs {purchase.number}: {held_now}.")
    return PricedEffect(purchase.priced(prices[key]), clear(purchase.state, purchase.who, key), variant=key)
