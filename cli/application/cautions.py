"""Warnings that follow a reply: a spare die, or a session's date out of order."""

from collections.abc import Iterator, Sequence

from ledger.advice import TO_FILL, Advice, advise, suggest
from ledger.common.sessions import SessionEdited, SessionStarted
from ledger.entry import Entry
from ledger.log.history import History
from ledger.names import listed
from projections.document import Report, advice_line
from projections.view import View


def with_cautions(answer: Report, view: View, entry: Entry, spare: Sequence[int]) -> Report:
    """`spare` are the faces that were given and not needed."""
    cautions = list(_dates_out_of_order(view, entry))
    if spare:
        were = "dice were" if len(spare) > 1 else "die was"
        cautions.append(Advice(f"The spare {were} not needed: {listed(map(str, spare[:10]))} dropped."))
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
