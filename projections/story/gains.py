"""A session's gains, losses and spending, as they stand after any correction."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from typing import Literal, NamedTuple, TypedDict, get_args

from ledger.common.amending.corrections import REPAYMENT, AmountCorrected, as_lapse, part_of, postings_of
from ledger.common.amending.shares import CORRECTION
from ledger.common.career import unit_of
from ledger.entry import Entry, events_in
from ledger.model.accounts import (
    GIFT,
    GONE_IN_SECRET,
    LAPSE,
    LAPSED,
    LOGGED,
    REFILL,
    SECRET,
    LossAssessed,
    NothingGained,
    Transfer,
    owner,
    reason_for,
)
from ledger.names import creation_order, listed
from ledger.spans import say
from projections.lens import Moment, lens_of
from projections.revisions import corrections, marked, revised
from projections.statements import sides
from projections.story.moments import STORY, moment_of
from projections.view import View

# What a character brings to the table is not a gain of the evening.
BROUGHT = ("opening", "starting")
Flow = Literal["gained", "spent", "lost", "lapsed", "unexplained", "shared"]
FLOWS: tuple[Flow, ...] = get_args(Flow)


class TotalJson(TypedDict):
    """`shared` is what came from other characters and pools, less what went to them.

    `unexplained` is what went in secret. To call it spent or lost would tell players which it was.
    """

    name: str
    unit: str
    gained: int
    spent: int
    lost: int
    lapsed: int
    unexplained: int
    shared: int
    net: int


class Moved(NamedTuple):
    """An entry, and what it moved in the session. A correction adds transfers, whose amounts may be negative."""

    entry: Entry
    transfers: list[Transfer]


def moved_in(view: View, filed: Iterable[Entry], session: int | None) -> list[Moved]:
    """A correction counts where the entry that it corrects does, and so does repaying what it left owing."""
    uncounted = (*BROUGHT, *lens_of(view).unearned_causes, REFILL, CORRECTION, REPAYMENT)
    moved = []
    for entry in filed:
        transfers = entry.events_of(Transfer)
        # An award that was forgotten is written on one evening and filed under another.
        here = [transfer for transfer in transfers if transfer.filed_under(entry.session) == session]
        if entry.events_of(AmountCorrected):
            here = [transfer for transfer in here if transfer.cause != LAPSE]
        elif here or not transfers:
            here += list(_differences(view, entry, here))
        moved.append(Moved(entry, [as_lapse(move) for move in here if move.cause not in uncounted]))
    return moved


def _differences(view: View, entry: Entry, transfers: Sequence[Transfer]) -> Iterator[Transfer]:
    for correction, event in events_in(corrections(view, entry.number), AmountCorrected):
        if event.payment:
            yield from _paid_differently(correction, event.who, transfers)
            continue
        mended = part_of(correction, event.who).events_of(Transfer)
        yield from (move for move in mended if move.cause == LAPSE)
        cause, reason = _why(entry, transfers, event.who)
        for holder, counter, change in postings_of(correction, event.who, view.system):
            held, unit = f"{holder}:{counter or view.system.earnings}", counter or unit_of(view.system)
            source, target = (held, f"losses:{cause}") if event.loss else (f"sources:{cause}", held)
            amount = -change if event.loss else change
            yield Transfer(source=source, target=target, amount=amount, unit=unit, cause=cause, reason=reason)


def _paid_differently(correction: Entry, who: str, payments: Sequence[Transfer]) -> Iterator[Transfer]:
    """A correction's transfers, as more or less of the payment itself."""
    for paid, transfer in product(payments[:1], part_of(correction, who).events_of(Transfer)):
        if transfer.target == paid.target:
            yield paid.model_copy(update={"source": transfer.source, "amount": transfer.amount})
        elif transfer.source == paid.target:
            yield paid.model_copy(update={"source": transfer.target, "amount": -transfer.amount})


def _why(entry: Entry, transfers: Sequence[Transfer], who: str) -> tuple[str, str]:
    """The cause and reason of a character's award or loss, which may have come to nothing."""
    for transfer in transfers:
        if who in transfer.involves() and not transfer.target.startswith("sinks:"):
            return transfer.cause, transfer.reason
    for event in entry.events:
        if isinstance(event, NothingGained | LossAssessed) and event.who == who:
            return entry.verb, event.reason
    return SECRET, ""


