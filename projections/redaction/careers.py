"""A hero's totals as players could add them up. The true ones would tell secret spending from a secret loss."""

from collections.abc import Iterator
from copy import deepcopy

from ledger.common.amending.corrections import REPAYMENT
from ledger.common.refiling import refiled
from ledger.common.sessions import SessionStarted
from ledger.entry import Entry
from ledger.log.entries import interleaved
from ledger.model.accounts import GONE_IN_SECRET, Transfer, account_name, owner
from ledger.model.story import Career
from projections.redaction.entries import redact
from projections.redaction.knowledge import Knowledge


def public_career(known: Knowledge, who: str) -> Career:
    career = deepcopy(known.history.state.careers[who])
    if career.goal and known.conceals(career.goal.entry):
        career.goal = None
    # What came before the earliest of the recent sessions adds to the pace of none.
    earliest = known.history.entries(tag=f"bounds:{next(iter(career.recent), '')}")
    recent_after = next((start.number for start in earliest), 0)
    cut = known.cut
    for stored in _secret_entries(known, who):
        entry = refiled(stored, known.history.state)
        if cut and entry.number in cut.early:
            continue
        is_recent = entry.number >= recent_after or entry.session in career.recent
        _recount(career, known, who, entry, _latest_session(known, career, entry) if is_recent else None)
    if cut and cut.late:
        since = Knowledge(cut.today, known.today, known.hero)
        for stored in (entry for entry in _secret_entries(since, who) if entry.number in cut.late):
            session = cut.timeline.paced_in(stored.number)
            _recount(career, since, who, refiled(stored, cut.today.state), session and session.number)
    return career


def recounts(known: Knowledge, who: str) -> Iterator[tuple[int, Career]]:
    """By the number of each secret entry, what players' totals have of it beyond the true ones."""
    for entry in _secret_entries(known, who):
        _recount(excess := Career(), known, who, entry, None)
        yield entry.number, excess


def _recount(career: Career, known: Knowledge, who: str, entry: Entry, session: int | None) -> None:
    """Takes out what a secret entry did, and counts what players see of it."""
    for transfer in _transfers(entry, who):
        if transfer.cause == REPAYMENT:
            # The debt on their sheet explains it.
            _leave_unexplained(career, transfer, -transfer.amount)
        else:
            _post(career, transfer, -transfer.amount, session)
    for transfer in _transfers(redact(entry, known), who):
        if transfer.target == GONE_IN_SECRET:
            _leave_unexplained(career, transfer, transfer.amount)
        else:
            _post(career, transfer, transfer.amount, session)


def _leave_unexplained(career: Career, transfer: Transfer, amount: int) -> None:
    account = account_name(transfer.source)
    career.unexplained[account] = career.unexplained.get(account, 0) + amount


def _secret_entries(known: Knowledge, who: str) -> Iterator[Entry]:
    history = known.history
    own = (number for number in known.overridden() if history.last_tagged(f"books:{who}", number) == number)
    entries = interleaved(history.entries(tag=f"secret books:{who}"), history.log.numbered(own))
    return filter(known.withholds, entries)


def _transfers(entry: Entry, who: str) -> list[Transfer]:
    """Those between the hero and the world outside."""
    return [transfer for transfer in entry.events_of(Transfer) if transfer.involves() == (who,)]


def _latest_session(known: Knowledge, career: Career, entry: Entry) -> int | None:
    """The last session that the hero had attended by this entry, if it is one of the recent ones."""
    if entry.session in career.recent or not career.recent:
        return entry.session
    starts = known.history.entries(0, entry.number, tag=f"kind:{SessionStarted.kind}", newest_first=True)
    played = (stored for stored in starts if not stored.events_of(SessionStarted)[0].past)
    for start in (refiled(stored, known.history.state) for stored in played):
        if start.session is None or start.session in career.recent or start.session < min(career.recent):
            return start.session
    return None


def _post(career: Career, transfer: Transfer, amount: int, session: int | None) -> None:
    session = transfer.filed_under(session)
    if owner(transfer.source):
        career.post(account_name(transfer.source), -amount, transfer.target, session)
    else:
        career.post(account_name(transfer.target), amount, transfer.source, session)
