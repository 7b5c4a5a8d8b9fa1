"""The sessions of an old log, or of a file of notes, become the campaign's own."""

import datetime
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ledger.advice import Advice, advise, suggest
from ledger.common.session_edits import AddSession, EditSession
from ledger.common.sessions import AttendanceMended, heading, heading_tag
from ledger.entry import events_in
from ledger.errors import Refusal
from ledger.importers.doubts import Doubt, short_id
from ledger.importers.intake import Intake
from ledger.importers.origins import digest
from ledger.log.history import History
from ledger.log.read_models.sessions import Sitting
from ledger.model.accounts import LOGGED
from ledger.names import counted

MOST_SESSIONS = 10_000
# The answers to whether a session that was played here is the one to which a log gives its number.
APART, SAME = "apart", "same"
ANSWERS = {APART: "Yes, they are different sessions", SAME: "No, keep the numbers as they are"}
RULE = "imports.sessions"


class Sighting(NamedTuple):
    """What one row says of a session: its number, its day or both, and perhaps a hero who was there."""

    session: int | None
    day: str = ""
    who: str = ""
    title: str = ""


class Plan(NamedTuple):
    """The sessions to add, with their dates, and by its present number the one that each of the others is to have."""

    added: dict[int, str]
    moved: dict[int, int]
    by_date: bool


class Series:
    """The campaign's sessions beside a file's. A file in which no row has a number has one for each day.

    It may change the titles and dates that were given by entries whose origins begin with `source`.
    """

    def __init__(self, history: History, rows: Sequence[Sighting], source: str = "") -> None:
        self.history = history
        self.source = source
        self.rows = rows
        self.known = {session.number: session for session in history.sessions}
        self.played = [session for session in history.sessions if not session.past]
        self.stated: dict[int, str] = {}
        for row in rows:
            if row.session is not None:
                self.stated[row.session] = min(
                    filter(None, (row.day, self.stated.get(row.session))), default=""
                )
        if len(self.stated or {row.day for row in rows}) > MOST_SESSIONS:
            raise Refusal(
                f"It has more than the limit of {MOST_SESSIONS:,} sessions.",
                "Check the columns of dates and sessions, or leave them out.",
            )

    def clashes(self) -> list[Sitting]:
        """The sessions that were played here, and whose numbers the file seems to give to others."""
        goes_further = max(self.stated, default=0) > max(self.known, default=0)
        return [
            session
            for session in self.played
            if (day := self.stated.get(session.number)) is not None
            and (day != session.date if day else goes_further)
        ]

    def is_settled(self) -> bool:
        """Whether an earlier import was told that they are the same, and filed the file's rows under them."""

        def has_rows(number: int) -> bool:
            for entry in self.history.entries(tag=f"session:{number}"):
                is_note = self.source and entry.imported_row.startswith(self.source)
                if is_note or (
                    LOGGED in entry.tags() and entry.command.get("date", "") == self.stated[number]
                ):
                    return True
            return False

        if self.stated:
            return bool(clashes := self.clashes()) and all(has_rows(session.number) for session in clashes)
        return all(any(self.history.entries(tag=f"day:{day}")) for day in self._days())

    def plan(self, apart: bool) -> Plan:
        """With `apart`, the sessions that were played here make way for the file's."""
        moving = [
            session for session in self.known.values() if session.by_date or (apart and not session.past)
        ]
        fixed = self.known.keys() - {session.number for session in moving}
        placed = {number: self.known[number].date for number in fixed}
        kept_days = set() if apart else {session.date for session in self.played}
        added = {n: day for n, day in self.stated.items() if n not in fixed and day not in kept_days}
        numbers = {day: number for number, day in reversed(added.items()) if day}
        placed |= added
        moved: dict[int, int] = {}
        for session in sorted(moving, key=lambda session: self.stated.get(session.number) != session.date):
            same = session.number if added.get(session.number) == session.date else numbers.get(session.date)
            if same is not None and added.pop(same, None) is not None:
                moved[session.number] = same
        waiting = [(session.date, session) for session in moving if session.number not in moved]
        days = [(day, None) for day in self._days()]
        floor = max(self.stated) if apart and self.clashes() else 0
        ahead, highest = sorted(((day, number) for number, day in placed.items() if day), reverse=True), 0
        for day, held in sorted([*waiting, *days], key=lambda pair: (pair[0], pair[1] or ())):
            while ahead and ahead[-1][0] <= day:
                highest = max(highest, ahead.pop()[1])
            number = highest + 1
            if held:
                number = max(number, held.number, 0 if held.past else floor + 1)
                while number in placed:
                    number += 1
                moved[held.number] = number
            elif number in placed:
                continue  # It lies between two sessions whose numbers leave it none.
            else:
                added[number] = day
            placed[number], highest = day, number
        return Plan(added, {old: new for old, new in moved.items() if old != new}, not self.stated)

    def _days(self) -> set[str]:
        """Those that are to be sessions. Since the campaign has been kept here, it knows its own."""
        if self.stated or not all(session.date for session in self.known.values()):
            return set()
        tomorrow = (datetime.date.today() + datetime.timedelta(1)).isoformat()
        limit = min((session.date for session in self.played), default=tomorrow)
        taken = {*self.history.state.dated, *(session.date for session in self.known.values())}
        return {row.day for row in self.rows if "" < row.day < limit} - taken

    def question(self) -> str:
        """What must be answered before sessions that were played here are given other numbers, if anything."""
        # A number that has no date is taken for the session that has it here, unless that is a clash.
        others = {day for number, day in self.stated.items() if number not in self.known}
        if self.stated and not (self.clashes() or any(session.date in others for session in self.played)):
            return ""
        moved = self.plan(apart=True).moved
        if not (shifted := [session for session in self.played if session.number in moved]):
            return ""
        first, day = shifted[0], self.stated.get(shifted[0].number)
        if day:
            found = f"The import has session {first.number} on {day}, and it was played here on {first.date}."
        elif self.stated:
            found = f"The import has sessions up to {max(self.stated)}, and session {first.number} was played here."
        else:
            found = (
                f"The import goes back before session {first.number}, which was played here on {first.date}."
            )
        return f"{found} Should the one played here become session {moved[first.number]}?"

    def commands(self, apart: bool, spare_logs: bool = False) -> Iterator[AddSession | EditSession]:
        plan = self.plan(apart)
        moves = dict(plan.moved)
        while moves:
            place = moves.pop(number := max(moves))
            if place != number:
                yield EditSession(number=number, swap=place, spare_logs=spare_logs)
                if place in moves:
                    moves[number] = moves.pop(place)
        kept = {plan.moved.get(number, number): session for number, session in self.known.items()}
        by_day = {day: plan.moved.get(number, number) for day, number in self.history.state.dated.items()}
        by_day = {day: number for number, day in reversed(plan.added.items())} | by_day
        by_day = {session.date: number for number, session in kept.items()} | by_day
        heroes: dict[int, dict[str, None]] = {}
        titles: dict[int, str] = {}
        for row in self.rows:
            if (filed := by_day.get(row.day or "never") if row.session is None else row.session) is not None:
                heroes.setdefault(filed, {}).update({row.who: None} if row.who else {})
                titles[filed] = titles.get(filed) or row.title
        for number in sorted(heroes):
            values: dict[str, Any] = {"title": titles[number], "present": tuple(heroes[number])}
            if number in plan.added:
                values |= {"date": plan.added[number], "by_date": plan.by_date}
                yield AddSession.of({"number": number, **_given(values)})
            elif number in kept and (
                news := self._news(kept[number], values | {"date": self.stated.get(number)})
            ):
                yield EditSession.of({"number": number, **news})

    def _news(self, session: Sitting, values: Mapping[str, Any]) -> dict[str, Any]:
        """What the file adds to a session that is here. Whatever the Judge has said of it stands."""
        entries = list(self.history.entries(tag=heading_tag(session.number)))
        ruled = {mended.who for _, mended in events_in(entries, AttendanceMended)}
        news: dict[str, Any] = {
            "present": session.past and tuple(who for who in values["present"] if who not in ruled)
        }
        now = heading(entries)
        for field, stated in (("title", now.title), ("date", now.date)):
            given = [entry for entry in entries if any(vars(event).get(field) for event in entry.events)]
            is_ours = given and self.source and given[-1].imported_row.startswith(self.source)
            news[field] = (not given or is_ours) and values[field] != stated and values[field]
        return _given(news)


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def is_unadopted(history: History) -> bool:
    """Whether it holds logs whose sessions were never made. They wait for the newer rule."""
    if history.state.rules[RULE] or any(session.past for session in history.sessions):
        return False
    return any(entry.command.keys() & {"date", "for_session"} for entry in history.entries(tag=LOGGED))


