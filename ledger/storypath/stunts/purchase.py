"""A stunt that is being bought, and what it comes to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ledger.advice import TO_FILL, Advice, advise, retry, suggest
from ledger.errors import Refusal
from ledger.event import Event
from ledger.names import listed, pick
from ledger.spans import say, term
from ledger.storypath.checks import check_alive
from ledger.storypath.state import Fight, OpenRoll, StorypathState
from ledger.storypath.stunts.table import Stunt, stunt_table

CHOOSE_TARGET = advise("Choose whom", retry(target=TO_FILL).labelled("Choose a target"))


class ChoiceNeeded(Refusal):
    """The stunt could be bought, once the buyer says more."""


class PricedEffect(NamedTuple):
    """What a stunt costs here and now, and what it brings about."""

    price: int
    events: Sequence[Event] = ()
    # The target's soft armor, on top of the price.
    armor: int = 0
    level: int = 1
    wounds: bool = False
    variant: str = ""


@dataclass(frozen=True, slots=True)
class Purchase:
    """A stunt as it was asked for. An effect turns it into a `PricedEffect` or refuses, and changes nothing."""

    state: StorypathState
    who: str
    roll: OpenRoll
    stunt: Stunt
    number: int | None = None
    target: str = ""
    weapon: str = ""
    any_weapon: bool = False
    variant: str = ""
    note: str = ""
    entry: int = 0

    @property
    def name(self) -> str:
        return self.state.name_of(self.who)

    @property
    def fight(self) -> Fight:
        return self.state.fight(self.who)

    def refusal(self, cause: str, *advice: Advice | str, field: str = "stunt") -> Refusal:
        return Refusal(cause, *advice, field=field)

    def advise_stunt(self, text: str, effect: str) -> Advice:
        """Advice to buy the first stunt with an effect, whatever this table calls it."""
        for stunt in stunt_table(self.state.rules).values():
            if stunt.effect == effect:
                command = suggest("stunt", name=self.state.named(self.who), stunt=stunt.name)
                return advise(text, command.labelled(stunt.label))
        return Advice(f"{text}.")

    @property
    def level(self) -> int:
        """N for a variable stunt. For any other, N can only repeat the price."""
        stunt = self.stunt
        if not stunt.variable:
            self.checked_price(stunt.cost)
            return 1
        level = 1 if self.number is None else self.number
        if level < 1 or 0 < stunt.most < level:
            limit = f"1 to {stunt.most}" if stunt.most else "1 or more"
            nearest = 1 if level < 1 else stunt.most
            raise Refusal(
                say(term(stunt.name), f" is bought at a level of {limit}, not {level}."),
                advise("Take the nearest", retry(number=nearest).labelled(f"Level {nearest}")),
            )
        return level

    def checked_price(self, price: int) -> int:
        """The price, unless the buyer gave a different one as N."""
        if self.number not in (None, price):
            raise self.refusal(
                say(term(self.stunt.name), f" costs {price} here, not {self.number}."),
                advise("Pay its price", retry(number=None).labelled(self.stunt.label, price)),
                field="number",
            )
        return price

    def at_table_price(self, *events: Event) -> PricedEffect:
        return PricedEffect(self.stunt.cost * self.level, events, level=self.level)

    @property
    def opponent(self) -> str:
        """Whom the attack was against. Any other roll may name someone now."""
        aimed = self.roll.target
        if self.roll.attack and self.target not in ("", aimed):
            raise self.refusal(
                say(
                    f"{self.name} attacked {self.state.name_of(aimed)}, so ",
                    term(self.stunt.name),
                    " falls on them.",
                ),
                advise("Keep the target of the attack", retry(target=None).labelled("Keep the target")),
                field="target",
            )
        if not (opponent := self.target or aimed):
            raise ChoiceNeeded(
                say(term(self.stunt.name), " needs someone to fall on."), CHOOSE_TARGET, field="target"
            )
        if opponent == self.who:
            raise self.refusal(
                say(term(self.stunt.name), " falls on another character."), CHOOSE_TARGET, field="target"
            )
        return opponent

    @property
    def living_opponent(self) -> str:
        check_alive(self.state, self.opponent, "target")
        return self.opponent

    def chosen_variant(self, *variants: str) -> str:
        return self.variant and pick(self.variant, variants, f"variant of {self.stunt.name}", field="variant")

    def only_weapon(self, weapons: Sequence[str]) -> str:
        """The one weapon that could be meant. Among several, the buyer has to choose."""
        if len(weapons) > 1:
            raise ChoiceNeeded(
                say(term(self.stunt.name), f" could be meant for {listed(weapons, 'or')}."),
                advise("Say which", *(retry(weapon=name).labelled(name) for name in weapons)),
                field="weapon",
            )
        return weapons[0]
