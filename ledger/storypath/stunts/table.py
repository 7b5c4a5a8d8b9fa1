"""The rows of the stunt table, and one being bought."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ledger.errors import Refusal
from ledger.event import Event
from ledger.model.settings import Rules
from ledger.names import key, listed, pick
from ledger.storypath.derived import check_alive
from ledger.storypath.state import Fight, OpenRoll, StorypathState

ALIASES = {"trip": "knockdown"}


class Stunt(NamedTuple):
    """A row may leave out any key, so these defaults are part of the stored format."""

    name: str
    means: str = ""
    effect: str = "story"
    on: Sequence[str] = ("close", "ranged", "thrown")
    cost: int = 1
    variable: bool = False
    most: int = 0
    extra: int = 0
    repeats: bool = False
    narrated: bool = False
    injuries: int = 1
    kills: bool = False
    barred: Sequence[str] = ()
    complication: str = ""
    consequence: str = "none"
    lasting: bool = False


_latest: tuple[Rules, dict[str, Stunt]] = ({}, {})


def stunt_table(rules: Rules) -> dict[str, Stunt]:
    global _latest
    # A state's rules are replaced, never changed, so the same object gives the same table.
    seen, table = _latest
    if seen is not rules:
        rows: dict[str, dict[str, Any]] = {}
        for setting, value in rules.items():
            if setting.startswith("stunts."):
                _, name, column = setting.split(".")
                rows.setdefault(name, {})[column] = value
        table = {name: Stunt(name, **row) for name, row in rows.items()}
        _latest = rules, table
    return table


def find_stunt(rules: Rules, text: str) -> Stunt:
    table, name = stunt_table(rules), key(text).replace(" ", "-")
    name = name if name in table else ALIASES.get(name, name)
    return table.get(name) or table.get(f"the-{name}") or table[pick(name, table, "stunt")]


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
    variant: str = ""
    note: str = ""
    entry: int = 0

    @property
    def name(self) -> str:
        return self.state.name_of(self.who)

    @property
    def fight(self) -> Fight:
        return self.state.fight(self.who)

    @property
    def level(self) -> int:
        """N for a variable stunt. For any other, N can only repeat the price."""
        stunt = self.stunt
        if not stunt.variable:
            self.priced(stunt.cost)
            return 1
        level = 1 if self.number is None else self.number
        if level < 1 or 0 < stunt.most < level:
            limit = f"1 to {stunt.most}" if stunt.most else "1 or more"
            raise Refusal(f"{stunt.name} is bought at a level of {limit}, not {level}.")
        return level

    def priced(self, price: int) -> int:
        if self.number not in (None, price):
            raise Refusal(f"{self.stunt.name} costs {price} here, not {self.number}. Leave the number out.")
        return price

    def terms(self, *events: Event) -> PricedEffect:
        return PricedEffect(self.stunt.cost * self.level, events, level=self.level)

    @property
    def opponent(self) -> str:
        """Whom the attack was against. Any other roll may name someone now."""
        aimed = self.roll.target
        if self.roll.attack and self.target not in ("", aimed):
            raise Refusal(
                f"{self.name} attacked {self.state.name_of(aimed)}, so {self.stunt.name} falls on them. "
                "Leave --target out."
            )
        if not (opponent := self.target or aimed):
            raise ChoiceNeeded(f"{self.stunt.name} needs someone to fall on. Add --target NAME.")
        if opponent == self.who:
            raise Refusal(f"{self.stunt.name} falls on another character. Give another --target.")
        return opponent

    @property
    def victim(self) -> str:
        """An opponent who is still there to suffer it."""
        check_alive(self.state, self.opponent)
        return self.opponent

    def chosen(self, *variants: str) -> str:
        return self.variant and pick(self.variant, variants, f"variant of {self.stunt.name}")

    def one_of(self, weapons: Sequence[str]) -> str:
        if len(weapons) > 1:
            raise ChoiceNeeded(f"Say which with --weapon: {listed(weapons, 'or')}.")
        return weapons[0]
