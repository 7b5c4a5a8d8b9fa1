"""Integrity: the chain, the numbering, the books and the caches. It never decides a command again."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cache

from ledger import progress
from ledger.advice import Advice, Suggestion, advise, suggest
from ledger.common.amending.strikes import standing
from ledger.entry import Entry
from ledger.errors import Damaged, Refusal, StoreError, Unavailable, Unreadable
from ledger.integrity.worker import in_another_process, is_worth_sharing
from ledger.log import index
from ledger.log.append import retries
from ledger.log.entries import Log
from ledger.log.fold import VERSION, Position, evolve, fold, from_snapshot, nearest_snapshot, starting_point
from ledger.log.head import Head
from ledger.log.snapshots import pack
from ledger.model.accounts import Transfer, account_name, owner
from ledger.model.state import State
from ledger.names import counted
from ledger.store import open_store
from ledger.store.base import Snapshot, Store, weight

_SEAL = re.compile(r"#?(\d{1,18}):([0-9a-f]{8,64})")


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

    @property
    def only_misfiled(self) -> bool:
        """Whether a fork would mend it whole."""
        return bool(self.misfiled) and len(self.faults) == 1

    @property
    def ok(self) -> bool:
        return not (self.faults or self.cache_faults)


def verify(store: Store, seal: str | None = None, rebuild: bool = False) -> Verdict:
    """`seal` is one that was kept from an earlier day. `rebuild` replaces the caches of a sound log."""
    kept = _SEAL.fullmatch(seal.strip().lower()) if seal is not None else None
    if seal is not None and not kept:
        raise Refusal(
            f'"{seal}" is not a seal.',
            "Give it as it was printed: the number, a colon and the hash.",
            field="seal",
        )
    verdict = Verdict()
    with store.connected():
        try:
            store.check()
            verdict.entries = store.last()
            log = Log(store)
        except Damaged as damage:
            return _record_damage(verdict, damage)
        try:
            if not rebuild and _is_sound_in_halves(log, verdict.entries):
                verdict.intact = verdict.entries
            else:
                _Verifier(log, verdict, ignore_caches=rebuild).run()
        except Damaged as damage:
            _record_damage(verdict, _earliest(log, damage))
        if verdict.misfiled:
            verdict.faults.append(_misfiled(verdict))
        if verdict.intact:
            verdict.seal = f"{verdict.intact}:{log.hash_at(verdict.intact)}"
        if kept:
            broken = list(_broken_seal(log, int(kept[1]), kept[2], verdict.entries))
            verdict.faults += broken
            verdict.seal_broken = bool(broken)
        if rebuild and not verdict.faults:
            _rebuild(log)
    return verdict


def _is_sound_in_halves(log: Log, entries: int) -> bool:
    """Whether two processes find nothing wrong. On any doubt it is False, and one pass then says what is wrong.

    This one starts from a snapshot in the middle, which the other proves by folding up to it.
    """
    if not is_worth_sharing(log.store, entries):
        return False
    with suppress(StoreError, OSError, ValueError, TypeError):
        verifier = _Verifier(log, Verdict(entries), ignore_caches=False)
        middle = nearest_snapshot(log, min(entries // 2, verifier.reach))
        if not middle.number:
            return False
        with in_another_process(_first_half, log.store.label, entries, middle.number, middle.hash) as result:
            end = verifier.check_between(middle, entries)
            if not verifier.is_clean or (tally := result()) is None:
                return False
        for account, amount in tally.items():
            verifier.tally[account] += amount
        verifier.compare_balances(end.state)
        return verifier.is_clean
    return False


def _first_half(location: str, entries: int, upto: int, digest: str) -> dict[str, int] | None:
    """The sums of the transfers up to an entry, if the log is sound so far and has that hash there."""
    with closing(open_store(location)) as store, store.connected():
        verifier = _Verifier(Log(store), Verdict(entries), ignore_caches=False)
        end = verifier.check_between(Position(0, "", verifier.log.system.state_type()), upto)
        proven = end.hash == digest and upto in verifier.stops and upto <= verifier.reach
        return verifier.tally if proven and verifier.is_clean else None


def rescue_fork(intact: int) -> Suggestion:
    """The command that copies a damaged campaign as far as its last intact entry."""
    return suggest("fork", target="rescued.karma", as_of=intact)


def mending_fork() -> Advice:
    """The way out for a campaign whose only fault is misfiled entries."""
    return advise(
        "No entry is lost. Copy them all under one id, and play on in the copy",
        suggest("fork", target="mended.karma"),
    )


def _misfiled(verdict: Verdict) -> str:
    since = "" if verdict.damaged else f", from entry {verdict.first_bad}"
    return (
        f"Another campaign's id is on {counted(verdict.misfiled, 'entry', 'entries')}{since}: "
        "the file was replaced while a program had it open."
    )


def _rebuild(log: Log) -> None:
    for _ in retries():
        with suppress(Unavailable):
            log.store.clear_caches()
            break
    else:
        raise Unavailable(
            f"{log.store.label} is busy or out of reach, so its caches were not rebuilt.", "Try again."
        )
    Head(log).catch_up()


def _record_damage(verdict: Verdict, damage: Damaged) -> Verdict:
    verdict.damaged, verdict.first_bad, verdict.intact = True, damage.number, damage.number - 1
    verdict.faults.append(f"Entry {damage.number} {damage.fault}.")
    return verdict


def _earliest(log: Log, damage: Damaged) -> Damaged:
    """Strikes are read ahead, so the fault that was met first may not be the first in the log."""
    try:
        for _ in log.read(0, damage.number, ""):
            pass
    except Damaged as earlier:
        return earlier
    return damage


def _broken_seal(log: Log, number: int, digest: str, entries: int) -> Iterator[str]:
    if number > entries:
        yield f"The seal is for entry {number}, but the log ends at {entries}: it was shortened."
    elif not (log.hash_at(number) or "").startswith(digest):
        yield f"Entry {number} does not have the seal's hash: the log was rewritten, or is another campaign's."


class _Verifier:
    """One pass over the log, which stops at each snapshot to compare it with the fresh fold."""

    def __init__(self, log: Log, verdict: Verdict, ignore_caches: bool) -> None:
        self.log = log
        self.verdict = verdict
        self.reach = 0 if ignore_caches else index.reach(log)
        self.stops = [] if ignore_caches else self._snapshot_numbers()
        self.distrust: set[int] | range = range(index.END) if ignore_caches else set()
        self.campaign = log.entry(1).campaign
        # A sum over the index's rows compares them all without holding them.
        self.tag_sum = 0
        self._route = cache(self._owners_and_fit)
        # The balances by plain addition of the transfers that stand at the end, to check the fold's against.
        self.standing = standing(log.amendments(0, verdict.entries))
        self.tally: defaultdict[str, int] = defaultdict(int)

    @property
    def is_clean(self) -> bool:
        return self.verdict.ok and not self.verdict.misfiled

    def run(self) -> None:
        end = self.check_between(Position(0, "", self.log.system.state_type()), self.verdict.entries)
        self.verdict.intact = end.number
        self.compare_balances(end.state)

    def check_between(self, position: Position, upto: int) -> Position:
        """The entries after `position`, with their snapshots and their rows of the index."""
        after = position.number
        for stop in (it for it in self.stops if after < it <= upto):
            position = self._check_up_to(position, stop)
            self._compare_snapshot(position)
        position = self._check_up_to(position, upto)
        self._compare_index(after, upto)
        return position

    def _snapshot_numbers(self) -> list[int]:
        numbers, upto = [], self.verdict.entries
        try:
            while upto > 0 and (snapshot := self.log.store.snapshot(upto)):
                numbers.append(snapshot.number)
                upto = snapshot.number - 1
            self.log.store.tagged(index.REACH, 0, index.END, 1, newest_first=True)
        except (Unreadable, TypeError):
            self.verdict.cache_faults.append("The caches cannot be read.")
        except StoreError:
            pass  # Missing caches are no fault: they are made again when needed.
        return [number for number in reversed(numbers) if number > 0]

    def _check_up_to(self, position: Position, upto: int) -> Position:
        start, verdicts = starting_point(self.log, position, upto, self.distrust)
        number, digest, state = fold(self.log, start, position.number, verdicts)
        system = self.log.system
        for entry in self.log.read(number, upto, digest):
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
        if number <= self.reach:
            self.tag_sum += sum(map(hash, entry.tags())) * weight(number)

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
        units = self.log.system.accounts
        return list(owned.values()), all(units.get(account_name(side)) == unit for side in owned)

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

    def _compare_snapshot(self, position: Position) -> None:
        snapshot = self.log.store.snapshot(position.number)
        if snapshot and snapshot.fold == VERSION and not self._agrees(snapshot, position):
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

    def _index_sum(self, upto: int) -> int:
        rows = self.log.store.tag_weights(upto)
        return sum(hash(tag) * total for tag, total in rows if not tag.startswith("reach:"))

    def _compare_index(self, after: int, upto: int) -> None:
        if not self.reach:
            return
        try:
            earlier = self._index_sum(after) if after else 0
            agrees = self.tag_sum == self._index_sum(min(upto, self.reach)) - earlier
        except Unavailable:
            raise
        except (StoreError, TypeError):
            agrees = False
        if not agrees:
            self.verdict.cache_faults.append("The index does not match the log.")
