"""A sheet that comes again with fewer points than it brought before: it was mended, or it is an older file."""

from collections.abc import Collection
from typing import NamedTuple

from ledger.common.amending.corrections import REPAYMENT, Correct
from ledger.common.amending.shares import CORRECTION
from ledger.importers.doubts import Doubt, short_id
from ledger.importers.intake import Row
from ledger.importers.logs.books import Posting
from ledger.importers.logs.reconciling import books_of

LOWER, KEEP = "lower", "keep"


class Tally(NamedTuple):
    gained: int
    spent: int


def own_postings(books: list[Posting]) -> list[Posting]:
    """Without those that only carry out a correction."""
    return [posting for posting in books if posting.cause not in (CORRECTION, REPAYMENT)]


def lower_to_sheet(
    row: Row, who: str, here: Tally, stated: Tally, listed: Collection[tuple[int, str]] = ()
) -> None:
    """Asks whether to correct what earlier imports posted. What was recorded at the table always stays.

    `listed` are the amounts and reasons that the file still has, which are the last to be corrected.
    """
    if here.gained <= stated.gained and here.spent <= stated.spent:
        return
    intake = row.intake
    books = own_postings(books_of(intake, who))[::-1]
    books.sort(key=lambda posting: (posting.amount, posting.told.reason) in listed)
    payments = [posting for posting in books if posting.cause == "spending"]
    gains = [posting for posting in books if posting.cause != "spending"]
    # Refunds come first, so that no award is taken back while it is still spent.
    cuts = _cuts(payments, -1, here.spent, stated.spent) | _cuts(gains, 1, here.gained, stated.gained)
    unit = intake.system.accounts[intake.system.earnings]
    figures = (
        f"{intake.state.name_of(who)} has spent {here.spent:,} of {here.gained:,} {unit} here, "
        f"and {stated.spent:,} of {stated.gained:,} in the file."
    )
    if not cuts:
        row.warn(f"{figures} What was recorded here stays.")
        return
    refunded = sum(cut for posting, cut in cuts.items() if posting in payments)
    after = f"{here.spent - refunded:,} of {here.gained - sum(cuts.values()) + refunded:,}"
    question = f"{figures} An earlier import brought more. Was the sheet lowered since?"
    choices = {LOWER: f"Yes, correct it to {after}", KEEP: "No, leave it as it is"}
    answer = intake.ask(
        Doubt(short_id("points", who, *here, *stated), row.where, question, choices, optional=True)
    )
    if answer == LOWER:
        for posting, cut in cuts.items():
            values = {"verb": Correct.verb, "entry": posting.entry, "amount": abs(posting.amount) - cut}
            row.amend(intake.system.command_from(values), f"lowered in {intake.report.file}")
        intake.report.updated += 1
    elif not answer:
        row.warn(f"{figures} Nothing is taken back until you answer.")


def _cuts(postings: list[Posting], sign: int, here: int, stated: int) -> dict[Posting, int]:
    """How much comes off each, in order, until imports account for no more than the file states."""
    imported = sum(sign * posting.as_imported for posting in postings if posting.log)
    played = sum(
        max(0, sign * posting.amount) for posting in postings if not (posting.log or posting.struck_by)
    )
    excess, cuts = min(imported, here - played) - stated, {}
    for posting in postings:
        if posting.stands_as_imported and (cut := min(excess, sign * posting.amount)) > 0:
            cuts[posting] = cut
            excess -= cut
    return cuts
