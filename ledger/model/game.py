"""What the core may know of a game system from its state alone."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple

from ledger.errors import Refusal
from ledger.event import Event
from ledger.model.counters import FAMILY, balances, counters
from ledger.model.settings import Rules, Settings
from ledger.model.state import CHARACTER, PERSON, S, State
from ledger.model.story import Goal
from ledger.names import NameOf
from ledger.spans import SettingName, say


class Odds(NamedTuple):
    """What the dice alone gave someone, and the chance of each result, from worst to best."""

    who: str
    result: str
    chances: Mapping[str, float]


class Purse(NamedTuple):
    """The accounts that pay for advancement, in order. The last is where awards go. `counter` is any that pays."""

    accounts: tuple[str, ...]
    unit: str
    counter: str

    def held(self, state: State, who: str) -> int:
        return sum(state.balance(who, account) for account in self.accounts)


class GameModel(Generic[S]):
    """A game's declarations, and the questions that it answers about a state. Games subclass `System`."""

    name: ClassVar[str]
    # The TOML file of each table of rules that comes with the game, and the name of the usual one.
    presets: ClassVar[Mapping[str, Path]]
    preset: ClassVar[str]
    settings: ClassVar[Settings]
    state_type: type[S]
    # The sorts of named things.
    sorts: ClassVar[tuple[str, ...]] = (CHARACTER,)
    # The unit of each owned account, the account that awards go to, and those that may fall below zero.
    accounts: ClassVar[Mapping[str, str]]
    earnings: ClassVar[str]
    overdrafts: ClassVar[tuple[str, ...]] = ()
    # The account in which earnings are put by for advancement, if the game has one.
    savings: ClassVar[str] = ""
    # The causes of the payments whose amount can be corrected. What was paid for a roll decided it, so is not one.
    payments: ClassVar[tuple[str, ...]] = ("spending", "advancement")
    # The one among them that goes to another holder, if the game has one.
    gift: ClassVar[str] = ""
    # Whether play is divided into adventures, and the names in `gauges` that are no accounts.
    adventures: ClassVar[bool] = False
    gauged: ClassVar[tuple[str, ...]] = ()

    def unit_of(self, account: str) -> str:
        """The unit of an owned account. That of a counter is its name."""
        return self.accounts.get(account, account)

    def units(self, state: S) -> Mapping[str, str]:
        """The unit of each owned account, the table's counters too."""
        return {**self.accounts, **{name: name for name in counters(state)}}

    def counter_in(self, unit: str) -> str:
        """The counter that a unit or an account is, or nothing if it is the game's own."""
        return "" if unit in self.accounts or unit in self.accounts.values() else unit

    def debt_in(self, state: S, who: str, unit: str) -> int:
        counter = self.counter_in(unit)
        return state.debt(who, counter) if counter or unit == self.accounts[self.earnings] else 0

    def purse(self, state: S) -> Purse:
        if counter := state.word("advance.pays"):
            return Purse((counter,), counter, counter)
        return Purse(tuple(filter(None, (self.savings, self.earnings))), self.accounts[self.earnings], "")

    def fee_due(self, state: S, who: str) -> int:
        """What the hero must pay from earnings, to open a fund, before buying anything."""
        return 0

    def check_counters(self, rules: Rules) -> None:
        taken = {word.lower() for word in (*self.accounts, *self.accounts.values(), *self.gauged, "owed")}
        for name, row in self.settings.rows(rules, FAMILY).items():
            if name in taken:
                raise Refusal(
                    f'A counter cannot be called "{name}": this game already counts that.',
                    f"Choose another name, such as hero-{name}.",
                )
            if row["refills"] == "adventure" and not self.adventures:
                setting = SettingName(f"{FAMILY}.{name}.refills")
                raise Refusal(say(setting, " must be never, session or week: this game has no adventures."))

    def check_rules(self, state: S, rules: Rules) -> None:
        """Refuse a table whose values do not fit each other, or the campaign as it stands."""

    def is_dead(self, state: S, who: str) -> bool:
        return False

    def is_disbanded(self, state: S, who: str) -> bool:
        """Whether a shared holder, such as a pool, has ended and can hold nothing more."""
        return False

    def price_of_goal(self, state: S, who: str, goal: Goal) -> int | None:
        """What it costs now: 0 once it is reached, and None if it cannot be bought."""
        return goal.price

    def has_reached(self, state: S, who: str, goal: Goal) -> bool:
        """A game in which a raise can be free must look at the sheet instead."""
        return self.price_of_goal(state, who, goal) == 0

    def gauges(self, state: S, who: str) -> Mapping[str, int | str]:
        """The few values whose changes a reply shows. The sheet of `who` may not be written yet."""
        return {account: state.balance(who, account) for account in self.accounts}

    def sheet(self, state: S, who: str, name_of: NameOf) -> Mapping[str, Any]:
        """The JSON of `show`, which `check` compares with paper: game state only, no times or entry numbers.

        Other things are named through `name_of`, so that a players' view can say "someone".
        """
        raise NotImplementedError

    def whole_sheet(self, state: S, who: str, name_of: NameOf) -> Mapping[str, Any]:
        """`sheet`, and a character's counters. Someone without stats has only their listing."""
        listing = state.roster[who]
        if listing.sort == PERSON:
            return {**listing.as_json(), "no_stats": True, "about": listing.about or ""}
        sheet = self.sheet(state, who, name_of)
        if listing.sort != CHARACTER:
            return sheet
        held = balances(state, who)
        owed = {name: debt for name in held if (debt := state.debt(who, name))}
        return {**sheet, "counters": held, **({"counters_owed": owed} if owed else {})}

    def has_timers(self, state: S, who: str) -> bool:
        """Whether the clock alone can change this sheet. Saying no spares making it again at every turn."""
        return True

    def odds(self, events: Iterable[Event], rules: S) -> Iterable[Odds]:
        """The rolls among an entry's events, for `stats`. Of `rules`, only the settings are up to date."""
        return ()

    def suggest(self, state: S, refers: str, who: str | None) -> Iterable[str]:
        """Completions for a field that refers to something of this system's, such as a trait of `who`."""
        return ()

    def faults(self, state: S, involved: Iterable[str]) -> Iterator[str]:
        """Broken invariants."""
        books = state.books
        for who in involved:
            if who not in state.roster:
                yield "it involves someone who is not in the campaign"
                continue
            for account, key in self._never_overdrawn(who):
                if books.get(key, 0) < 0:
                    yield f"{state.name_of(who)}'s {account} account is below zero"
            for counter in counters(state):
                if min(state.balance(who, counter), state.debt(who, counter)) < 0:
                    yield f"{state.name_of(who)}'s {counter} account is below zero"
            if state.owed.get(who, 0) < 0:
                yield f"{state.name_of(who)} repaid more than was owed"

    @classmethod
    @lru_cache(maxsize=4096)  # A replay asks about the same few characters for every entry.
    def _never_overdrawn(cls, who: str) -> list[tuple[str, str]]:
        """The name of each such account, and its key in the books."""
        return [(name, f"{who}:{name}") for name in cls.accounts if name not in cls.overdrafts]
