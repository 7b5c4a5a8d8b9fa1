"""Copies with the same seal. Every copy is verified before it appears."""

import re
from collections.abc import Iterable

from ledger import progress
from ledger.advice import advise, suggest
from ledger.errors import StoreError
from ledger.integrity.verifier import Verdict
from ledger.integrity.verify import mending_fork, rescue_fork, verify
from ledger.log.entries import Log
from ledger.store import Location, create_store
from ledger.store.base import PAGE, Row, Store


class VerificationFailed(StoreError):
    """The entries do not verify, so no copy of them was made."""

    def __init__(self, verdict: Verdict) -> None:
        advice = advise("See what is intact", suggest("verify"))
        if verdict.only_misfiled:
            advice = mending_fork()
        elif verdict.first_bad and verdict.intact:
            advice = advise("Rescue the entries before it", rescue_fork(verdict.intact))
        super().__init__(verdict.faults[0], "No copy was made.", advice)
        self.verdict = verdict


def create_verified(rows: Iterable[Row], location: Location, seal: str | None = None) -> str:
    """Make a new campaign of the rows, which must verify and hold `seal`. Returns the campaign's own seal."""
    seals = []

    def fill(store: Store) -> None:
        store.append(rows)
        verdict = verify(store, seal, rebuild=True)
        if not verdict.ok:
            raise VerificationFailed(verdict)
        seals.append(verdict.seal)

    create_store(location, fill)
    return seals[-1]


def backup(store: Store, location: Location) -> str:
    """Copy every entry stored so far, and return their seal. Entries never change, so others may go on writing."""
    log, head = Log(store), store.last()

    def rows() -> Iterable[Row]:
        for row in store.rows(0, head):
            if row.number % PAGE == 0:
                progress.report("Copying", row.number, head)
            yield row

    with store.connected():
        seal = log.seal(head)
        # If the last entry is too damaged to have a hash, verifying the copy reports that.
        return create_verified(rows(), location, seal if re.fullmatch(r"\d+:[0-9a-f]{64}", seal) else None)
