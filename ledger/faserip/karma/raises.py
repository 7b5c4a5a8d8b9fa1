"""The steps by which a trait rises, their price, and their limits (A1, U1, U3)."""

from collections.abc import Iterator
from itertools import islice, pairwise

from ledger.advice import advise, retry
from ledger.common.clock import WEEK
from ledger.errors import Refusal
from ledger.faserip.prices import MOST_STEPS, Price, by_formula, has_formula
from ledger.faserip.ranks import HIGHEST
from ledger.faserip.settings import RANK, USUAL
from ledger.faserip.state import ABILITIES, Faserip
from ledger.names import counted
from ledger.spans import SettingName, cited, say
from ledger.story.calendar import game_day, game_time


class Rise:
    """How one of a hero's traits may rise from where it stands."""

    def __init__(self, state: Faserip, who: str, trait: str) -> None:
        self.state, self.who, self.trait = state, who, trait
        self.hero = state.heroes[who]
        self.now = self.hero.traits[trait]
        self.sort = (
            "ability" if trait in ABILITIES else "power" if trait in self.hero.powers else trait.lower()
        )
        self.step: int | str = state.rules[f"advance.{self.sort}.step"]
        self.weeks, self.most = self._number("weeks"), self._number("most")

    def _number(self, name: str) -> int:
        return self.state.number(f"advance.{self.sort}.{name}")

    def _cited(self, name: str) -> str:
        return cited(f"advance.{self.sort}.{name}")

    @property
    def is_for_sale(self) -> bool:
        return bool(self._number("rate")) or has_formula(self.state, self.sort)

    @property
    def next_step(self) -> int:
        return self.reaching(self.now + 1)

    @property
    def next_rank(self) -> int:
        """The first step into a higher rank. Past the highest rank, it is more than any trait can be."""
        ladder = self.state.ladder
        return self.reaching(ladder.top(ladder.of(self.now).place) + 1)

    @property
    def next(self) -> int:
        """What `next` means: one step, unless a step is a point."""
        return self.next_rank if self.step == 1 else self.next_step

    @property
    def ceiling(self) -> int:
        return min(self.most or HIGHEST, HIGHEST)

    @property
    def ready_at(self) -> int | None:
        """The game clock at which the next step is allowed, if that is still to come."""
        if not self.weeks or (last := self.hero.raised.get(self.trait)) is None:
            return None
        ready = last + self.weeks * WEEK
        return ready + self.state.time_away(self.who) if ready > self.state.clock_of(self.who) else None

    def reaching(self, number: int) -> int:
        """The end of the first step that reaches this number, which is above the trait's own."""
        if isinstance(self.step, int):
            return -(-number // self.step) * self.step
        ranks = self.state.ladder.ranks[self.state.ladder.of(self.now).place + 1 :]
        return next((rank.standard for rank in ranks if rank.standard >= number), HIGHEST + 1)

    def _ends(self, to: int) -> Iterator[int]:
        yield (number := self.now)
        while number < to:
            yield (number := self.reaching(number + 1))

    def crests(self, current: int, new: int) -> int:
        return self.state.ladder.of(new).place - self.state.ladder.of(current).place

    def price(self, to: int) -> Price | None:
        """For a raise that ends on a step. It is None if these rules do not sell it."""
        if not self.is_for_sale or (self.most and to > self.most):
            return None
        if not has_formula(self.state, self.sort):
            return Price(self._usual(self.now, to))
        setting, cost = f"formulas.{self.sort}", self.hero.powers.get(self.trait, 1)
        steps = list(islice(pairwise(self._ends(to)), MOST_STEPS + 1))
        if len(steps) > MOST_STEPS:
            too_many = say(SettingName(setting), f" prices at most {MOST_STEPS:,} steps at once.")
            raise Refusal(too_many, "Aim lower.", field="to")
        cases = [
            {
                USUAL: self._usual(low, high),
                "current": low,
                "new": high,
                "crests": self.crests(low, high),
                "cost": cost,
            }
            for low, high in steps
        ]
        return by_formula(self.state, self.who, setting, cases)

    def _usual(self, current: int, new: int) -> int:
        rate = self._number("rate")
        if self.sort == "power" and self.state.rules["advance.power.by_cost"]:
            rate *= self.hero.powers[self.trait]
        ahead = 1 if self.state.word("advance.basis") == "new" else 0
        # A Popularity of zero or less still costs something to raise.
        points = sum(max(1, abs(number)) for number in range(current + ahead, new + ahead))
        return rate * points + self._number("crest") * self.crests(current, new)

    def check_end(self, to: int) -> None:
        """Refuses a number above the ceiling, or one between two steps."""
        if self.most and to > self.most:
            cause = say(f"{self.trait} cannot be raised above {self.most}", self._cited("most"), ".")
            raise self._refusal(cause, self._last_end(self.most))
        if (higher := self.reaching(to)) != to:
            pace = (
                "a rank at a time, to its standard number"
                if self.step == RANK
                else f"in steps of {self.step}"
            )
            cause = say(f"{self.trait} rises {pace}", self._cited("step"), f", so it cannot stop at {to}.")
            raise self._refusal(cause, self._last_end(to), higher)

    def check_pace(self, to: int) -> None:
        """Refuses a step that comes too soon after the last, or more than one."""
        pace = say(
            f"{self.trait} rises one step in {counted(self.weeks, 'game week')}", self._cited("weeks"), "."
        )
        if (ready := self.ready_at) is not None:
            when = game_time if ready - self.state.clock < WEEK else game_day
            wait = f"{self.state.name_of(self.who)} can raise it again on {when(self.state, ready)} of the game clock."
            raise Refusal(pace, wait, field="trait")
        if self.weeks and to > self.next_step:
            raise self._refusal(pace, self.next_step)

    def _last_end(self, most: int) -> int:
        if isinstance(self.step, int):
            return most // self.step * self.step
        return max(end for end in self._ends(most) if end <= max(most, self.now))

    def _refusal(self, cause: str, *ends: int) -> Refusal:
        ways = [
            retry(to=str(end)).labelled(f"Raise it to {end}")
            for end in ends
            if self.now < end <= self.ceiling
        ]
        advice = advise("Aim for a step that is allowed", *ways) if ways else "Choose another trait."
        return Refusal(cause, advice, field="to")
