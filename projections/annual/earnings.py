"""What each hero earned and spent in a period, counted as the standings count it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ledger.common.amending.corrections import REPAYMENT
from ledger.common.career import LifetimeJson, per_session, sums
from ledger.common.sessions import attendance
from ledger.entry import Entry
from ledger.log.read_models.model import Replay
from ledger.model.accounts import GONE_IN_SECRET, DebtIncurred, DebtRepaid, Transfer, account_name, owner
from ledger.model.story import Career
from ledger.names import creation_order
from projections.periods import Period, runs
from projections.view import View


class Read(NamedTuple):
    """An entry as it is stored, and as the reader may see it."""

    stored: Entry
    shown: Entry


def read(period: Period) -> Iterator[Read]:
    view = period.view
    for run in runs(period.numbers):
        for entry in view.history.entries(run.start - 1, run.stop - 1):
            yield Read(entry, view.shown(entry))


class Earnings:
    """Give it each of the period's entries in turn."""

    def __init__(self, period: Period) -> None:
        self.period = period
        self.view = period.view
        self.sessions = _attended(period)
        self._careers: defaultdict[str, Career] = defaultdict(Career)
        self._owed: Counter[str] = Counter()

    def take(self, entry: Read) -> set[str]:
        """Returns those whose figures it may have changed."""
        moved, is_withheld = set(), self.view.players and entry.shown.secret
        for event in entry.stored.events:
            # A debt is on the sheet for all to see, and explains its own repayment.
            if isinstance(event, DebtIncurred | DebtRepaid) and not event.counter:
                self._owed[event.who] += event.amount if isinstance(event, DebtIncurred) else -event.amount
                moved.add(event.who)
            elif isinstance(event, Transfer) and event.cause == REPAYMENT and is_withheld:
                self._post(event)
                self._post(event.model_copy(update={"target": GONE_IN_SECRET, "amount": -event.amount}))
        for transfer in entry.shown.events_of(Transfer):
            self._post(transfer)
            moved.update(transfer.involves())
        return moved

    def _post(self, transfer: Transfer) -> None:
        if len(holders := transfer.involves()) != 1:
            return
        career, source, target = self._careers[holders[0]], transfer.source, transfer.target
        if not owner(source):
            career.post(account_name(target), transfer.amount, source, None)
        elif target == GONE_IN_SECRET:
            account = account_name(source)
            career.unexplained[account] = career.unexplained.get(account, 0) + transfer.amount
        else:
            career.post(account_name(source), -transfer.amount, target, None)

    def earned(self, who: str) -> int:
        return sums(self.view.system, self._careers[who])[0] - self._owed[who]

    def heroes(self) -> list[str]:
        """Those who attended, or whose figures moved, in the order of their coming."""
        view = self.view
        moved = (who for who, career in self._careers.items() if any(sums(view.system, career)))
        return sorted((who for who in {*self.sessions, *moved} if is_hero(view, who)), key=creation_order)

    def of(self, who: str) -> LifetimeJson:
        """`banked` is what they had put by at the end."""
        _, spent, unexplained = sums(self.view.system, self._careers[who])
        return {
            "sessions": self.sessions[who],
            "earned": self.earned(who),
            "per_session": per_session(self.earned(who), self.sessions[who]),
            "spent": spent,
            "unexplained": unexplained,
            "banked": self.period.after.state.balance(who, self.view.system.savings),
        }


def is_hero(view: View, who: str) -> bool:
    return who in view.history.state.careers and view.sees(who) and not view.state.roster[who].npc


def _attended(period: Period) -> Counter[str]:
    """One fold serves all the sessions, where each would otherwise load a state of its own."""
    history = period.view.history
    replay = Replay(history.log, 0, history.number)
    attended: Counter[str] = Counter()
    for session in sorted(period.sessions, key=lambda session: session.last):
        state = None if session.past else replay.state_after(session.last)
        attended.update(attendance(history, session.number, state))
    return attended
