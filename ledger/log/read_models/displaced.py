"""The read model of the entries that happened at another time than they were recorded, and what they moved."""

from collections.abc import Iterator

from msgspec import Struct

from ledger.common.amending.corrections import AmountCorrected
from ledger.entry import Entry
from ledger.log.read_models.finding import ALL
from ledger.log.read_models.model import ReadModel, Run
from ledger.model.accounts import LOGGED, DebtIncurred, DebtRepaid, Transfer, owner
from ledger.model.state import debtor

# The kinds of event that change nothing on a sheet but its points.
_ONLY_POINTS = frozenset(
    {"transfer", "loss_assessed", "nothing_gained", "gain_stopped", "debt_incurred", "debt_repaid"}
    | {"amount_corrected", "note_taken", "command_matched", "command_skipped"}
)


class Points(Struct, array_like=True):
    """What an entry did to the books and to attendance."""

    # Each has a source, a target and an amount.
    moves: list[tuple[str, str, int]] = []
    debts: list[tuple[str, int]] = []
    present: list[tuple[str, bool]] = []

    def holders(self) -> list[str]:
        sides = (owner(account) for source, target, _ in self.moves for account in (source, target))
        return [*filter(None, sides), *(who for who, _ in self.present)]


class Displaced(Struct, array_like=True):
    """`session` has the number that it had then. A correction names the entry that it `corrects`."""

    points: Points
    session: int | None = None
    day: str = ""
    corrects: int = 0
    # Whether it is a row of an old log.
    logged: bool = False
    # Whether it may have changed more than points. Any secret may, so that players learn nothing from it.
    more: bool = False
    # Only the timeline has such a row: the entry that added a hero whose old log came later.
    opens: bool = False
    # Whether it takes off an opening balance, which the rows that follow it tell one by one.
    retells: bool = False


def points_of(entry: Entry) -> Points:
    from ledger.common.sessions import AttendanceMended

    points = Points()
    for event in entry.events:
        if isinstance(event, Transfer):
            points.moves.append((event.source, event.target, event.amount))
        elif isinstance(event, DebtIncurred | DebtRepaid):
            more = event.amount if isinstance(event, DebtIncurred) else -event.amount
            points.debts.append((debtor(event.who, event.counter), more))
        elif isinstance(event, AttendanceMended):
            points.present.append((event.who, event.present))
    return points


def _filing(entry: Entry) -> Displaced | None:
    from ledger.common.sessions import AttendanceMended, SessionStarted

    session, day, corrects, logged = entry.command.get("for_session"), "", 0, entry.verb == "backfill"
    for event in entry.events:
        if isinstance(event, Transfer):
            session, day = session if event.session is None else event.session, event.day or day
            logged |= event.cause == LOGGED
        elif isinstance(event, AmountCorrected):
            corrects = event.entry
        elif isinstance(event, AttendanceMended):
            session = event.session
        elif isinstance(event, SessionStarted) and event.past:
            session = event.number
    if logged:
        day = entry.command.get("date", day)
    if session is not None or day or logged or (corrects and not entry.merged_from):
        return Displaced(
            points_of(entry), session, day, corrects, logged, retells=bool(entry.command.get("opening"))
        )
    if not entry.merged_from or entry.amends:
        return None
    more = entry.holds_secrets or any(event.kind not in _ONLY_POINTS for event in entry.events)
    day = entry.day if entry.session is None else ""
    return Displaced(points_of(entry), entry.session, day, corrects, more=more)


def _displaced(run: Run[Displaced]) -> Iterator[tuple[str, int, Displaced]]:
    return ((ALL, entry.number, filed) for entry in run.entries if (filed := _filing(entry)))


# Struck entries are among its rows.
DISPLACED: ReadModel[Displaced] = ReadModel("displaced", Displaced, _displaced)
