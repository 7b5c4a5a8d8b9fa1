"""Copies with the same seal. Every copy is verified before it appears."""

from collections.abc import Iterable

from eventsourcing.persistence import StoredEvent

from ledger import progress
from ledger.errors import StoreError
from ledger.integrity.verify import Verdict, verify
from ledger.log.entries import Log
from ledger.store import Location, create_store
from ledger.store.base import PAGE, Store


class Unsound(StoreError):
    """The entries do not verify, so no copy of them was made."""

    def __init__(self, verdict: Verdict) -> None:
        advice = "Run `karmaledger verify` to see what is intact."
        if verdict.first_bad and verdict.intact:
            advice = f"`fork rescued.karma --as-of {verdict.intact}` rescues the entries before it."
        super().__init__(f"{verdict.faults[0]}\nNo copy was made. {advice}")
        self.verdict = verdict


def publish(rows: Iterable[StoredEvent], location: Location, seal: str | None = None) -> str:
    """Make a new campaign of the rows, which must verify and hold `seal`. Returns the campaign's own seal."""
    seals = []

    def fill(store: Store) -> None:
        store.append(rows)
        verdict = verify(store, seal, rebuild=True)
        if not verdict.ok:
            raise Unsound(verdict)
        seals.append(verdict.seal)

    create_store(location, fill)
    return seals[-1]


def backup(store: Store, location: Location) -> str:
    """Copy every entry stored so far, and return their seal. Entries never change, so others may go on writing."""
    log, head = Log(store), store.last()

    def rows() -> Iterable[StoredEvent]:
        for row in store.rows(0, head):
            if row.originator_version % PAGE == 0:
                progress.report("Copying", row.originator_version, head)
            yield row

    with store.connected():
        digest = log.hash_at(head) or ""
        # A damaged last entry has no hash to hold the copy to, and verifying names it.
        return publish(rows(), location, f"{head}:{digest}" if _is_hash(digest) else None)


def _is_hash(text: str) -> bool:
    return len(text) == 64 and not text.strip("0123456789abcdef")
