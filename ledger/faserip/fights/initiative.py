"""Who acts first (F1)."""

from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple, Self, cast

from ledger.command import Past
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.event import Event, Hidden
from ledger.faserip.conditions import check_in_play
from ledger.faserip.fight_state import FOES, HEROES, Fight
from ledger.faserip.fight_steps import FightStep
from ledger.faserip.fights.joining import begin_fight, current_fight, join
from ledger.faserip.fights.secrecy import RevealOpt, still_secret
from ledger.faserip.state import Faserip
from ledger.grammar import Who, arg, opt
from ledger.model.decision import Decision
from ledger.names import Names, listed

HIGHEST_MODIFIER = 6


class InitiativeRolled(Event):
    """For a whole side, or else for the character or the `group` in `who`."""

    kind = "initiative_rolled"
    parties = ("who",)

    side: str
    who: tuple[str, ...] = ()
    group: str = ""
    die: int
    modifier: int = 0
    total: int

    def tell(self, names: Names) -> str:
        whose = self.group or (names[self.who[0]] if self.who else f"the {self.side}")
        added = f", +{self.modifier} Intuition = {self.total}" if self.total != self.die else ""
        return f"Initiative for {whose}: rolled {self.die}{added}"

    def without_sheets(self, hidden: Hidden) -> Event | None:
        # The foes' modifier would give away their Intuition.
        return None if self.side == FOES and not self.who else super().without_sheets(hidden)


class OrderSet(Event):
    """`places` is the whole order, if initiative was rolled for each."""

    kind = "order_set"
    parties = ("places",)

    first: str
    places: tuple[str, ...] = ()

    def apply(self, state: Faserip) -> None:
        fight = current_fight(state)
        fight.first, fight.places = self.first, list(self.places)

    def tell(self, names: Names) -> str:
        if self.places:
            return f"The order is {', '.join(names[who] for who in self.places)}"
        return f"The {self.first} act first"


class _Standing(NamedTuple):
    """One die's result, for a side or for part of one."""

    total: int
    intuition: int
    side: str
    members: Sequence[str]


def modifier_for(state: Faserip, intuition: int) -> int:
    bonuses = range(1, HIGHEST_MODIFIER + 1)
    return max((it for it in bonuses if intuition >= state.number(f"initiative.plus_{it}")), default=0)


class Initiative(FightStep):
    """Begin a fight between the party and these foes, or add to one, and roll for the order.

    Each side rolls a d10, the heroes first, and adds a modifier for its best Intuition.
    """

    verb = "initiative"
    section = "Fights"
    example = "initiative Siren,Thug"
    reveals = False

    foes: Annotated[Who, arg("FOES", refers="who")] = ()
    ally: Annotated[Who, opt("These fight beside the party.", "WHO", refers="who")] = ()
    each: Annotated[bool, opt("Roll for each character or group, not for each side.")] = False
    reveal: RevealOpt = False
    # The fighters who are still secret.
    unseen: tuple[str, ...] = ()
    secret_fields = ("unseen",)

    def resolved(self, history: Past, today: str) -> Self:
        command, fight = super().resolved(history, today), cast(Faserip, history.state).fight
        fighters = [*(fight.sides if fight else ()), *command.foes, *command.ally]
        shown = {*command.mentions()} if self.reveal else set()
        unseen = still_secret(history, (who for who in fighters if who not in shown))
        return command.model_copy(update={"unseen": unseen})

    def told_in(self, history: Past) -> Iterable[Entry]:
        return () if self.foes or self.ally or self.reveal else super().told_in(history)

    def decide(self, decision: Decision[Faserip]) -> None:
        fight = self._gather(decision)
        standings = [
            self._roll(decision, side, members)
            for side in (HEROES, FOES)
            for members in self._rollers(decision.state, fight.side(side))
        ]
        if not all(rolled.total for rolled in standings):
            return  # A dry run has left a die unrolled.
        # The sort is stable, so a full tie goes to the heroes.
        standings.sort(key=lambda rolled: (-rolled.total, -rolled.intuition))
        places = tuple(who for rolled in standings for who in rolled.members) if self.each else ()
        decision.emit(OrderSet(first=standings[0].side, places=places))

    def _gather(self, decision: Decision[Faserip]) -> Fight:
        state = decision.state
        if both := [state.name_of(who) for who in self.ally if who in self.foes]:
            raise Refusal(
                f"{listed(both)} cannot be both ally and foe.",
                "Choose a side.",
                field="ally",
            )
        fight = begin_fight(decision)
        party = decision.resolver.party() if fight.first is None else []
        for who in party:
            if who not in fight.sides and who not in self.foes:
                join(decision, who, HEROES)
        for side, named in ((HEROES, self.ally), (FOES, self.foes)):
            for who in named:
                check_in_play(state, who)
                join(decision, who, side)
        if all(state.roster[who].retired for who in fight.sides):
            raise Refusal("There is nobody to fight.", "Add a hero, or name a foe.", field="foes")
        return fight

    def _rollers(self, state: Faserip, side: list[str]) -> list[list[str]]:
        """The members of a side, gathered into those who share a die."""
        present = [who for who in side if not state.roster[who].retired]
        if not self.each:
            return [present]
        groups: dict[str, list[str]] = {}
        for who in present:
            groups.setdefault(state.roster[who].group or who, []).append(who)
        return list(groups.values())

    def _roll(self, decision: Decision[Faserip], side: str, members: list[str]) -> _Standing:
        state = decision.state
        alert = [state.heroes[who] for who in members if who not in self.unseen]
        intuition = max((it.current("Intuition") for it in alert if it.status == "conscious"), default=0)
        modifier = modifier_for(state, intuition)
        who = tuple(members) if self.each else ()
        group = state.roster[who[0]].group if len(who) > 1 else ""
        whose = group or (decision.name(who[0]) if who else f"the {side}")
        quote = {"secret": True} if side == FOES or any(state.roster[member].npc for member in who) else {}
        decision.quote(f"Initiative for {whose}: a d10 +{modifier}", modifier=modifier, **quote)
        total = 0
        with decision.separately():
            die = decision.roll(10, f"{whose}: initiative", who[0] if who else "")
            total = 1 if die == 1 else die + modifier
            decision.emit(
                InitiativeRolled(side=side, who=who, group=group, die=die, modifier=modifier, total=total)
            )
        return _Standing(total, intuition, side, members)
