"""One pass over the log, which checks each entry and compares the caches with a fresh fold."""

import sys
import zlib
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from ledger import progress
from ledger.common.amending.strikes import standing
from ledger.entry import Entry
from ledger.errors import Damaged, StoreError, Unreadable
from ledger.log.entries import Log
from ledger.log.fold import Position, evolve, fold, from_snapshot, starting_point
from ledger.log.read_models.checking import Comparison
from ledger.log.read_models.segments import TAGS_NAME, checkpoint, stamps
from ledger.log.snapshots import pack
from ledger.model.accounts import Transfer, account_name, owner
from ledger.model.state import State
from ledger.names import listed
from ledger.store.base import VERSION, Snapshot


@dataclass
class Verdict:
    """`intact` is the last entry that can be trusted, and `seal` is its seal."""

    entries: int = 0
    intact: int = 0
    seal: str = ""
    first_bad: int | None = None
    damaged: bool = False
    faults: list[str] = field(default_factory=list)
    cache_faults: list[str] = field(default_factory=list)
    # How many entries are sound but for bearing another campaign's id.
    misfiled: int = 0
    # Whether the log lacks the seal that was given.
    seal_broken: bool = False
    # If that seal is another copy's, the entry that a merge made of its entry. It is a claim, and no proof.
    seal_merged_as: int | None = None

    @property
    def only_misfiled(self) -> bool:
        """Whether a fork would mend it whole."""
        return bool(self.misfiled) and len(self.faults) == 1

    @property
    def ok(self) -> bool:
        return not (self.faults or self.cache_faults or self.seal_merged_as)


