"""Correcting an award or a loss after its Karma was spent: the difference is posted now."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Annotated, Any, Self

from ledger.advice import TO_FILL, advise, suggest
from ledger.command import Past, Sequel
from ledger.common.amending.strikes import Revising
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.event import Frozen, Personal
from ledger.grammar import Count, Wording, opt
from ledger.model.accounts import DebtIncurred, LossAssessed, NothingGained, Transfer, account_name, owner
from ledger.model.decision import Decision
from ledger.model.game import GameModel
from ledger.names import Names, listed
from ledger.spans import EntryLink, FieldName, say

CORRECTION = "correction"
REPAYMENT = "repayment"
# These fill an account without anyone having earned it.
UNEARNED = ("opening", "starting", "edit", CORRECTION)


class AmountCorrected(Personal, Revising):
    kind = "amount_corrected"

    entry: int
    was: int
    amount: int
    loss: bool = False

    @property
    def numbers(self) -> range:
        return range(self.entry, self.entry + 1)

    def tags(self) -> Iterable[str]:
        return (*super().tags(), f"corrects:{self.entry}")

    def tell(self, names: Names) -> str:
        whose = f"{names[self.who]}'s {'loss' if self.loss else 'award'} in "
        return say(whose, EntryLink(self.entry), f" is corrected from {self.was:,} to {self.amount:,}")


class CorrectedShare(Frozen):
    """One character's part in the entry. `was` is its amount after any earlier correction."""

    who: str
    was: int
    loss: bool = False
    # What a loss took from each account, in order, and whether it ran out of things to take.
    taken: tuple[tuple[str, int], ...] = ()
    exhausted: bool = False

    def taken_by(self, amount: int, earnings: str) -> dict[str, int]:
        """What a loss of `amount` would have taken from each account."""
        shares = {earnings: 0}
        for account, most in self.taken:
            share = min(amount, most)
            shares[account] = shares.get(account, 0) + share
            amount -= share
        if not self.exhausted:
            shares[earnings] += amount
        return shares


def is_award(event: Transfer, system: GameModel[Any]) -> bool:
    earned = event.source.startswith("sources:") and account_name(event.target) == system.earnings
    return earned and event.cause not in UNEARNED


def _is_plain_loss(event: Transfer, system: GameModel[Any]) -> bool:
    """A loss imported from an old log, which has no `LossAssessed` before it."""
    lost = event.target.startswith("losses:") and account_name(event.source) == system.earnings
    return lost and account_name(event.target) not in UNEARNED


def shares_in(entry: Entry, system: GameModel[Any]) -> Iterator[CorrectedShare]:
    """Each character's award or loss in the entry."""
    assessed = entry.events_of(LossAssessed)
    for index, event in enumerate(entry.events):
        if isinstance(event, NothingGained):
            yield CorrectedShare(who=event.who, was=0)
        elif isinstance(event, Transfer) and is_award(event, system):
            yield CorrectedShare(who=event.involves()[0], was=event.amount)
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
                who=event.who, was=event.due, loss=True, taken=taken, exhausted=event.taken < event.due
            )


def postings_of(correction: Entry, who: str) -> Iterator[tuple[str, int]]:
    """What a correction of one character's share gives each holder, with whatever is left owing as taken."""
    theirs = False
    for event in correction.events:
        if isinstance(event, AmountCorrected):
            theirs = event.who == who
        elif theirs and isinstance(event, DebtIncurred):
            yield event.who, -event.amount
        elif theirs and isinstance(event, Transfer) and event.cause == CORRECTION:
            yield from ((holder, change) for side, change in event.postings() if (holder := owner(side)))


class Correct(Sequel):
    """Mend an award or a loss that can no longer be reverted.

    AMOUNT is what it should have been, and the difference is posted now. What the character can no longer
    give back is owed, and is repaid from later awards. An award that was split is split again.
    """

    verb = "correct"
    section = "Corrections"
    example = "correct 12 --amount 50"
    secret_fields = ("stakes", "after", "shares")

    amount: Annotated[
        Count, opt("What the award or loss should have been.", "AMOUNT"), Wording("What it should have been")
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
                stakes[event.who] = stakes[event.who].model_copy(update={"was": event.amount})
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
            who = stake.who
            decision.emit(
                AmountCorrected(who=who, entry=self.entry, was=stake.was, amount=amount, loss=stake.loss)
            )
            earnings = f"{who}:{decision.system.earnings}"
            if not stake.loss:
                self._post(decision, who, earnings, amount - stake.was)
                continue
            now = stake.taken_by(amount, earnings)
            for account, before in stake.taken_by(stake.was, earnings).items():
                self._post(decision, who, account, before - now[account])

    def _post(self, decision: Decision[Any], who: str, account: str, change: int) -> None:
        """Each account gets back its own, so that lost luck cannot return as something that can be banked."""
        reason = f"correction of #{self.entry}"
        if decision.system.is_disbanded(decision.state, owner(account) or who):
            account = f"{who}:{account_name(account)}"  # The pool that paid is gone.
        earnings = f"{who}:{decision.system.earnings}"
        if change > 0 and account == earnings:
            decision.gain(who, change, CORRECTION, reason)
        elif change > 0:
            decision.move(f"sources:{CORRECTION}", account, change, CORRECTION, reason)
        elif change < 0:
            for source in dict.fromkeys((account, earnings)):
                paid = min(-change, max(0, decision.state.books.get(source, 0)))
                decision.move(source, f"losses:{CORRECTION}", paid, CORRECTION, reason)
                change += paid
            if change:
                decision.emit(DebtIncurred(who=who, amount=-change))


def _correctable(history: Past, entry: Entry) -> dict[str, CorrectedShare]:
    if not history.stands(entry.number):
        cause = f"Entry {entry.number} is struck, so it counts for nothing."
        raise Refusal(cause, "Record the right one anew.", field="entry")
    if entry.verb == Correct.verb:
        again = advise(
            "Correct the original again", suggest("correct", entry=entry.command["entry"], amount=TO_FILL)
        )
        raise Refusal(f"Entry {entry.number} is itself a correction.", again, field="entry")
    stakes = {stake.who: stake for stake in shares_in(entry, history.system)}
    if not stakes:
        raise Refusal(
            f"Entry {entry.number} ({entry.verb}) is not an award or a loss.",
            advise("Look up its number", suggest("log")),
            advise("Or strike the entry", suggest("revert", entry=entry.number)),
            field="entry",
        )
    return stakes


def _was_split(history: Past, entry: Entry, stakes: Iterable[CorrectedShare]) -> bool:
    loss = any(stake.loss for stake in stakes)
    return history.command_of(entry).divides(history.state_after(entry.number - 1), loss)
