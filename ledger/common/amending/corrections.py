"""Correcting an award, a loss or a payment that later entries rest on: the difference is posted now."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Self

from ledger.advice import TO_FILL, advise, suggest
from ledger.command import Past, Sequel
from ledger.common.amending.amendments import ways_to_strike
from ledger.common.amending.lapses import Spared, lapsed_around
from ledger.common.amending.shares import CORRECTION, CorrectedShare, shares_in
from ledger.common.amending.strikes import Revising
from ledger.common.asking import PartlyRequested
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.event import Personal
from ledger.grammar import Count, Wording, opt
from ledger.model.accounts import GIFT, LAPSE, LAPSED, DebtIncurred, Transfer, account_name, owner
from ledger.model.counters import counter_named, counters
from ledger.model.decision import Decision
from ledger.model.game import GameModel
from ledger.model.state import CHARACTER
from ledger.names import Names, listed
from ledger.spans import EntryLink, FieldName, say

REPAYMENT = "repayment"


class AmountCorrected(Personal, Revising):
    kind = "amount_corrected"

    entry: int
    was: int
    amount: int
    loss: bool = False
    payment: bool = False
    counter: str = ""
    # Whether the payment was a gift to another character.
    gift: bool = False

    @property
    def numbers(self) -> range:
        return range(self.entry, self.entry + 1)

    def tags(self) -> Iterable[str]:
        return (*super().tags(), f"corrects:{self.entry}")

    def tell(self, names: Names) -> str:
        what = "gift" if self.gift else "payment" if self.payment else "loss" if self.loss else "award"
        whose = f"{names[self.who]}'s {what} in "
        return say(whose, EntryLink(self.entry), f" is corrected from {self.was:,} to {self.amount:,}")


def part_of(correction: Entry, who: str) -> Entry:
    """A correction, with only the events that mend one character's share."""
    theirs, events = False, []
    for event in correction.events:
        if isinstance(event, AmountCorrected):
            theirs = event.who == who
        elif theirs:
            events.append(event)
    return correction._replace(events=tuple(events))


def postings_of(correction: Entry, who: str, system: GameModel[Any]) -> Iterator[tuple[str, str, int]]:
    """What a correction of one character's share gives each holder, with whatever is left owing as taken.

    Between the holder and the amount is the counter, if it is in one.
    """
    for event in part_of(correction, who).events:
        if isinstance(event, DebtIncurred):
            yield event.who, event.counter, -event.amount
        elif isinstance(event, Transfer) and event.cause == CORRECTION:
            counter = system.counter_in(event.unit)
            yield from (
                (holder, counter, change) for side, change in event.postings() if (holder := owner(side))
            )


def counted_transfers(entry: Entry, system: GameModel[Any]) -> Iterator[Transfer]:
    """An entry's transfers as totals count them: a corrected payment is more or less of that payment.

    A refund is therefore negative. So is the loan for what cannot be paid yet, which its repayment cancels.
    """
    payment = None
    for event in entry.events:
        if isinstance(event, Transfer) and event.source == LAPSED:
            yield as_lapse(event)
        elif isinstance(event, Transfer):
            yield _as_paid(event, payment, system) if payment and event.cause == CORRECTION else event
        elif isinstance(event, AmountCorrected):
            payment = event if event.payment else None


def as_lapse(move: Transfer) -> Transfer:
    """What a correction took off what lapsed, as so much less of a lapse."""
    less = {"source": move.target, "target": LAPSED, "amount": -move.amount}
    return move.model_copy(update=less) if move.source == LAPSED else move


def _as_paid(transfer: Transfer, corrected: AmountCorrected, system: GameModel[Any]) -> Transfer:
    source, target, amount = transfer.source, transfer.target, transfer.amount
    if source.startswith("sources:"):
        loan = {"source": target, "target": f"losses:{CORRECTION}", "amount": -amount, "cause": REPAYMENT}
        return transfer.model_copy(update=loan)
    if corrected.amount < corrected.was:
        source, target, amount = target, source, -amount
    cause = GIFT if corrected.gift else system.gift if owner(target) else account_name(target)
    return transfer.model_copy(update={"source": source, "target": target, "amount": amount, "cause": cause})