class Verifier:
    """Raises `Damaged` at the first entry that cannot be trusted, and records lesser faults in the verdict."""

    def __init__(self, log: Log, verdict: Verdict, ignore_caches: bool = False) -> None:
        self.log = log
        self.verdict = verdict
        self.ignore_caches = ignore_caches
        self.reach = 0 if ignore_caches else checkpoint(log)
        self.distrust: set[int] | range = range(sys.maxsize) if ignore_caches else set()
        # The entry of the latest snapshot that was found to match the log.
        self.proven = 0
        self.campaign = log.entry(1).campaign
        self._route = cache(self._owners_and_fit)
        # The balances by plain addition of the transfers that stand at the end, to check the fold's against.
        self.tally: defaultdict[str, int] = defaultdict(int)
        self.standing: dict[int, bool] = {}
        self.amending: list[int] = []
        for amendment in log.amendments(0, verdict.entries):
            self.standing |= standing([amendment])
            self.amending.append(amendment.number)

    @property
    def is_clean(self) -> bool:
        return self.verdict.ok and not self.verdict.misfiled

    def run(self) -> None:
        end = self.check_between(Position(0, "", self.log.system.state_type()), self.verdict.entries)
        self.verdict.intact = end.number
        self.compare_balances(end.state)

    def check_between(self, position: Position, upto: int) -> Position:
        """The entries after `position`, with their snapshots and their rows of the read models."""
        after = position.number
        comparison = Comparison(self.log, after, min(upto, self.reach), self.reach)
        entries = comparison.watching(self.log.read(after, upto, position.hash))
        for snapshot in self._snapshots(after, upto):
            position = self._check_up_to(position, snapshot.number, entries)
            self._compare_snapshot(snapshot, position)
        position = self._check_up_to(position, upto, entries)
        if differing := comparison.differing():
            self.verdict.cache_faults.append(f"The read models do not match the log: {listed(differing)}.")
        return position

    def compare_balances(self, state: State) -> None:
        for account in sorted(state.books.keys() | self.tally.keys()):
            held, moved = state.books.get(account, 0), self.tally.get(account, 0)
            if held != moved:
                listing = state.roster.get(owner(account) or "")
                name = (
                    f"{listing.name}'s {account_name(account)} account"
                    if listing
                    else f"The account {account}"
                )
                self.verdict.faults.append(f"{name} shows {held:,}, but its transfers come to {moved:,}.")

    def _snapshots(self, after: int, upto: int) -> Iterator[Snapshot]:
        if self.ignore_caches:
            return
        try:
            for snapshot in self.log.store.snapshots(after, upto):
                if not isinstance(snapshot.number, int) or snapshot.number <= after:
                    raise Unreadable("The snapshots are out of order.")
                yield snapshot
                after = snapshot.number
            # Read models whose checkpoint cannot be read pass for missing, so this asks for it again.
            list(stamps(self.log.store, TAGS_NAME, self.log.store.checkpoint() - 1, upto, newest_first=True))
        except Unreadable:
            self.verdict.cache_faults.append("The caches cannot be read.")
        except StoreError:
            pass  # Missing caches are no fault: they are made again when needed.

    def _check_up_to(self, position: Position, upto: int, entries: Iterable[Entry]) -> Position:
        """`entries` begins just after `position`."""
        number, digest, state = position
        verdicts: dict[int, bool] = {}
        # An amendment among these entries may strike one that the state already holds.
        if bisect(self.amending, number) < bisect(self.amending, upto):
            start, verdicts = starting_point(self.log, position, upto, self.distrust)
            state = fold(self.log, start, number, verdicts).state
        system = self.log.system
        for entry in islice(entries, upto - number):
            number, digest = entry.number, entry.hash
            self._check(entry, number)
            if verdicts.get(number, True):
                evolve(system, state, entry)
                for fault in system.faults(state, entry.names):
                    raise Damaged(number, f"breaks the books: {fault}")
        progress.report("Verifying", upto, self.verdict.entries)
        return Position(number, digest, state)

    def _check(self, entry: Entry, number: int) -> None:
        if entry.campaign != self.campaign:
            # Its hash is in the chain, so it was decided on this log, and all that follows it is good.
            self.verdict.misfiled += 1
            self.verdict.first_bad = self.verdict.first_bad or number
        for event in entry.events:
            if isinstance(event, Transfer):
                self._check_transfer(entry, event)

    def _check_transfer(self, entry: Entry, moved: Transfer) -> None:
        source, target, amount = moved.source, moved.target, moved.amount
        owners, fits = self._route(source, target, moved.unit)
        if amount <= 0 or not fits:
            raise Damaged(entry.number, "breaks the books: a transfer is empty, negative or between units")
        # Overdrafts and strangers are looked for only among those that an entry names.
        for who in owners:
            if who not in entry.names:
                raise Damaged(
                    entry.number, "breaks the books: it pays or takes from someone it does not name"
                )
        if self.standing.get(entry.number, True):
            self.tally[source] -= amount
            self.tally[target] += amount

    def _owners_and_fit(self, source: str, target: str, unit: str) -> tuple[list[str], bool]:
        """The accounts' owners, and whether their accounts hold the unit."""
        owned = {side: who for side in (source, target) if (who := owner(side))}
        unit_of = self.log.system.unit_of
        return list(owned.values()), all(unit_of(account_name(side)) == unit for side in owned)

    def _compare_snapshot(self, snapshot: Snapshot, position: Position) -> None:
        if snapshot.fold != VERSION:
            return
        if self._agrees(snapshot, position):
            self.proven = position.number
        else:
            if isinstance(self.distrust, set):
                self.distrust.add(position.number)
            self.verdict.cache_faults.append(
                f"The snapshot at entry {position.number} does not match the log."
            )

    def _agrees(self, snapshot: Snapshot, position: Position) -> bool:
        try:
            if zlib.decompress(snapshot.state) == position.hash.encode() + b"\n" + pack(position.state).text:
                return snapshot.hash == position.hash
        except (zlib.error, TypeError):
            return False
        try:
            return from_snapshot(self.log, snapshot) == position
        except StoreError:
            return False  # A page of its archive cannot be read.
