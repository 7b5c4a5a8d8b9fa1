"""What the audit looks for in FASERIP alone."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ledger.common.amending.shares import CORRECTION
from ledger.entry import Entry
from ledger.faserip.health.wounds import Revived
from ledger.faserip.karma.pool_events import PoolJoined
from ledger.faserip.prices import price_of_power, quoted
from ledger.faserip.rolls.results import RollSettled
from ledger.faserip.state import Faserip
from ledger.log.working_state import WorkingState
from ledger.model.accounts import Transfer, account_name, owner
from projections.audit.rerolls import Occasion, Rerolls
from projections.audit.rulings import OVERRULED, noted
from projections.lens import Detector, Finding
from projections.view import View

MOST_SHARES_NAMED = 10


class UndoneRolls(Rerolls):
    """Paying or passing is as final as the die."""

    def occasions(self, entry: Entry) -> set[Occasion]:
        settled = {(roll.who, (roll.trait, roll.first_die)) for roll in entry.events_of(RollSettled)}
        return super().occasions(entry) | settled


@dataclass(slots=True)
class Windfall:
    """Earned Karma from pools beyond what was given, and the entries and pools that it came from."""

    amount: int = 0
    shares: list[tuple[int, str]] = field(default_factory=list)


class Laundering(Detector[Faserip]):
    """A pool may not pay for advancement, but leaving one can turn a friend's Karma into one's own.

    Whatever next leaves the hero's earned Karma is taken to be the windfall, so one that is spent in play,
    lost or given back is no finding.
    """

    def __init__(self, view: View[Faserip], working: WorkingState) -> None:
        super().__init__(view, working)
        self._given: Counter[tuple[str, str]] = Counter()
        self._windfalls: dict[str, Windfall] = {}

    def standing(self, entry: Entry) -> Iterator[Finding]:
        pools = self.state.pools
        for event in entry.events_of(Transfer) if pools else ():
            if "earned" not in (account_name(event.source), account_name(event.target)):
                continue
            giver, taker = owner(event.source), owner(event.target)
            if giver and taker and giver in pools:
                self._share_out(entry.number, giver, taker, event.amount)
            elif giver:
                yield from self._paid(entry, giver, event)
            elif taker and taker in pools and event.cause != CORRECTION:
                self._opened(entry, taker, event.amount)

    def _opened(self, entry: Entry, pool: str, balance: int) -> None:
        """Nobody knows who gave an opening balance, so each founder is credited an equal part."""
        founders = [joined.who for joined in entry.events_of(PoolJoined)]
        for who in founders:
            self._given[pool, who] += -(-balance // len(founders))

    def _share_out(self, number: int, pool: str, who: str, amount: int) -> None:
        given = self._given.pop((pool, who), 0)
        if amount < given and not self.state.pools[pool].dissolved:
            self._given[pool, who] = given - amount
        elif amount > given:
            windfall = self._windfalls.setdefault(who, Windfall())
            windfall.amount += amount - given
            windfall.shares = [*windfall.shares, (number, pool)][-MOST_SHARES_NAMED:]

    def _paid(self, entry: Entry, who: str, event: Transfer) -> Iterator[Finding]:
        windfall = self._windfalls.get(who) or Windfall()
        used = min(windfall.amount, event.amount)
        windfall.amount -= used
        if not windfall.amount:
            self._windfalls.pop(who, None)
        if (pool := owner(event.target)) and pool in self.state.pools:
            self._given[pool, who] += event.amount - used
        elif used and account_name(event.target) == "advancement":
            pools = dict.fromkeys(pool for _, pool in windfall.shares)
            use = "banked" if owner(event.target) else "spent on advancement"
            text = (
                f"{self.view.name(who)} took {windfall.amount + used:,} Karma more from "
                f"{' and '.join(map(self.view.name, pools))} than they gave, and then {use} {used:,} of it."
            )
            numbers = (*dict.fromkeys(number for number, _ in windfall.shares), entry.number)
            yield Finding("pool-laundering", numbers, [who, *pools], text)


class Overrulings(Detector[Faserip]):
    def standing(self, entry: Entry) -> Iterator[Finding]:
        if entry.verb in ("deed", "buy", "condition") and not entry.skipped:
            for who, what in self._overruled(entry):
                text = f"{self.view.name(who)} {what}.{noted(entry)}"
                yield Finding(OVERRULED, (entry.number,), [who], text)

    def _overruled(self, entry: Entry) -> Iterator[tuple[str, str]]:
        command, state = entry.command, self.state
        for chosen, other in (("gain", "loss"), ("loss", "gain")):
            for who in command["who"] if command.get(chosen) else ():
                ethos, role = state.heroes[who].ethos, command.get("role", "stop")
                if state.word(f"ethos.{ethos}.{role}") == other:
                    yield who, f"was given a {chosen} for a crime, where ethos.{ethos}.{role} says {other}"
        if command.get("sort") == "power" and (price := command.get("price")):
            listed = quoted(price_of_power, state, command["name"], state.ladder.number(command["rank"]))
            if listed is not None and listed != price:
                yield command["name"], f"paid {price:,} Karma for a power that the rules price at {listed:,}"
        for who in dict.fromkeys(revived.who for revived in entry.events_of(Revived)):
            yield who, "came back from the dead by the Judge's word, without the rolls of a revival"


DETECTORS = (UndoneRolls, Laundering, Overrulings)
