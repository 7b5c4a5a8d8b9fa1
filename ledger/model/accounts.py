"""Double entry: Karma, and every other counted thing, only ever moves from one account to another.

An owned account is `<id>:<name>`. The world outside is `sources:`, `sinks:` (spending) and `losses:`, by cause.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from ledger.event import Event, Hidden, Personal
from ledger.model.state import State, debtor
from ledger.model.story import Career
from ledger.names import Names, listed
from ledger.spans import UsersOwn, say, term

SECRET = "secret"
# Where players see an amount go when they may not know whether it was spent or lost.
GONE_IN_SECRET = f"losses:{SECRET}"
REFILL, GIFT, LAPSE = "refill", "gift", "lapse"
# The cause of the rows of an old log, and the tag of their entries.
LOGGED = "history"
# What went here counts as neither spent nor lost.
LAPSED = f"losses:{LAPSE}"
# The roll's own event tells what was spent on it.
UNTOLD = ("roll",)
# The rules word the reason for these causes, with the name of a row in their table.
_WORDED_BY_RULES = ("deed",)
VERBS = {"opening": "opens with", "starting": "starts with"}
# Each character's line stands alone.
_APART = (*VERBS, LAPSE)


@lru_cache(maxsize=4096)
def owner(account: str) -> str | None:
    """The id that holds an account, or None for the world outside."""
    return account.partition(":")[0] if account.startswith("@") else None


def account_name(account: str) -> str:
    return account.partition(":")[2]


@lru_cache(maxsize=4096)  # A replay asks about the same few accounts for every entry.
def _owners(source: str, target: str) -> tuple[str, ...]:
    return tuple(filter(None, map(owner, (source, target))))


@lru_cache(maxsize=4096)
def _crossing(source: str, target: str) -> tuple[str, str, int, str] | None:
    """For a transfer to or from the world outside: the owner, their account, their sign, and the other side."""
    if len(owners := _owners(source, target)) != 1:
        return None
    if owner(source):
        return owners[0], account_name(source), -1, target
    return owners[0], account_name(target), 1, source


@lru_cache(maxsize=4096)
def _tags(source: str, target: str) -> tuple[str, ...]:
    books = [f"books:{who}" for who in _owners(source, target)]
    return (*books, *(f"account:{side}" for side in (source, target) if owner(side)))


def reason_for(cause: str, reason: str) -> str:
    """A transfer's reason as a sentence."""
    return term(reason) if cause in _WORDED_BY_RULES and not isinstance(reason, UsersOwn) else reason


def _so_many(amount: int, unit: str) -> str:
    return f"{amount:,} {unit.removesuffix('s') if amount == 1 and unit.endswith('points') else unit}"


class Transfer(Event):
    kind = "transfer"

    source: str
    target: str
    amount: int
    unit: str
    cause: str
    reason: str = ""
    # The session and day under which reports file it, if not those of its entry.
    session: int | None = None
    day: str | None = None

    def apply(self, state: State) -> None:
        books, source, target, amount = state.books, self.source, self.target, self.amount
        books[source] = books.get(source, 0) - amount
        books[target] = books.get(target, 0) + amount
        if crossing := _crossing(source, target):
            who, account, sign, outside = crossing
            if career := state.careers.get(who):
                career.post(account, sign * amount, outside, self._session_of(career, state))

    def _session_of(self, career: Career, state: State) -> int | None:
        """The session to whose pace it adds. One that is known only from an old log counts as attended."""
        session = self.session
        if session is None:
            return state.dated.get(self.day) if self.day else next(reversed(career.recent), None)
        if not state.has_played(session) and session > career.imported:
            career.imported = session
            career.attend(session)
        return session

    def involves(self) -> tuple[str, ...]:
        return _owners(self.source, self.target)

    def filed_under(self, session: int | None) -> int | None:
        """Its session in reports, given its entry's. One that has only a day is given a session by `refiled`."""
        return session if self.session is None and self.day is None else self.session

    def postings(self) -> tuple[tuple[str, int], tuple[str, int]]:
        return (self.source, -self.amount), (self.target, self.amount)

    def tags(self) -> Iterable[str]:
        tags = _tags(self.source, self.target)
        if self.cause == LAPSE:
            tags = (*tags, *(f"{LAPSE}:{who}" for who in self.involves()))
        elif self.cause == LOGGED:
            tags = (*tags, LOGGED)
        if self.session is not None:
            return [*tags, f"session:{self.session}"]
        return tags if self.day is None else [*tags, f"day:{self.day}"]

    def tell(self, names: Names) -> str:
        cause, target, unit = self.cause, self.target, self.unit
        if cause in UNTOLD:
            return ""
        giver, taker = owner(self.source) or "", owner(target) or ""
        amount = f"{self.amount:,}"
        if unit not in (names.get(giver), names.get(taker)):  # A pool may be named for what it holds.
            amount = _so_many(self.amount, unit)
        why = reason_for(cause, self.reason) or cause
        if cause == LAPSE:
            if taker:
                return f"{amount} of that comes off what had lapsed for {names[taker]}"
            return f"{names[giver]}'s {amount} lapses"
        if not giver:
            if cause in VERBS:
                return f"{names[taker]} {VERBS[cause]} {amount} ({self.reason or account_name(target)})"
            return say(f"{names[taker]} gains {amount}: ", why)
        if giver == taker:
            return f"{names[giver]} moves {amount} to {account_name(target)}"
        if taker:
            if cause == GIFT:
                return f"{names[giver]} gives {amount} to {names[taker]}"
            return f"{names[giver]} passes {amount} to {names[taker]}: {why}"
        if cause == "opening":
            return f"{names[giver]}'s opening balance falls by {amount}: {why}"
        # Name the account when it is the one saved for this cause, such as advancement.
        if account_name(self.source) == cause:
            amount += f" from {cause}"
        return say(f"{names[giver]} {'pays' if target.startswith('sinks:') else 'loses'} {amount}: ", why)

    def toned(self) -> str:
        if self.source.startswith("sources:"):
            return "good"
        return "bad" if self.target.startswith("losses:") and self.cause not in _APART else ""

    def without_sheets(self, hidden: Hidden) -> Event | None:
        unseen = list(map(hidden, self.involves()))
        if all(unseen):
            return None
        return self.model_copy(update=self._accounts_shown(hidden)) if any(unseen) else self

    def without_cause(self) -> Event:
        accounts = self._accounts_shown(lambda who: False)
        return self.model_copy(update={**accounts, "cause": SECRET, "reason": "", "secret": False})

    def _accounts_shown(self, hidden: Hidden) -> dict[str, str]:
        def shown(account: str, outside: str) -> str:
            who = owner(account)
            # Everyone saw it lapse, and its return must not count as earned.
            return account if account == LAPSED or (who and not hidden(who)) else f"{outside}:{SECRET}"

        return {"source": shown(self.source, "sources"), "target": shown(self.target, "losses")}


