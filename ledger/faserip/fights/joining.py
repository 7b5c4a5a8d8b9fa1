"""Beginning a fight, and taking a side in it (F1, F16)."""

from ledger.event import Event, Personal
from ledger.faserip.fight_state import FOES, HEROES, Fight, opposite
from ledger.faserip.state import Faserip
from ledger.model.decision import Decision
from ledger.names import Names


class FightBegan(Event):
    kind = "fight_began"
    told = "A fight begins"

    def apply(self, state: Faserip) -> None:
        state.fight = Fight(state.clock)


class FightJoined(Personal):
    """Someone who is already in the fight changes sides."""

    kind = "fight_joined"
    plain_sight = True

    side: str
    # Whether it is told, because no new order follows.
    late: bool = False

    def tell(self, names: Names) -> str:
        return f"{names[self.who]} joins the {self.side}" if self.late else ""

    def apply(self, state: Faserip) -> None:
        fight = current_fight(state)
        if self.who not in fight.sides and not state.is_up(self.who):
            fight.joined_down.append(self.who)
        fight.sides[self.who] = self.side


class FightLeft(Personal):
    kind = "fight_left"
    plain_sight = True
    told = "{who} is out of the fight"

    def apply(self, state: Faserip) -> None:
        fight = current_fight(state)
        del fight.sides[self.who]
        fight.totals.pop(self.who, None)
        fight.places = [who for who in fight.places if who != self.who]


def current_fight(state: Faserip) -> Fight:
    """For an event that needs one. Without a fight it cannot be applied, so its beginning cannot be struck."""
    if state.fight is None:
        raise KeyError("there is no fight")
    return state.fight


def begin_fight(decision: Decision[Faserip]) -> Fight:
    """The fight that is on, or a new one."""
    if decision.state.fight is None:
        decision.emit(FightBegan())
    return current_fight(decision.state)


def join(decision: Decision[Faserip], who: str, side: str, late: bool = False) -> None:
    if begin_fight(decision).sides.get(who) != side:
        decision.emit(FightJoined(who=who, side=side, late=late))


def engage(decision: Decision[Faserip], attacker: str, target: str) -> None:
    """A newcomer joins the side opposite the other party. If both are new, a player's character is the hero."""
    sides, roster = begin_fight(decision).sides, decision.state.roster
    if attacker not in sides and target not in sides:
        join(decision, attacker, FOES if roster[attacker].npc and not roster[target].npc else HEROES)
    for newcomer, other in ((attacker, target), (target, attacker)):
        if newcomer not in sides:
            join(decision, newcomer, opposite(sides[other]))
