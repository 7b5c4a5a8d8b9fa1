"""What a change of rules would do to what the heroes hold now, worked out from the settings before and after."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from ledger.common.career import unit_of
from ledger.model.counters import FAMILY, Counter
from ledger.model.settings import Rules
from ledger.names import listed
from projections.lens import lens_of
from projections.view import View

# Amounts by hero.
Held = Mapping[str, int]


class Start(NamedTuple):
    """Points that the Judge may award along with the change, so that nobody begins with nothing."""

    counter: str
    amounts: Held
    reason: str


class Holdings:
    def __init__(self, view: View, after: Rules) -> None:
        self.view, self.after = view, after
        system, state = view.system, view.state
        self.heroes = [who for who in view.player_characters() if not system.is_dead(state, who)]
        self.had, self.has = (
            {name: Counter(**row) for name, row in system.settings.rows(rules, FAMILY).items()}
            for rules in (state.rules, after)
        )
        self.purse, self.pays = system.purse(state), str(after.get("advance.pays", ""))

    def sentences(self) -> Iterator[str]:
        for name in self.had:
            if name not in self.has and (held := self._held(name)):
                yield f"Everyone's {name} is gone: {self.figures(held)}."
        for name, counter in self.has.items() if self.heroes else ():
            yield from self._of_counter(name, counter)
        if self.pays != self.purse.counter and self.purse.counter in ("", *self.has):
            # Earnings have other uses, in a game that has savings beside them.
            account, unit = self.purse.accounts[0], self.purse.unit
            if held := self._held(account):
                what = f"Banked {unit}" if account == self.view.system.savings else f"Unspent {unit}"
                yield f"{what} will no longer buy advancement: {self.figures(held)}."
        if held := lens_of(self.view).newly_lapsing(self.view, self.after):
            yield f"The next End session takes the {unit_of(self.view.system)} earned so far: {self.figures(held)}."

    def starts(self) -> Iterator[Start]:
        for name, counter in self.has.items():
            if name == self.pays != self.purse.counter:
                saved = self._each(lambda who: self.purse.held(self.view.state, who))
                start = Start(name, saved, f"carried over from {self.purse.unit}")
            elif name not in self.had and counter.refills != "never":
                start = Start(name, dict.fromkeys(self.heroes, counter.refill), "to begin with")
            else:
                continue
            amounts = {who: min(it, counter.most or it) for who, it in start.amounts.items() if it}
            if amounts:
                yield start._replace(amounts=amounts)

    def figures(self, held: Held) -> str:
        return listed(f"{self.view.name(who)} {amount:,}" for who, amount in held.items())

    def _of_counter(self, name: str, counter: Counter) -> Iterator[str]:
        old, period = self.had.get(name), counter.refills.replace("week", "game week")
        when = period != "never" and f"the next {period} starts"
        refill = min(counter.refill, counter.most or counter.refill)
        if not old:
            first = f" It is first refilled when {when}." if when and refill else ""
            yield f"Everyone begins with 0 {name}.{first} To award some, tap it on a hero's card."
        over = {who: held for who, held in self._held(name).items() if held > refill}
        if old and when and over and old._replace(mirrors=counter.mirrors) != counter:
            yield f"When {when}, {name} falls to {refill:,} from what is held now: {self.figures(over)}."

    def _held(self, account: str) -> Held:
        return self._each(lambda who: self.view.state.balance(who, account))

    def _each(self, amount: Callable[[str], int]) -> Held:
        return {who: held for who in self.heroes if (held := amount(who)) > 0}
