"""Who acts first (F1, F16)."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, product
from typing import Annotated, NamedTuple, Self, cast

from pydantic import Field

from ledger.advice import advise, retry
from ledger.command import Command, Past
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.event import Event, Hidden
from ledger.faserip.conditions import check_in_play
from ledger.faserip.fight_state import FOES, HEROES, INITIATIVE, Fight
from ledger.faserip.fight_steps import FightStep
from ledger.faserip.fights.joining import FightLeft, begin_fight, current_fight, join
from ledger.faserip.fights.secrecy import RevealOpt, still_secret
from ledger.faserip.state import Faserip, Hero
from ledger.grammar import Label, Who, Wording, arg, opt
from ledger.model.decision import Decision
from ledger.names import Names, key, listed

HIGHEST_MODIFIER = 6
MOST_BONUSES = 100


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
    # From a talent, or from the Judge.
    bonus: int = 0

    def apply(self, state: Faserip) -> None:
        fight = current_fight(state)
        fight.totals |= dict.fromkeys(self.who or fight.side(self.side), self.total)

    def tell(self, names: Names) -> str:
        whose = self.group or (names[self.who[0]] if self.who else f"the {self.side}")
        parts = {"Intuition": self.modifier, "bonus": self.bonus}
        sum_ = "".join(f", {amount:+} {what}" for what, amount in parts.items() if amount)
        added = f"{sum_} = {self.total}" if sum_ and self.die != 1 else ""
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

    @property
    def precedence(self) -> tuple[int, int, bool]:
        """Ties go to the higher Intuition, then to the heroes."""
        return self.total, self.intuition, self.side == HEROES


def modifier_for(state: Faserip, intuition: int) -> int:
    bonuses = range(1, HIGHEST_MODIFIER + 1)
    return max((it for it in bonuses if intuition >= state.number(f"initiative.plus_{it}")), default=0)


def _bonus(history: Past, text: str) -> str:
    """As it is stored: a side or an id, and the number. A group shares a die, so one member stands for it."""
    if not (found := re.fullmatch(r"(.*\S)\s*=\s*([-+]?[0-9]{1,2})", text)):
        raise Refusal(
            f'"{text}" is not a bonus.', 'Write a name and up to 99, such as "Ada=2".', field="bonus"
        )
    name, amount = found[1], int(found[2])
    if not history.resolver.exactly(name) and key(name) in (HEROES, FOES, "party"):
        return f"{FOES if key(name) == FOES else HEROES}={amount}"
    return f"{history.resolver.who((name,))[0]}={amount}"


class Initiative(FightStep):
    """Begin a fight between the party and these foes, or add to one, and roll for the order.

    Each side rolls a d10, the heroes first, and adds a modifier for its best Intuition, and the tier of its
    best talent that helps initiative.
    """

    verb = "initiative"
    section = "Fights"
    example = "initiative Siren,Thug"
    reveals = False

    foes: Annotated[Who, arg("FOES", refers="who")] = ()
    ally: Annotated[Who, opt("These fight beside the party.", "WHO", refers="who")] = ()
    each: Annotated[bool, opt("Roll for each character or group, not for each side.")] = False
    without: Annotated[Who, opt("Leave these out of the fight.", "WHO", refers="who")] = ()
    join: Annotated[
        bool,
        opt("Keep the order. Newcomers act with their side, or roll if each has a place."),
        Wording("Keep the order"),
    ] = False
    bonus: Annotated[
        tuple[Label, ...],
        Field(max_length=MOST_BONUSES),
        opt(
            "Add to the roll of a character or their side, or of heroes or foes.",
            "NAME=N",
            many=True,
            refers="character=number",
        ),
        Wording(example="Ada=2", parts="bonus"),
    ] = ()
    reveal: RevealOpt = False
    # The fighters who are still secret.
    unseen: tuple[str, ...] = ()
    secret_fields = ("unseen", "bonus")

    def resolved(self, history: Past, today: str) -> Self:
        command = Command.resolved(self.model_copy(update={"bonus": ()}), history, today)
        fight, bonus = cast(Faserip, history.state).fight, tuple(_bonus(history, text) for text in self.bonus)
        fighters = [*(fight.sides if fight else ()), *command.foes, *command.ally]
        shown = {*command.mentions()} if self.reveal else set()
        unseen = still_secret(history, (who for who in fighters if who not in shown))
        return command.model_copy(update={"unseen": unseen, "bonus": bonus})

    def told_in(self, history: Past) -> Iterable[Entry]:
        return () if self.foes or self.ally or self.reveal else super().told_in(history)

    def decide(self, decision: Decision[Faserip]) -> None:
        state = decision.state
        keeps = self.join and state.fight is not None and state.fight.first is not None
        fight = self._gather(decision, keeps)
        each = self.each or (keeps and bool(fight.places))
        due = [who for who in fight.sides if not (keeps and who in fight.totals)] if each or not keeps else []
        rollers = [
            (side, members)
            for side in (HEROES, FOES)
            for members in _sharing_a_die(state, [who for who in fight.side(side) if who in due], each)
            if due
        ]
        self._check_bonuses(state, rollers)
        if not (rollers or decision.events):
            again = retry(join=None).labelled("Roll again")
            raise Refusal(
                "Nobody joins the fight or leaves it.", advise("Name someone, or roll again", again)
            )
        standing = self._standing(state, fight) if keeps else []
        rolled = []
        for side, members in rollers:
            with decision.separately():
                rolled.append(self._roll(decision, side, members, each))
        # A dry run may have left a die unrolled.
        if rolled and len(rolled) == len(rollers):
            for new in rolled:
                slower = (place for place, old in enumerate(standing) if old.precedence < new.precedence)
                standing.insert(next(slower, len(standing)), new)
            places = tuple(who for one in standing for who in one.members) if each else ()
            decision.emit(OrderSet(first=standing[0].side, places=places))

    def _gather(self, decision: Decision[Faserip], keeps: bool) -> Fight:
        state = decision.state
        if both := [state.name_of(who) for who in self.ally if who in self.foes]:
            raise Refusal(f"{listed(both)} cannot be both ally and foe.", "Choose a side.", field="ally")
        fight = begin_fight(decision)
        party = decision.resolver.party() if fight.first is None else []
        joining = {who: HEROES for who in party if who not in fight.sides and who not in self.foes}
        for who, side in [*joining.items(), *product(self.ally, [HEROES]), *product(self.foes, [FOES])]:
            if who not in self.without:
                check_in_play(state, who)
                join(decision, who, side, late=keeps)
        for who in self.without:
            if who in fight.sides:
                decision.emit(FightLeft(who=who))
        if all(state.roster[who].retired for who in fight.sides):
            raise Refusal("There is nobody to fight.", "Add a hero, or name a foe.", field="foes")
        return fight

    def _bonuses(self) -> list[tuple[str, int]]:
        return [(whose, int(amount)) for whose, _, amount in (text.rpartition("=") for text in self.bonus)]

    def _check_bonuses(self, state: Faserip, rollers: list[tuple[str, list[str]]]) -> None:
        rolling = {whose for side, members in rollers for whose in (side, *members)}
        for whose, _ in self._bonuses():
            if whose not in rolling:
                name = f"the {whose}" if whose in (HEROES, FOES) else state.name_of(whose)
                plain = advise("Go on without it", retry(bonus=None).labelled("Without a bonus"))
                raise Refusal(
                    f"No die is rolled for {name}, so a bonus adds to nothing.", plain, field="bonus"
                )

    def _alert(self, state: Faserip, members: Iterable[str]) -> list[Hero]:
        return [state.heroes[who] for who in members if who not in self.unseen and state.is_up(who)]

    def _intuition(self, state: Faserip, members: Iterable[str]) -> int:
        return max((hero.current("Intuition") for hero in self._alert(state, members)), default=0)

    def _standing(self, state: Faserip, fight: Fight) -> list[_Standing]:
        """The order as it is, of those who have rolled."""
        placed = (who for who in fight.order if who in fight.totals)
        runs = (
            (*alike, list(run))
            for alike, run in groupby(placed, lambda who: (fight.totals[who], fight.sides[who]))
        )
        return [
            _Standing(total, self._intuition(state, members), side, members) for total, side, members in runs
        ]

    def _roll(self, decision: Decision[Faserip], side: str, members: list[str], each: bool) -> _Standing:
        state = decision.state
        intuition = self._intuition(state, members)
        modifier = modifier_for(state, intuition)
        talents = (talent for hero in self._alert(state, members) for talent in hero.talents.values())
        bonus = max((talent.tier for talent in talents if talent.helps == INITIATIVE), default=0)
        bonus += sum(amount for whose, amount in self._bonuses() if whose in (side, *members))
        who = tuple(members) if each else ()
        group = state.roster[who[0]].group if len(who) > 1 else ""
        whose = group or (decision.name(who[0]) if who else f"the {side}")
        quote = {"secret": True} if side == FOES or any(state.roster[member].npc for member in who) else {}
        decision.quote(
            f"Initiative for {whose}: a d10 {modifier + bonus:+}", modifier=modifier + bonus, **quote
        )
        die = decision.roll(10, f"{whose}: initiative", who[0] if who else "")
        total = 1 if die == 1 else die + modifier + bonus
        decision.emit(
            InitiativeRolled(
                side=side, who=who, group=group, die=die, modifier=modifier, total=total, bonus=bonus
            )
        )
        return _Standing(total, intuition, side, members)


def _sharing_a_die(state: Faserip, side: list[str], each: bool) -> list[list[str]]:
    present = [who for who in side if not state.roster[who].retired]
    if not each:
        return [present]
    groups: dict[str, list[str]] = {}
    for who in present:
        groups.setdefault(state.roster[who].group or who, []).append(who)
    return list(groups.values())
