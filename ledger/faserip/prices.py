"""What things cost and are worth: by the table's formula if it has one, or else as its figures give (U1)."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, ParamSpec

from ledger.errors import Refusal
from ledger.faserip.settings import USUAL
from ledger.faserip.state import Faserip
from ledger.model.decision import Decision

if TYPE_CHECKING:
    from ledger.faserip.formulas import FormulaWorked

P = ParamSpec("P")
# That a formula prices at once. From nothing to Class 5000 is as many points.
MOST_STEPS = 5000


class Price(NamedTuple):
    """An amount, and how a formula reached it, if one did."""

    amount: int
    working: "FormulaWorked | None" = None

    def recorded(self, decision: Decision[Faserip]) -> int:
        """The amount, with its working put in the entry."""
        if self.working:
            decision.emit(self.working)
        return self.amount


def by_formula(
    state: Faserip,
    who: str,
    setting: str,
    cases: Sequence[Mapping[str, int]] = ({},),
    foes: tuple[str, ...] = (),
) -> Price:
    """The sum of a setting's formula over each set of names. If it fails, the refusal names the setting.

    The working is kept from those who may not see the sheets of the `foes`.
    """
    from ledger.faserip.formulas import worked

    working = worked(state.rules, setting, who, state.heroes[who].tags, cases, foes)
    return Price(working.amount, working)


def has_formula(state: Faserip, name: str) -> bool:
    return state.word(f"formulas.{name}") != USUAL


def price_of(state: Faserip, who: str, name: str, usual: int, **names: int) -> Price:
    """By one of the `formulas` settings."""
    if not has_formula(state, name):
        return Price(usual)
    return by_formula(state, who, f"formulas.{name}", [{USUAL: usual, **names}])


def share_of(state: Faserip, who: str, way: Literal["gain", "loss"], usual: int) -> Price:
    """One hero's gain or loss. Where the formula changes nothing, there is no working to tell."""
    share = price_of(state, who, way, usual)
    return Price(usual) if share.amount == usual else share


def quoted(pricing: Callable[P, Price | None], *args: P.args, **kwargs: P.kwargs) -> int | None:
    """For a report or a button, which a formula that fails must not break. It is None if there is no price."""
    try:
        price = pricing(*args, **kwargs)
    except Refusal:
        return None
    return None if price is None else price.amount


def same_for_all(heroes: Iterable[str], pricing: Callable[[str], Price]) -> int | None:
    """What is `quoted` for each of the heroes, unless it differs."""
    amounts = {quoted(pricing, who) for who in heroes}
    return amounts.pop() if len(amounts) == 1 else None


def price_of_talent(state: Faserip, who: str, tier: int = 1, double: bool = False) -> Price:
    return price_of(
        state, who, "talent", state.number("buy.talent") * tier * (2 if double else 1), number=tier
    )


def price_of_contact(state: Faserip, who: str, resources: int) -> Price:
    usual = state.number("buy.contact") + state.number("buy.contact_rate") * resources
    return price_of(state, who, "contact", usual, number=resources)


def price_of_power(state: Faserip, who: str, number: int) -> Price | None:
    """For a new power at this number. It is None where the rules leave it to the Judge."""
    usual = state.number("buy.power") + state.number("buy.power_rate") * number
    price = price_of(state, who, "new_power", usual, number=number)
    return price if price.amount or price.working else None


def price_of_attempt(state: Faserip, who: str, name: str, run: int = 1) -> Price:
    """For a stunt's next attempt, or a `run` of them that all work. Its number is its own, or else its power's."""
    usual = state.number("stunts.cost")
    if not (run and has_formula(state, "stunt")):
        return Price(usual * run)
    hero = state.heroes[who]
    stunt = hero.stunts[name]
    number = hero.traits[stunt.power] if stunt.number is None else stunt.number
    cases = [
        {USUAL: usual, "successes": stunt.successes + more, "number": number}
        for more in range(min(run, MOST_STEPS))
    ]
    return by_formula(state, who, "formulas.stunt", cases)


def fee_due(state: Faserip, who: str) -> int:
    """What opening a fund would cost. One that has ever held Karma, even on paper, is open (U3)."""
    return 0 if f"{who}:advancement" in state.books else state.number("advance.fund_fee")