def offer_of_adoption() -> Advice:
    adopt = suggest("rules set", settings=(f"{RULE}=true",)).labelled("Make the past sessions")
    return advise("Adopt the newer rule that makes them", adopt)


def bring_sessions(intake: Intake, rows: Iterable[Sighting], source: str = "") -> None:
    """Make the sessions that a file's rows belong to, before any of them is posted.

    A row that has only a day needs no number when it is posted. Nothing is added for what is here already.
    """
    state = intake.state
    rows = [row for row in rows if row.session is not None or row.day]
    rows = [row if row.who in state.careers else row._replace(who="") for row in dict.fromkeys(rows)]
    if not rows:
        return
    if is_unadopted(intake.batch.past):
        intake.warn("No sessions are made, since those of the logs that were imported earlier were not.")
        intake.report.advice.append(offer_of_adoption())
        return
    series = Series(intake.batch.draft.history(), rows, source)
    answer = SAME
    if (question := series.question()) and not series.is_settled():
        answer = intake.ask(Doubt(short_id("sessions", question), "", question, ANSWERS))
    added = 0
    for command in list(series.commands(answer == APART)):
        intake.batch.execute(command, f"{source}:{digest('session', command.stored())}.1".lstrip(":"), "")
        added += isinstance(command, AddSession)
    if added:
        intake.explain(f"{counted(added, 'past session')} added: the next is {intake.state.next_session}")
