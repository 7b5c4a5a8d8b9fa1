"""What can be had from a damaged campaign. The damaged copy is never written to."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from ledger.campaign import Campaign
from ledger.errors import StoreError, Unreadable
from ledger.integrity.verifier import Verdict
from ledger.integrity.verify import verify
from ledger.store import Location, is_url, open_store
from ledger.store.base import Store
from ledger.store.sqlite_pages import scan_file
from ledger.store.staging import StagedStore


@contextmanager
def open_and_verify(
    location: Location, seal: str | None = None, rebuild: bool = False
) -> Iterator[tuple[Verdict, Store]]:
    """`verify`, also for a campaign that does not open. The store holds at least what is intact."""
    with ExitStack() as stack:
        try:
            store = stack.enter_context(closing(open_store(location)))
            verdict = verify(store, seal, rebuild)
        except Unreadable:
            if is_url(location):
                raise
            store = stack.enter_context(closing(scan_file(Path(location))))
            if not store.last():
                raise
            verdict = verify(store, seal)
            verdict.damaged = True
            verdict.faults.insert(
                0, f"{store.label} is damaged or cut short, so its last entries may be lost."
            )
        yield verdict, store


@contextmanager
def intact_part(location: Location) -> Iterator[Campaign]:
    """The campaign as far as it can be trusted, read without its caches."""
    with open_and_verify(location) as (verdict, store):
        if not verdict.intact:
            raise StoreError("\n".join(verdict.faults), "No entry is intact. Go back to a backup.")
        with closing(StagedStore(store, verdict.intact)) as part:
            part.clear_caches()
            yield Campaign(part)
