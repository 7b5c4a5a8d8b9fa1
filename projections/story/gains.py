"""A session's gains, losses and spending, as they stand after any correction."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple, TypedDict

from ledger.common.amending.corrections import CORRECTION, REPAYMENT, AmountCorrected, postings_of
from ledger.entry import Entry
from ledger.model.accounts import SECRET, LossAssessed, NothingGained, Transfer, owner, reason_for
from ledger.names import creation_order, listed
from ledger.spans import say
from projections.lens import Moment, lens_of
from projections.revisions import corrections, marked, revised
from projections.story.moments import STORY, moment_of
from projections.view import View

# What a character brings to the table is not a gain of the evening.
BROUGHT = ("opening", "starting")
FLOWS: tuple[Literal["gained", "spent", "lost", "shared"], ...] = ("gained", "spent", "lost", "shared")


class TotalJson(TypedDict):
    """`shared` is what came from other characters and pools, less what went to them."""

    name: str
    unit: str
    gained: int
    spent: int
    lost: int
    shared: int
    net: int


class Moved(NamedTuple):
    """An entry, and what it moved in the session. A correction adds transfers, whose amounts may be negative."""

    entry: Entry
    transfers: list[Transfer]


def moved_in(view: View, filed: Iterable[Entry], session: int | None) -> list[Moved]:
    """A correction counts where the entry that it corrects does, and so does repaying what it left owing."""
    uncounted = (*BROUGHT, *lens_of(view).unearned_causes, CORRECTION, REPAYMENT)
    moved = []
    for entry in filed:
        transfers = [it for it in entry.events if isinstance(it, Transfer)]
        # An award that was forgotten is written on one evening and filed under another.
        here = [it for it in transfers if it.filed_under(entry.session) == session]
        if here or not transfers:
            here += _differences(view, entry, here)
        moved.append(Moved(entry, [it for it in here if it.cause not in uncounted]))
    return moved


def _differences(view: View, entry: Entry, transfers: Sequence[Transfer]) -> list[Transfer]:
    account = view.system.earnings
    differences = []
    for correction in corrections(view, entry.number):
        for event in correction.events:
            if not isinstance(event, AmountCorrected):
                continue
            cause, reason = _why(entry, transfers, event.who)
            for holder, amount in postings_of(correction, event.who):
                held = f"{holder}:{account}"
                source, target = (held, f"losses:{cause}") if event.loss else (f"sources:{cause}", held)
                differences.append(
                    Transfer(
                        source=source,
                        target=target,
                        amount=-amount if event.loss else amount,
                        unit=view.system.accounts[account],
                        cause=cause,
                        reason=reason,
                    )
                )
    return differences


def _why(entry: Entry, transfers: Sequence[Transfer], who: str) -> tuple[str, str]:
    """The cause and reason of a character's award or loss, which may have come to nothing."""
    for it in transfers:
        if who in it.involves() and not it.target.startswith("sinks:"):
            return it.cause, it.reason
    for event in entry.events:
        if isinstance(event, NothingGained | LossAssessed) and event.who == who:
            return entry.verb, event.reason
    return SECRET, ""


def awards(view: View, moved: Sequence[Moved]) -> Iterator[Moment]:
    """Gains and losses, with one line for all who had the same, and corrections of other sessions' entries."""
    unit = view.system.accounts[view.system.earnings]
    for entry, transfers in moved:
        alike: dict[tuple[str, str], dict[str, int]] = {}
        for it in transfers:
            gained, lost = it.source.startswith("sources:"), it.target.startswith("losses:")
            if (gained or lost) and it.unit == unit and it.cause != SECRET:
                verb = "gain" if gained else "lose"
                amounts = alike.setdefault((verb, reason_for(it.cause, it.reason) or it.cause), {})
                for who in it.involves():
                    amounts[who] = amounts.get(who, 0) + it.amount
        for (verb, reason), amounts in alike.items():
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
    for entry, _ in moved:
        for event in entry.events:
            if isinstance(event, AmountCorrected) and event.entry not in told:
                yield moment_of(STORY, entry, event)


def purchases(view: View, moved: Sequence[Moved]) -> Iterator[Moment]:
    """What earnings were spent on, other than rolls. One purchase may draw on several accounts."""
    unit = view.system.accounts[view.system.earnings]
    for entry, transfers in moved:
        paid = [
            it for it in transfers if it.target in ("sinks:spending", "sinks:advancement") and it.unit == unit
        ]
        if paid:
            payers = tuple(dict.fromkeys(who for it in paid for who in it.involves()))
            names = listed(dict.fromkeys(entry.names_then[who] for who in payers))
            price = sum(it.amount for it in paid)
            yield Moment(STORY, entry.number, f"{names} paid {price:,} {unit} for {paid[0].reason}", payers)


def totals(view: View, moved: Sequence[Moved]) -> list[TotalJson]:
    sums: dict[tuple[str, str], dict[str, int]] = {}
    for it in chain.from_iterable(transfers for _, transfers in moved):
        giver, taker = owner(it.source), owner(it.target)
        if giver == taker:
            continue
        if giver:
            flows = sums.setdefault((giver, it.unit), dict.fromkeys(FLOWS, 0))
            flow = "shared" if taker else "spent" if it.target.startswith("sinks:") else "lost"
            flows[flow] += -it.amount if taker else it.amount
        if taker:
            flows = sums.setdefault((taker, it.unit), dict.fromkeys(FLOWS, 0))
            flows["shared" if giver else "gained"] += it.amount
    return [
        {
            "name": view.name(who),
            "unit": unit,
            "gained": it["gained"],
            "spent": it["spent"],
            "lost": it["lost"],
            "shared": it["shared"],
            "net": it["gained"] - it["spent"] - it["lost"] + it["shared"],
        }
        for (who, unit), it in sorted(sums.items(), key=lambda pair: creation_order(pair[0][0]))
    ]