class Correct(Sequel, PartlyRequested):
    """Mend the amount of an award, a loss or a payment, and leave the entry standing.

    AMOUNT is what it should have been, and the difference is posted now. What the character can no longer
    give back is owed, and is repaid from later awards. An award that was split is split again.
    """

    verb = "correct"
    section = "Corrections"
    example = "correct 12 --amount 50"
    secret_fields = ("stakes", "after", "shares")
    requested_as = "entry {entry} to be corrected to {amount:,}"
    requested_options = ("amount",)
    requested_caption = "Correct"

    amount: Annotated[
        Count,
        opt("What the amount should have been.", "AMOUNT"),
        Wording(
            "What it should have been",
            "Each hero's final amount, with any bonus. For all of an award that was split, its total.",
        ),
    ]
    name: Annotated[
        str,
        opt("Correct only this character's share.", "NAME", flag="--for", refers="character"),
        Wording("Only for"),
    ] = ""
    # Filled in by `resolved`: each character's part, and how many ways the amount is split.
    stakes: tuple[CorrectedShare, ...] = ()
    shares: int = 1
    # The latest earlier correction of the same entry, whose figures this one starts from.
    after: int | None = None

    def relies_on(self) -> int:
        return self.after or self.entry

    def mentions(self) -> Iterator[str]:
        yield from super().mentions()
        yield from (stake.who for stake in self.stakes)

    def resolved(self, history: Past, today: str) -> Self:
        named = super().resolved(history, today)
        entry = history.entry(self.entry)
        stakes = _correctable(history, entry)
        after = None
        for later in history.entries(entry.number, tag=f"corrects:{entry.number}"):
            after = later.number
            for event in later.events_of(AmountCorrected):
                credited = dict(stakes[event.who].credited)
                for _, counter, change in postings_of(later, event.who, history.system):
                    if counter in credited:
                        credited[counter] += change
                stakes[event.who] = stakes[event.who].model_copy(
                    update={"was": event.amount, "credited": credited}
                )
        for who, stake in stakes.items():
            if not (stake.loss or stake.into or stake.counter):
                stakes[who] = stake.model_copy(update={"lapsed": lapsed_around(history, entry, who)})
        if named.name and named.name not in stakes:
            names = listed(map(history.state.name_of, stakes), "or")
            raise Refusal(
                f"{history.state.name_of(named.name)} has no part in entry {self.entry}.",
                f"Name {names}.",
                field="name",
            )
        shared = len(stakes) > 1 and not named.name
        found = {
            "stakes": (stakes[named.name],) if named.name else tuple(stakes.values()),
            "shares": len(stakes) if shared and _was_split(history, entry, stakes.values()) else 1,
            "after": after,
        }
        return named.model_copy(update=found)

    def try_as_request(self, history: Past, note: str) -> None:
        """Later corrections may be secret, so it looks only at what the hero's player can read of the entry."""
        entry = history.entry(self.entry)
        readable = entry._replace(events=tuple(event for event in entry.events if not event.secret))
        shares = shares_in(history, readable) if history.audience(entry).includes(self.name) else []
        if self.name not in (share.who for share in shares):
            cause = f"has no award, loss or payment in entry {self.entry}."
            raise history.state.refusal(self.name, cause, "Check its number.", field="entry")

    def decide(self, decision: Decision[Any]) -> None:
        amount = self.amount // self.shares
        wrong = [stake for stake in self.stakes if stake.was != amount]
        if not wrong:
            each = " each" if len(self.stakes) > 1 else ""
            raise Refusal(
                f"Entry {self.entry} already comes to {amount:,}{each}.",
                say("Give another ", FieldName("amount"), "."),
                field="amount",
            )
        for stake in wrong:
            who, counter = stake.who, stake.counter and counter_named(decision.state, stake.counter, "entry")
            kind: dict[str, Any] = {"loss": stake.loss, "payment": bool(stake.into), "counter": counter}
            taker = owner(stake.into) or who
            kind["gift"] = taker != who and decision.state.roster[taker].sort == CHARACTER
            decision.emit(AmountCorrected(who=who, entry=self.entry, was=stake.was, amount=amount, **kind))
            earnings = f"{who}:{counter or decision.system.earnings}"
            if not (stake.loss or stake.into):
                self._mend_award(decision, stake, amount)
                continue
            # More of a payment comes from where its last part did.
            rest = stake.taken[-1][0] if stake.into else earnings
            now = stake.taken_by(amount, rest)
            for account, before in stake.taken_by(stake.was, rest).items():
                if owner(stake.into):
                    self._move(decision, account, stake.into, before - now[account])
                else:
                    self._post(decision, who, account, before - now[account], stake.into)

    def _mend_award(self, decision: Decision[Any], stake: CorrectedShare, amount: int) -> None:
        """A counter that had no room for all of it gives back only what it had too much, and gains no more."""
        who, change = stake.who, amount - stake.was
        if not stake.counter:
            self._mend_earnings(decision, stake, change)
        for counter, had in stake.credited.items():
            if counter in counters(decision.state):
                mended = change if had == stake.was else min(0, amount - had)
                self._post(decision, who, f"{who}:{counter}", mended)

    def _mend_earnings(self, decision: Decision[Any], stake: CorrectedShare, change: int) -> None:
        """Less comes first off what lapsed. More lapses again, as far as an earlier correction took it off."""
        state, who, reason = decision.state, stake.who, f"correction of #{self.entry}"
        account, career = f"{who}:{decision.system.earnings}", state.careers.get(who)
        if career and change < 0:
            reached = max(0, career.lapsed - stake.lapsed.before)
            decision.move(LAPSED, account, min(-change, reached), LAPSE, reason)
        held = state.books.get(account, 0)
        self._post(decision, who, account, change)
        gained = state.books.get(account, 0) - held
        decision.move(account, LAPSED, max(0, min(gained, stake.lapsed.taken)), LAPSE, reason)
        if career and stake.lapsed.spared and (more := max(gained, -career.spared)):
            decision.emit(Spared(who=who, amount=more))

    def _move(self, decision: Decision[Any], account: str, into: str, back: int) -> None:
        """Karma that was put by, or given to a pool, goes back only while it is still there."""
        state = decision.state
        source, target = (into, account) if back > 0 else (account, into)
        giver, taker = owner(source) or "", owner(target) or ""
        if decision.system.is_disbanded(state, taker):
            raise state.refusal(taker, "has dissolved.", field="amount")
        if (held := state.books.get(source, 0)) < abs(back):
            cause = f"has {held:,} in {account_name(source)}, and that takes {abs(back):,}."
            raise state.refusal(giver, cause, "Give an amount that is nearer.", field="amount")
        decision.move(source, target, abs(back), CORRECTION, f"correction of #{self.entry}")

    def _post(self, decision: Decision[Any], who: str, account: str, change: int, sink: str = "") -> None:
        """Each account gets back its own, so that lost luck cannot return as something that can be banked.

        A payment is settled with its `sink`, so that it counts as spending and never as earned or lost.
        """
        reason = f"correction of #{self.entry}"
        if decision.system.is_disbanded(decision.state, owner(account) or who):
            account = f"{who}:{account_name(account)}"  # The pool that paid is gone.
        counter = decision.system.counter_in(account_name(account))
        earnings = f"{who}:{counter or decision.system.earnings}"
        if change > 0:
            source = sink or f"sources:{CORRECTION}"
            if account == earnings:
                decision.credit(source, who, change, CORRECTION, reason, counter)
            else:
                decision.move(source, account, change, CORRECTION, reason)
            return
        for source in dict.fromkeys((account, earnings)):
            paid = min(-change, max(0, decision.state.books.get(source, 0)))
            decision.move(source, sink or f"losses:{CORRECTION}", paid, CORRECTION, reason)
            change += paid
        if change and sink:
            decision.move(f"sources:{CORRECTION}", earnings, -change, CORRECTION, f"a loan for the {reason}")
            decision.move(earnings, sink, -change, CORRECTION, reason)
        if change:
            decision.emit(DebtIncurred(who=who, amount=-change, counter=counter))


def _correctable(history: Past, entry: Entry) -> dict[str, CorrectedShare]:
    if not history.stands(entry.number):
        cause = f"Entry {entry.number} is struck, so it counts for nothing."
        raise Refusal(cause, "Record the right one anew.", field="entry")
    for corrected in entry.events_of(AmountCorrected):
        again = advise(
            "Correct the original again", suggest("correct", entry=corrected.entry, amount=TO_FILL)
        )
        raise Refusal(f"Entry {entry.number} is itself a correction.", again, field="entry")
    stakes = {stake.who: stake for stake in shares_in(history, entry)}
    if not stakes:
        raise Refusal(
            f"Entry {entry.number} ({entry.verb}) is not an award, a loss or a payment.",
            advise("Look up its number", suggest("log")),
            *(advise("Or take it back", way) for way in ways_to_strike(history, entry.number)),
            field="entry",
        )
    return stakes


def _was_split(history: Past, entry: Entry, stakes: Iterable[CorrectedShare]) -> bool:
    loss = any(stake.loss for stake in stakes)
    return history.command_of(entry).divides(history.state_after(entry.number - 1), loss)
