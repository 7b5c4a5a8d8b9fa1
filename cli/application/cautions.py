"""Warnings that follow a reply: a spare die, a session's date out of order, or a backup that failed."""

from collections.abc import Iterator, Sequence

from cli.application.requests import Request
from ledger.advice import TO_FILL, Advice, advise, suggest
from ledger.campaign import Receipt
from ledger.common.sessions import EndSession, SessionEdited, SessionStarted
from ledger.entry import Entry
from ledger.log.history import History
from ledger.names import listed
from ledger.store import Location
from projections.document import Report, advice_line
from projections.view import View

# How many seconds an answer waits for a backup, so that a prompt failure can be told in it.
BACKUP_PATIENCE = 0.25


def with_cautions(answer: Report, view: View, entry: Entry, spare: Sequence[int]) -> Report:
    """`spare` are the faces that were given and not needed."""
    cautions = list(_dates_out_of_order(view, entry))
    if spare:
        were = "dice were" if len(spare) > 1 else "die was"
        cautions.append(Advice(f"The spare {were} not needed: {listed(map(str, spare[:10]))} dropped."))
    return _warned(answer, cautions)


def with_backup(answer: Report, location: Location | None, request: Request, receipt: Receipt) -> Report:
    """Backs up when a person ends a session. A failure that comes too late for this answer goes in the next."""
    if location is None or not (request.attended or request.watched):
        return answer
    from cli.application.files.backups import back_up_meanwhile, take_warning

    if isinstance(request.command, EndSession) and not receipt.repeated:
        back_up_meanwhile(location, None if request.one_shot else BACKUP_PATIENCE)
    warning = take_warning(location)
    return _warned(answer, [Advice(warning)] if warning else [])


def _warned(answer: Report, cautions: Sequence[Advice]) -> Report:
    if not cautions:
        return answer
    lines = [advice_line(it, "warn", indented=True) for it in cautions]
    warnings = [*answer.data.get("warnings", ()), *(line.text for line in lines)]
    return answer._replace(data={**answer.data, "warnings": warnings}, blocks=[*answer.blocks, *lines])


def _dates_out_of_order(view: View, entry: Entry) -> Iterator[Advice]:
    for event in entry.events:
        if not (isinstance(event, SessionStarted | SessionEdited) and event.date):
            continue
        # A dry run's entry is not in the log.
        past = view.then(History(view.history.log, entry.number - 1, view.history.state))
        number, runs = event.number, view.state.played
        below = max((min(last, number - 1) for first, last in runs if first < number), default=None)
        above = min((max(first, number + 1) for first, last in runs if last > number), default=None)
        mend = suggest("session edit", number=number, date=TO_FILL).labelled("Change the date")
        if below is not None and event.date < (date := past.session(below).date):
            yield advise(
                f"Session {number} is dated before session {below}, of {date}. If that is a slip, mend it",
                mend,
            )
        if above is not None and event.date > (date := past.session(above).date):
            yield advise(
                f"Session {number} is dated after session {above}, of {date}. If that is a slip, mend it",
                mend,
            )
