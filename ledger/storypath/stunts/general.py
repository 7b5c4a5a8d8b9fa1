"""The stunts of any roll: Complications, Enhancement, Difficulty and twists of Fate."""

from ledger.errors import Refusal
from ledger.names import Names
from ledger.storypath.characters.complications import inflict
from ledger.storypath.characters.enhancement import DifficultyRaised, EnhancementGained
from ledger.storypath.events import Deed
from ledger.storypath.standing import check_alive
from ledger.storypath.state import Complication, StorypathState, Twist
from ledger.storypath.stunts.table import Order, Terms

MOST_TWISTS = 200


class FateTwisted(Deed):
    kind = "fate_twisted"

    detail: str
    cost: int
    entry: int

    def apply(self, state: StorypathState) -> None:
        state.scene.twists.append(Twist(self.who, self.detail, self.cost, self.entry))

    def tell(self, names: Names) -> str:
        return "Fate twists, until the scene ends"


def story(order: Order) -> Terms:
    return order.terms()


def complicate(order: Order) -> Terms:
    key = order.stunt.complication or "complicated"
    complication = Complication(order.level, order.who, order.stunt.lasting)
    return order.terms(inflict(order.state, order.victim, key, complication, stacks=True))


def enhance(order: Order) -> Terms:
    ally = order.target or order.who
    check_alive(order.state, ally)
    unless = order.roll.traits[:1] if ally == order.who else order.roll.traits
    return order.terms(EnhancementGained(who=ally, amount=order.level, cause="enhance", unless=unless))


def difficult(order: Order) -> Terms:
    if order.target not in ("", order.who):
        raise Refusal(f"{order.stunt.name} protects only {order.name}. Leave --target out.")
    return order.terms(DifficultyRaised(who=order.who, amount=order.level))


def twist(order: Order) -> Terms:
    if not order.roll.path:
        raise Refusal(f"Only a roll that draws on a Path can twist Fate. {order.name} rolled without --path.")
    if len(order.state.scene.twists) >= MOST_TWISTS:
        raise Refusal(f"A scene holds at most {MOST_TWISTS} twists of Fate. Begin a new `scene`.")
    cost = order.stunt.cost * order.level
    return order.terms(FateTwisted(who=order.who, detail=order.note, cost=cost, entry=order.entry))