def told_together(events: Sequence[Event], names: Names) -> dict[int, str]:
    """Where several gain or lose the same for the same reason, one line for them all, by the events' places.

    The first of them has the line, and the others have none.
    """
    alike: dict[tuple[bool, int, str, str], dict[str, int]] = {}
    for place, event in enumerate(events):
        if isinstance(event, Transfer) and len(event.involves()) == 1 and event.cause not in _APART:
            outside = event.target if owner(event.source) else event.source
            if not outside.startswith("sinks:"):
                why = reason_for(event.cause, event.reason) or event.cause
                terms = outside.startswith("sources:"), event.amount, event.unit, why
                alike.setdefault(terms, {}).setdefault(event.involves()[0], place)
    lines: dict[int, str] = {}
    for (gained, amount, unit, why), places in alike.items():
        if len(places) > 1:
            everyone = listed((names[who] for who in places), whole=True)
            lines |= dict.fromkeys(places.values(), "")
            lines[min(places.values())] = say(
                f"{everyone} each {'gain' if gained else 'lose'} {_so_many(amount, unit)}: ", why
            )
    return lines


class LossAssessed(Personal):
    """A loss stops at zero, so what was due is kept beside what was taken."""

    kind = "loss_assessed"

    due: int
    taken: int
    unit: str
    reason: str

    def tell(self, names: Names) -> str:
        if self.due == self.taken > 0:
            return ""
        return f"{names[self.who]} was due to lose {self.due:,} {self.unit} but had {self.taken:,}: {self.reason}"


class NothingGained(Personal):
    kind = "nothing_gained"

    unit: str
    reason: str
    # The amount of a log's row that is in the books already, or 0 for what is kept although the log lacks it.
    counted: int | None = None

    def tell(self, names: Names) -> str:
        if self.counted is None:
            return f"{names[self.who]} gains no {self.unit}: {self.reason}"
        if self.counted:
            return f"The {self.counted:+,} {self.unit} in {names[self.who]}'s log is counted already: {self.reason}"
        return f"{names[self.who]} keeps what the log no longer has: {self.reason}"


class GainStopped(Personal):
    """`amount` is the part of a gain for which a counter had no room."""

    kind = "gain_stopped"
    told = "{who}'s {counter} stops at {most:,}, so {amount:,} is not gained"

    counter: str
    amount: int
    most: int


class DebtIncurred(Personal):
    kind = "debt_incurred"
    tone = "warn"

    amount: int
    counter: str = ""

    def apply(self, state: State) -> None:
        state.owed[debtor(self.who, self.counter)] = state.debt(self.who, self.counter) + self.amount

    def tell(self, names: Names) -> str:
        owed = f"{self.amount:,} {self.counter}".rstrip()
        return f"{names[self.who]} owes {owed}, to be repaid from later awards"


class DebtRepaid(Personal):
    kind = "debt_repaid"

    amount: int
    counter: str = ""

    def apply(self, state: State) -> None:
        if left := state.owed.pop(debtor(self.who, self.counter), 0) - self.amount:
            state.owed[debtor(self.who, self.counter)] = left
