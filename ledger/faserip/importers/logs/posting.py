"""Making a hero's books agree with a log, once each row has its verdict."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from ledger.advice import advise, retry, suggest
from ledger.command import Command
from ledger.common.amending.corrections import Correct
from ledger.errors import Refusal
from ledger.faserip.importers.logs.openings import Covered
from ledger.faserip.karma.backfill import CAUSE, Backfill
from ledger.importers import Row
from ledger.importers.doubts import Doubt, short_id
from ledger.importers.logs.books import Posting
from ledger.importers.logs.lines import LogLine
from ledger.importers.logs.reconciling import Reconciliation, Verdict, described
from ledger.importers.origins import digest
from ledger.names import counted

# The reasons of the rows that an import adds by itself.
MADE_UP = OPENING, MATCHING, BANK = "opening balance", "to match the Karma on the Foundry sheet", "bank"
TOLD_IN_LOG = "now told row by row"
KEEP, DROP = "keep", "drop"
ROWS_NAMED = 10


def backfill(who: str, line: LogLine, **more: Any) -> Backfill:
    values = {"name": who, "amount": line.amount, "reason": line.reason, "for_session": line.session}
    kind = {"lost": line.lost, "banked": line.banked}
    return Backfill.of(values | kind | ({"date": line.day} if line.day else {}) | more)


def origin_of(*content: object) -> str:
    """That of an entry which the import adds by itself."""
    return f"{digest(*content)}.1"


def to_add(books: Reconciliation) -> list[Verdict]:
    """A row whose sign has changed is added anew, since no correction turns a gain into a cost."""
    return [it for it in books.having("new", "changed") if it.state == "new" or _has_turned(it)]


def _has_turned(verdict: Verdict) -> bool:
    assert verdict.posting
    return (verdict.line.amount < 0) != (verdict.posting.amount < 0) and bool(verdict.line.amount)


def lacking(books: Reconciliation) -> list[Posting]:
    """The rows that earlier imports brought in, and that this log does not have, unless the Judge has kept them."""
    rows = (it for it in books.unmatched if it.cause == CAUSE and not it.struck_by)
    return [it for it in rows if it.told.reason not in MADE_UP and 0 not in it.overruled]


def ask_of_lacking(books: Reconciliation, lost: list[Posting]) -> str:
    """Whether they are to be kept or taken out. The file may only be an older one, so left open, they stay."""
    if not lost:
        return ""
    rows = "; ".join(f"entry {it.entry}, {described(it.amount, it.told)}" for it in lost[:ROWS_NAMED])
    surplus = sum(posting.amount for posting in lost)
    them = "it" if len(lost) == 1 else "them"
    text = (
        f"This file lacks {counted(len(lost), 'row')} imported earlier for {books.name}, worth {surplus:+,}: "
        f"{rows}{'; and more' * (len(lost) > ROWS_NAMED)}. The ledger keeps {them} unless you say otherwise."
    )
    choices = {DROP: f"Take {them} out", KEEP: f"Keep {them}"}
    id_ = short_id("lacking", [posting.entry for posting in lost])
    answer = books.intake.ask(Doubt(id_, "", text, choices, optional=True))
    if not answer and len(lost) == 1:
        strike = suggest("revert", entry=lost[0].entry).labelled(f"Strike entry {lost[0].entry}")
        books.intake.report.advice.append(advise("Or strike it", strike))
    return answer


class Settlement:
    """The entries that one hero's reconciliation comes to. `new` are the rows to add, in order."""

    def __init__(
        self, books: Reconciliation, new: Sequence[Verdict], lost: Sequence[Posting], fate: str
    ) -> None:
        self.books, self.intake, self.who, self.new = books, books.intake, books.who, new
        # The row that the opening balance goes on standing for, so that it moves nothing.
        self._start: LogLine | None = None
        self.kept = lost if fate == KEEP else ()
        self.dropped = lost if fate == DROP else ()
        # Each posting's right amount, with the origin of the entry that corrects it and the place of its row.
        self.corrections = [
            (it.posting, 0 if _has_turned(it) else it.line.amount, it.origin, it.line.where)
            for it in books.having("changed")
            if it.posting and (it.posting.amount or not _has_turned(it))
        ]
        self.corrections += [(it, 0, origin_of(DROP, it.told, it.amount), "") for it in self.dropped]

    def deepest_dip(self, taken: int = 0) -> int:
        """How far below zero the rows would take the balance, at the worst, with so much taken off first."""
        return max(0, taken - min(self._balances()))

    def _balances(self) -> list[int]:
        """Before the first row, and after each."""
        raised = sum(max(0, amount - posting.amount) for posting, amount, _, _ in self.corrections)
        held = self.intake.state.balance(self.who, "earned") + raised
        amounts = (0 if it.line is self._start else it.line.amount for it in self.new)
        return list(accumulate(amounts, initial=held))

    def _sparing_start(self, covered: Covered) -> Covered:
        """Leaves the starting Karma in the opening balance, unless the rows would then run short."""
        self._start = covered.start
        spared = covered.earned - (covered.start.amount if covered.start else 0)
        if self.deepest_dip(min(0, spared)):
            self._start = None
            return covered
        return covered._replace(earned=spared)

    def post(self, covered: Covered) -> None:
        """What adds comes before what takes away, so that nothing runs short on the way."""
        intake, held = self.intake, self.intake.state.balance(self.who, "earned")
        if intake.is_held_up:
            # What holds it up is the likelier cause of any shortfall.
            intake.report.added += len(self.new)
            return
        covered = self._sparing_start(covered)
        if shortfall := self.deepest_dip(min(0, covered.earned)):
            raise self._below_zero(shortfall)
        at_once = not self.deepest_dip(covered.earned)
        written = len(intake.batch.entries)
        self._correct(upwards=True)
        self._take_off(covered.earned if at_once else 0)
        for verdict in self.new:
            with intake.row(verdict.line.where) as row:
                row.known_as(self.books.stamped(verdict.origin))
                kept = {"counted": True} if verdict.line is self._start else {}
                row.execute(backfill(self.who, verdict.line, **kept), verdict.line.note)
        self._take_off(0 if at_once else covered.earned)
        self._take_off(covered.banked, banked=True)
        self._correct(upwards=False)
        intake.report.updated += len(self.dropped)
        self._remember()
        if len(intake.batch.entries) > written:
            now = intake.state.balance(self.who, "earned")
            intake.explain(f"{self.books.name}: earned Karma {held:,} -> {now:,}")

    def _correct(self, upwards: bool) -> None:
        for posting, amount, origin, where in self.corrections:
            if (amount > posting.amount) == upwards:
                correct = Correct.of({"entry": posting.entry, "amount": abs(amount), "name": self.who})
                said = f"as {where} has it" if where else "the row is no longer in the log"
                self._amend(correct, origin, where, f"{self.intake.report.file}: {said}")

    def _take_off(self, amount: int, banked: bool = False) -> None:
        if amount:
            line = LogLine("the opening balance", -amount, TOLD_IN_LOG, banked=banked)
            self._amend(backfill(self.who, line, opening=True), origin_of(line), line.where)
            what = "banked" if banked else "earned"
            self.intake.explain(
                f"{self.books.name}: the log accounts for {amount:,} of the opening {what} Karma, which counts once."
            )

    def _remember(self) -> None:
        """An answer that adds no row leaves an entry of its own, so that it is not asked for again."""
        for verdict in self.books.verdicts:
            if verdict.answered and not (verdict.state == "changed" and _has_turned(verdict)):
                entry = verdict.posting.entry if verdict.posting else None
                line = verdict.line._replace(lost=False, banked=False)
                self._amend(
                    backfill(self.who, line, counted=True, counted_in=entry), verdict.origin, line.where
                )
        for posting in self.kept:
            kept = backfill(
                self.who, LogLine("", 0, posting.told.reason), counted=True, counted_in=posting.entry
            )
            self._amend(kept, origin_of(KEEP, posting.told, posting.amount), "")

    def _amend(self, command: Command, origin: str, where: str, note: str = "") -> None:
        try:
            Row(self.intake, where).known_as(self.books.stamped(origin)).amend(command, note)
        except Refusal as refusal:
            self.intake.reject(refusal.summary, where)

    def _below_zero(self, shortfall: int) -> Refusal:
        after = zip(self.new, self._balances()[1:], strict=True)
        where, balance = next((verdict.line.where, balance) for verdict, balance in after if balance < 0)
        mending = self.intake.options.opening + shortfall
        opening = retry(opening=mending).labelled(f"Open with {mending:,}")
        advice = [advise(f"An opening balance of {mending:,} would mend it", opening)]
        if unread := "".join(f"\n  {bad}" for bad in self.intake.report.bad):
            advice.append(advise(f"So might these rows, which cannot be read:{unread}"))
        cause = f"{where} would take {self.books.name}'s earned Karma below zero, to {balance:,}."
        return Refusal(cause, *advice)
