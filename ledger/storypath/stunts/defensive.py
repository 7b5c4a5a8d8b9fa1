"""What the successes of a defense buy."""

from ledger.errors import Refusal
from ledger.names import Names, counted, listed, pick
from ledger.storypath.characters.complications import clear, clearable, titled
from ledger.storypath.events import Deed
from ledger.storypath.standing import held
from ledger.storypath.state import PRONE, StorypathState
from ledger.storypath.stunts.table import Order, Terms


class DefenseRaised(Deed):
    kind = "defense_raised"

    defense: int

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).stance.defense = self.defense


class Braced(Deed):
    kind = "braced"

    amount: int

    def apply(self, state: StorypathState) -> None:
        state.fight(self.who).stance.brace += self.amount

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} has {self.amount} more soft armor until the round ends"


class CoverTaken(Deed):
    kind = "cover_taken"
    plain_sight = True

    boxes: int
    lasting: bool = False

    def apply(self, state: StorypathState) -> None:
        fight = state.fight(self.who)
        fight.cover, fight.cover_lasts = self.boxes, self.lasting

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} is behind cover, which absorbs {counted(self.boxes, 'injury', 'injuries')}"


class Moved(Deed):
    """There is no map, so movement is recorded and not checked. It leaves any cover behind."""

    kind = "moved"
    plain_sight = True

    how: str

    def apply(self, state: StorypathState) -> None:
        fight = state.fight(self.who)
        fight.moved, fight.cover, fight.cover_lasts = self.how, 0, False

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} has {self.how}"


def _check_loose(order: Order) -> None:
    if order.fight.grappling:
        raise Refusal(f"{order.name} is in a grapple and cannot buy {order.stunt.name}. Break free first.")


def defend(order: Order) -> Terms:
    return order.terms(DefenseRaised(who=order.who, defense=order.level))


def brace(order: Order) -> Terms:
    return order.terms(Braced(who=order.who, amount=order.level))


def cover(order: Order) -> Terms:
    _check_loose(order)
    boxes = order.state.number("combat.cover") * order.level
    return order.terms(CoverTaken(who=order.who, boxes=boxes, lasting=order.stunt.lasting))


def roll_away(order: Order) -> Terms:
    _check_loose(order)
    if PRONE in held(order.fight):
        raise Refusal(f"{order.name} is prone and cannot roll away. Buy `resolve-complication` first.")
    return order.terms(Moved(who=order.who, how="rolled one range band away"))


def resolve(order: Order) -> Terms:
    """The Complication named by --variant, or else the lowest that costs N."""
    prices = {key: it.level * order.stunt.cost for key, it in clearable(order.fight).items()}
    if not prices:
        raise Refusal(f"{order.name} holds no Complication that can be resolved. `show` lists them.")
    named = order.variant and pick(order.variant, prices, "Complication that can be resolved")
    key = named or next((key for key, price in prices.items() if order.number in (None, price)), "")
    if not key:
        held_now = listed((f"{titled(key)} costs {price}" for key, price in prices.items()), "and")
        raise Refusal(f"None of {order.name}'s Complications costs {order.number}: {held_now}.")
    return Terms(order.priced(prices[key]), clear(order.state, order.who, key), variant=key)
