"""The chain has no key, so a file can hold an entry that verifies and yet makes no sense. This finds it."""

import datetime

from ledger.advice import Advice, advise
from ledger.common.story import Check
from ledger.entry import Entry
from ledger.errors import Malformed, Refusal, StoreError
from ledger.integrity.redecision import WhatIf
from ledger.integrity.verify import rescue_fork
from ledger.log.entries import Log
from ledger.log.fold import APPLY_ERRORS
from ledger.log.history import History


def check_genuine(log: Log) -> None:
    """Refuse the first entry that is not what its own command and dice make.

    It decides the whole campaign again, so it is for explaining a failure and not for every read.
    """
    whole, genuine = History(log, log.store.last()), 0
    try:
        remade = WhatIf(whole, None, ()).entries()
        for old, new in zip(log.read(0, whole.number), remade, strict=True):
            datetime.datetime.fromisoformat(old.time)
            if old.skipped and not new.skipped:
                return  # The replay now differs from the log, so later entries cannot be compared.
            # The first release stored a check from Python without comparing it, so a false one is no forgery.
            false_check = new.skipped and old.verb == Check.verb
            if _decided_parts(old) != _decided_parts(new) and not false_check:
                break
            genuine = old.number
        else:
            return
    except (Refusal, Malformed, *APPLY_ERRORS):
        pass
    advice = Advice("Go back to a backup.")
    if genuine:
        advice = advise("Go back to a backup, or rescue the entries before it", rescue_fork(genuine))
    raise StoreError(
        f"This cannot be worked out, and entry {genuine + 1} is not what its command would write: "
        "it may have been rewritten.",
        advice,
    ) from None


def _decided_parts(entry: Entry) -> tuple[object, ...]:
    """The parts of an entry that deciding it again must reproduce."""
    command = entry.command if entry.number > 1 else None
    return command, entry.events, entry.dice, dict(entry.names), entry.session, entry.day
