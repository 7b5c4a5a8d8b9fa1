"""Integrity: the chain, the numbering, the books and the caches. It never decides a command again."""

import re
from contextlib import suppress

from ledger.advice import Advice, Suggestion, advise, suggest
from ledger.errors import Damaged, Refusal, StoreError, Unavailable
from ledger.integrity.verifier import Verdict, Verifier
from ledger.integrity.worker import in_another_process, is_worth_sharing, reopened
from ledger.log.append import retries
from ledger.log.entries import Log
from ledger.log.fold import Position, nearest_snapshot
from ledger.log.head import Head
from ledger.log.read_models.segments import TAGS_NAME, stamps
from ledger.names import counted
from ledger.store.base import Store

_SEAL = re.compile(r"#?(\d{1,18}):([0-9a-f]{8,64})")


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
        if not rebuild:
            verdict.intact = _sound_in_halves(store)
        try:
            if not verdict.intact:
                store.check()
            verdict.entries = verdict.intact or store.last()
            log = Log(store)
        except Damaged as damage:
            return _record_damage(verdict, damage)
        try:
            if not verdict.intact:
                Verifier(log, verdict, ignore_caches=rebuild).run()
        except Damaged as damage:
            _record_damage(verdict, _earliest(log, damage))
        if verdict.misfiled:
            verdict.faults.append(_misfiled(verdict))
        if verdict.intact:
            verdict.seal = log.seal(verdict.intact)
        if kept and (fault := _broken_seal(log, int(kept[1]), kept[2], verdict.entries)):
            verdict.seal_merged_as = _merged_as(log, f"{int(kept[1])}:{kept[2]}", verdict.intact)
            if not verdict.seal_merged_as:
                verdict.faults.append(fault)
                verdict.seal_broken = True
        if rebuild and not verdict.faults:
            _rebuild(log)
    return verdict


def last_seal_in(text: str) -> str | None:
    """A recap ends with its seal."""
    return next((f"{number}:{digest}" for number, digest in reversed(_SEAL.findall(text.lower()))), None)


def merged_seal(verdict: Verdict) -> str:
    """What a seal from a merged copy does and does not show."""
    return (
        f"That seal is from another copy, and a merge brought its entry in as entry {verdict.seal_merged_as}. "
        "So a mismatch is to be expected, and is no sign of tampering. But merged entries are written anew, "
        "so the seal cannot prove that they are unaltered here."
    )


def _merged_as(log: Log, seal: str, intact: int) -> int | None:
    """A merged entry keeps only the start of its first seal, and the seal that was given may be shorter still."""
    firsts = ((entry.number, entry.merged_from) for entry in log.read(0, intact) if entry.merged_from)
    return max((number for number, first in firsts if first[: len(seal)] == seal[: len(first)]), default=None)


def _sound_in_halves(store: Store) -> int:
    """The number of entries, if two processes find nothing wrong. On any doubt it is 0, and one pass says why.

    This one starts from a snapshot in the middle, which the other proves by folding up to it.
    """
    with suppress(StoreError, OSError, ValueError, TypeError):
        if not is_worth_sharing(store, entries := store.last()):
            return 0
        verifier = Verifier(Log(store), Verdict(entries))
        middle = nearest_snapshot(verifier.log, min(entries // 2, verifier.reach))
        if not any(stamps(store, TAGS_NAME, middle.number - 1, middle.number, newest_first=False)):
            return 0  # The read models can be divided only where a run ends.
        with in_another_process(
            _first_half, store.label, f"{middle.number}:{middle.hash}", entries
        ) as result:
            store.check()
            end = verifier.check_between(middle, entries)
            if not verifier.is_clean or (tally := result()) is None:
                return 0
        for account, amount in tally.items():
            verifier.tally[account] += amount
        verifier.compare_balances(end.state)
        return entries if verifier.is_clean else 0
    return 0


def _first_half(location: str, seal: str, entries: int) -> dict[str, int] | None:
    """The sums of the transfers up to a seal, if the log is sound so far."""
    with reopened(location, seal) as half:
        verifier = Verifier(half.log, Verdict(entries))
        verifier.check_between(Position(0, "", half.system.state_type()), half.number)
        proven = verifier.proven == half.number <= verifier.reach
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


def _broken_seal(log: Log, number: int, digest: str, entries: int) -> str:
    if number > entries:
        return f"The seal is for entry {number}, but the log ends at {entries}: it was shortened."
    if not (log.hash_at(number) or "").startswith(digest):
        return (
            f"Entry {number} does not have the seal's hash: the log was rewritten, or is another campaign's."
        )
    return ""
