"""Counting the heroes' sessions and pace again, once an old log's sessions have become the campaign's own."""

from bisect import bisect_right
from typing import Self

from ledger.command import Command, Past
from ledger.common.refiling import refiled
from ledger.common.sessions import SessionStarted, attendance
from ledger.entry import events_in
from ledger.event import Event, Frozen, Hidden, Personal
from ledger.model.accounts import Transfer, account_name, owner
from ledger.model.decision import Decision
from ledger.model.state import State
from ledger.model.story import RECENT, Career

# Sessions, each with what was earned in it, by account.
Recent = tuple[tuple[int, dict[str, int]], ...]


class Recount(Frozen):
    who: str
    more: int
    recent: Recent


class CareerRecounted(Personal):
    """The hero attended `more` sessions than were counted."""

    kind = "career_recounted"
    told = "{who}'s sessions and pace are counted again"

    more: int
    recent: Recent

    def apply(self, state: State) -> None:
        career = state.careers[self.who]
        career.sessions, career.imported = career.sessions + self.more, -1
        career.recent = {session: dict(earned) for session, earned in self.recent}

    def without_sheets(self, hidden: Hidden) -> Event | None:
        # What was earned would tell a secret loss from secret spending.
        return None if hidden(self.who) else self.model_copy(update={"recent": ()})


class RecountSessions(Command):
    """Count each hero's sessions and pace again, from the log.

    It is needed only if lines of an old log were copied in before their sessions were added.
    """

    verb = "session recount"
    caption = "Count sessions again"
    section = "Campaign"
    secret_fields = ("counts",)

    # Filled in by `resolved`.
    counts: tuple[Recount, ...] = ()

    def resolved(self, history: Past, today: str) -> Self:
        state = history.state
        starts = list(events_in(history.entries(tag=f"kind:{SessionStarted.kind}"), SessionStarted))
        numbers = {entry.number: state.session_now(start.number, entry.number) for entry, start in starts}
        played = {entry.number for entry, start in starts if not start.past}
        attended = {first: attendance(history, number) for first, number in numbers.items()}
        counts = []
        for who, career in state.careers.items():
            theirs = {first: number for first, number in numbers.items() if who in attended[first]}
            latest = sorted(theirs.values(), key=lambda number: (number == state.open_session, number))
            fresh = Career(recent={number: {} for number in latest[-RECENT - 1 :]})
            _add_earnings(fresh, history, who, {first: theirs[first] for first in theirs if first in played})
            counts.append(
                Recount(who=who, more=len(theirs) - career.sessions, recent=tuple(fresh.recent.items()))
            )
        return self.model_copy(update={"counts": tuple(counts)})

    def decide(self, decision: Decision[State]) -> None:
        for count in self.counts:
            if count.who in decision.state.careers:
                decision.emit(CareerRecounted(who=count.who, more=count.more, recent=count.recent))


def _add_earnings(career: Career, history: Past, who: str, played: dict[int, int]) -> None:
    """`played` has the sessions that they attended here, by the entry that started each."""
    starts = list(played)
    for entry in history.entries(tag=f"books:{who}"):
        latest = played[starts[place - 1]] if (place := bisect_right(starts, entry.number)) else None
        for transfer in refiled(entry, history.state).events_of(Transfer):
            if transfer.involves() == (who,):
                (own, change), (outside, _) = sorted(transfer.postings(), key=lambda side: not owner(side[0]))
                career.post(account_name(own), change, outside, transfer.filed_under(latest))