def _is_told(view: View, transfer: Transfer) -> bool:
    """What heroes earn, and the table's counters."""
    return transfer.unit == unit_of(view.system) or bool(view.system.counter_in(transfer.unit))


def awards(view: View, moved: Sequence[Moved]) -> Iterator[Moment]:
    """Gains and losses, with one line for all who had the same, and corrections of other sessions' entries."""
    for entry, transfers in moved:
        alike: dict[tuple[str, str, str], dict[str, int]] = {}
        for it in transfers:
            gained, lost = it.source.startswith("sources:"), it.target.startswith("losses:")
            if (gained or lost) and _is_told(view, it) and it.cause not in (SECRET, LAPSE):
                verb = "gain" if gained else "lose"
                amounts = alike.setdefault((verb, it.unit, reason_for(it.cause, it.reason) or it.cause), {})
                for who in it.involves():
                    amounts[who] = amounts.get(who, 0) + it.amount
        for (verb, unit, reason), amounts in alike.items():
            for amount in dict.fromkeys(amounts.values()):
                sharers = tuple(who for who in amounts if amounts[who] == amount)
                names = [entry.names.get(who) or view.name(who) for who in sharers]
                if len(names) > 1:
                    text = say(f"{listed(names)} {verb} {amount:,} {unit} each: ", reason)
                else:
                    text = say(f"{names[0]} {verb}s {amount:,} {unit}: ", reason)
                yield Moment(
                    STORY, entry.number, marked(text, revised(view, entry.number, sharers[0])), sharers
                )
    told = {entry.number for entry, transfers in moved if transfers}
    for entry, correction in events_in((entry for entry, _ in moved), AmountCorrected):
        if correction.entry not in told:
            yield moment_of(STORY, entry, correction)


def purchases(view: View, moved: Sequence[Moved]) -> Iterator[Moment]:
    """Gifts, and what earnings were spent on other than rolls. One purchase may draw on several accounts."""
    for entry, transfers in moved:
        if gifts := [it for it in transfers if it.cause == GIFT]:
            yield moment_of(
                STORY, entry, gifts[0].model_copy(update={"amount": sum(it.amount for it in gifts)})
            )
        paid = [
            it
            for it in transfers
            if it.target in ("sinks:spending", "sinks:advancement", f"sinks:{LOGGED}") and _is_told(view, it)
        ]
        if paid:
            payers = tuple(dict.fromkeys(who for transfer in paid for who in transfer.involves()))
            names = listed(dict.fromkeys(entry.names_then[who] for who in payers))
            price, unit = sum(transfer.amount for transfer in paid), paid[0].unit
            yield Moment(STORY, entry.number, f"{names} paid {price:,} {unit} for {paid[0].reason}", payers)


def totals(view: View, moved: Sequence[Moved]) -> list[TotalJson]:
    sums: dict[tuple[str, str], TotalJson] = {}
    for transfer in chain.from_iterable(transfers for _, transfers in moved):
        giver, taker, unit = owner(transfer.source), owner(transfer.target), transfer.unit
        for who, _, amount, party in sides(transfer) if giver != taker else ():
            total = sums.setdefault((who, unit), _nothing(view.name(who), unit))
            total["net"] += amount
            if party or who == taker:
                total["shared" if party else "gained"] += amount
            elif transfer.target in (GONE_IN_SECRET, LAPSED):
                total["lapsed" if transfer.target == LAPSED else "unexplained"] -= amount
            else:
                total["spent" if transfer.target.startswith("sinks:") else "lost"] -= amount
    return [sums[holder] for holder in sorted(sums, key=lambda holder: creation_order(holder[0]))]


def _nothing(name: str, unit: str) -> TotalJson:
    return {
        "name": name,
        "unit": unit,
        "gained": 0,
        "spent": 0,
        "lost": 0,
        "lapsed": 0,
        "unexplained": 0,
        "shared": 0,
        "net": 0,
    }
