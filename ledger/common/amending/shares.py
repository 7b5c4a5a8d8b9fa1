"""The amounts in an entry that can be corrected: each character's award, loss or payment."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any

from pydantic import Field

from ledger.command import Past
from ledger.common.amending.lapses import Lapsed
from ledger.entry import Entry
from ledger.event import Frozen
from ledger.model.accounts import (
    LAPSE,
    REFILL,
    GainStopped,
    LossAssessed,
    NothingGained,
    Transfer,
    account_name,
    owner,
)
from ledger.model.game import GameModel
from ledger.model.state import CHARACTER, State

CORRECTION = "correction"
# These fill or empty an account without anyone having earned or lost it.
UNEARNED = ("opening", "starting", "edit", REFILL, LAPSE, CORRECTION)


class CorrectedShare(Frozen):
    """One character's part in the entry. `was` is its amount after any earlier correction."""

    who: str
    was: int
    loss: bool = False
    # What a loss or a payment took from each account, in order, and whether it ran out of things to take.
    taken: tuple[tuple[str, int], ...] = ()
    exhausted: bool = False
    # The account that a payment went to.
    into: str = ""
    # The counter that it is in, if it is not in the game's own unit.
    counter: str = ""
    # What each counter has had of an award: its own, or those that mirrored it.
    credited: dict[str, int] = Field(default_factory=dict)
    lapsed: Lapsed = Lapsed()

    def taken_by(self, amount: int, earnings: str) -> dict[str, int]:
        """What a loss or a payment of `amount` would have taken from each account."""
        shares = {earnings: 0}
        for account, most in self.taken:
            share = min(amount, most)
            shares[account] = shares.get(account, 0) + share
            amount -= share
        if not self.exhausted:
            shares[earnings] += amount
        return shares


def is_award(event: Transfer, system: GameModel[Any]) -> bool:
    account = account_name(event.target)
    earned = event.source.startswith("sources:") and (
        account == system.earnings or account not in system.accounts
    )
    return earned and event.cause not in UNEARNED


def _is_plain_loss(event: Transfer, system: GameModel[Any]) -> bool:
    """A loss imported from an old log, which has no `LossAssessed` before it."""
    lost = event.target.startswith("losses:") and account_name(event.source) == system.earnings
    return lost and account_name(event.target) not in UNEARNED


def _awards_and_losses(entry: Entry, system: GameModel[Any]) -> Iterator[CorrectedShare]:
    assessed = entry.events_of(LossAssessed)
    for index, event in enumerate(entry.events):
        if isinstance(event, NothingGained) and event.counted is None:
            yield CorrectedShare(who=event.who, was=0, counter=system.counter_in(event.unit))
        elif isinstance(event, GainStopped):
            yield CorrectedShare(who=event.who, was=event.amount, counter=event.counter, exhausted=True)
        elif isinstance(event, Transfer) and is_award(event, system):
            yield CorrectedShare(
                who=event.involves()[0], was=event.amount, counter=system.counter_in(event.unit)
            )
        elif isinstance(event, Transfer) and not assessed and _is_plain_loss(event, system):
            yield CorrectedShare(who=event.involves()[0], was=event.amount, loss=True)
        elif isinstance(event, LossAssessed):
            transfers = takewhile(lambda later: isinstance(later, Transfer), entry.events[index + 1 :])
            taken = tuple(
                (move.source, move.amount)
                for move in transfers
                if isinstance(move, Transfer) and move.target.startswith("losses:")
            )
            yield CorrectedShare(
                who=event.who,
                was=event.due,
                loss=True,
                taken=taken,
                exhausted=event.taken < event.due,
                counter=system.counter_in(event.unit),
            )


def _joined(parts: Iterable[CorrectedShare]) -> list[CorrectedShare]:
    """What a counter gained, and had no room for, belongs to the character's award before it, if there is one."""
    shares: list[CorrectedShare] = []
    for part in parts:
        if part.loss or not part.counter:
            shares.append(part)
            continue
        if not shares or shares[-1].who != part.who or shares[-1].loss:
            shares.append(CorrectedShare(who=part.who, was=0, counter=part.counter))
        award = shares[-1]
        had = award.credited.get(part.counter, 0) + (0 if part.exhausted else part.was)
        was = award.was + part.was if award.counter else award.was
        shares[-1] = award.model_copy(update={"was": was, "credited": {**award.credited, part.counter: had}})
    return shares


def _payments(entry: Entry, system: GameModel[Any], state: State) -> Iterator[CorrectedShare]:
    """What a team pool paid counts as the payment of the character for whom it did."""
    characters = [who for who in entry.names if who in state.roster and state.roster[who].sort == CHARACTER]
    paid: dict[str, list[Transfer]] = {}
    for transfer in entry.events_of(Transfer):
        if characters and (payer := owner(transfer.source)) and transfer.cause in system.payments:
            paid.setdefault(payer if payer in characters else characters[0], []).append(transfer)
    for who, transfers in paid.items():
        if len({transfer.target for transfer in transfers}) == 1:
            taken = tuple((transfer.source, transfer.amount) for transfer in transfers)
            was = sum(amount for _, amount in taken)
            counter = system.counter_in(transfers[0].unit)
            yield CorrectedShare(who=who, was=was, taken=taken, into=transfers[0].target, counter=counter)


def shares_in(history: Past, entry: Entry) -> list[CorrectedShare]:
    """Empty if the entry has no amount to correct, or is struck."""
    if not history.stands(entry.number):
        return []
    system = history.system
    return _joined(_awards_and_losses(entry, system)) or [*_payments(entry, system, history.state)]
