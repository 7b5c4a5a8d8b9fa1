"""The ways to keep Karma that is about to lapse (U7)."""

from collections.abc import Iterator

from ledger.advice import Advice, advise, suggest
from ledger.faserip.karma.lapsing import about_to_lapse, lapses, unprotected
from ledger.faserip.prices import fee_due
from ledger.faserip.state import Faserip
from ledger.model.settings import Rules
from projections.view import View


def lapsing(view: View[Faserip]) -> list[Advice] | None:
    return list(_offers(view)) if lapses(view.state) else None


def newly_lapsing(view: View[Faserip], rules: Rules) -> dict[str, int]:
    return (
        unprotected(view.state) if rules.get("karma.lapses") == "session" and not lapses(view.state) else {}
    )


def _offers(view: View[Faserip]) -> Iterator[Advice]:
    state = view.state
    for who, amount in about_to_lapse(state).items() if state.open_session is not None else ():
        hero, fee, ways = state.named(who), fee_due(state, who), []
        # Where a counter pays for advancement, banked Karma buys nothing.
        if amount > fee and not view.system.purse(state).counter:
            label = f"Bank {amount - fee:,}" + (f", and pay {fee:,} to open the fund" if fee else "")
            ways.append(suggest("bank", name=hero, amount=amount - fee).labelled(label))
        for pool in state.pools_of(who):
            # A temporary pool takes luck first.
            gift = amount + (state.balance(who, "luck") if state.pools[pool].temporary else 0)
            give = suggest("pool give", pool=state.named(pool), name=hero, amount=gift)
            with_luck = ", luck included," if gift > amount else ""
            ways.append(give.labelled(f"Give {gift:,}{with_luck} to {state.name_of(pool)}"))
        if ways and not view.system.is_dead(state, who):
            yield advise(f"{hero.name}'s {amount:,} earned Karma is about to lapse", *ways)
