"""The players' state. Each field is redacted when it is first read, and one without a share is not shown."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import Any

from msgspec.structs import replace

from ledger.common.cast import Introduced, WhereaboutsSet
from ledger.model.accounts import owner
from ledger.model.archive import archivable_fields
from ledger.model.state import CHARACTER, PERSON, Listing, Session, State
from ledger.model.story import Thread
from ledger.names import SOMEONE, key
from ledger.system import System
from projections.redaction.careers import public_career
from projections.redaction.entries import known_title
from projections.redaction.game import Share, secrecy_of
from projections.redaction.knowledge import Knowledge
from projections.redaction.lazy import lazy_state
from projections.redaction.tables import RedactedTable, copied, redacted


def players_state(known: Knowledge) -> State:
    """It shares with the true state whatever holds no secret, so only a `writable` copy may be changed."""
    system = known.history.system
    shares = _shares(system)

    def field(name: str) -> object:
        if name in OPEN:
            return getattr(known.history.state, name)
        if name not in shares:
            return getattr(system.state_type(), name)
        return shares[name](known.history.state, known)

    state: State = lazy_state(system.state_type, field)
    return state


def writable(original: State, system: System[Any]) -> State:
    """A copy of a state, the players' or the true one, made as it is read."""
    tables = archivable_fields(system.state_type)

    def field(name: str) -> object:
        value = getattr(original, name)
        if name == "rules":  # They are never changed in place.
            return value
        by_row = name in tables and not isinstance(value, RedactedTable)
        return copied(redacted(value, bool) if by_row else value)

    state: State = lazy_state(system.state_type, field)
    return state


@cache
def _shares(system: System[Any]) -> dict[str, Share]:
    return {**SHARES, **secrecy_of(system.name).shares}


def _session(state: State, known: Knowledge) -> Session | None:
    session = state.session
    return session and replace(session, title=session.title and known.session_title(session.number))


def _roster(state: State, known: Knowledge) -> dict[str, Listing]:
    # This also fetches them from the archive, so they are listed among those in play.
    seeming = known.retired_unseen()

    def row(who: str) -> Listing:
        listing = state.roster[who]
        if who in seeming:
            listing = replace(listing, retired=seeming[who])
        if listing.renamed:
            listing = replace(listing, name=known.name(who, listing.name), renamed=False)
        if listing.late_stats:
            listing = replace(
                listing, sort=CHARACTER if known.knows_of_stats(who) else PERSON, late_stats=False
            )
        for kind in (WhereaboutsSet, Introduced):
            if (actual := getattr(listing, kind.field)) is not None:
                listing = replace(listing, **{kind.field: known.last_said(kind, who, actual)})
        return listing if known.sees(who) else replace(listing, npc=True, player="")

    return redacted(state.roster, known.knows, row, lambda: Listing(SOMEONE, npc=True))


class _Ids(Mapping[str, str]):
    """Everyone answers to their public name, and not to a secret one."""

    def __init__(self, state: State, known: Knowledge) -> None:
        self.state = state
        self.known = known

    def __getitem__(self, name: str) -> str:
        if (who := self.state.ids.get(name)) and self._public_name(who) == name:
            return who
        for who in self.known.once_called(name):
            if self._public_name(who) == name:
                return who
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        """In the order of the roster, since a secret rename moves a name to the end of the true table."""
        names = dict.fromkeys(map(self._public_name, self.state.roster))
        return (name for name in names if name and name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _public_name(self, who: str) -> str | None:
        listing = self.state.roster.get(who)
        return key(self.known.name(who, listing.name)) if listing and self.known.knows(who) else None


def _threads(state: State, known: Knowledge) -> dict[int, Thread]:
    """Each has its last public title, and only such promises as players know of."""

    def shown(number: int, thread: Thread) -> Thread:
        title = thread.title
        if number in known.today.state.reworded or number in state.reworded:
            title = known_title(number, known)
        return replace(thread, title=title, promise=tuple(filter(known.knows, thread.promise)))

    return {
        number: shown(number, thread)
        for number, thread in state.threads.items()
        if not known.conceals(number)
    }


def _requests(heroes: dict[int, str], known: Knowledge) -> dict[int, str]:
    return {entry: who for entry, who in heroes.items() if not known.conceals(entry)}


# These hold no secret.
OPEN = ("name", "rules", "clock", "retired_clock", "played", "redated", "dated", "secrecy", "told")
SHARES: dict[str, Share] = {
    "session": _session,
    "roster": _roster,
    "ids": lambda state, known: redacted(_Ids(state, known), bool),
    "books": lambda state, known: redacted(state.books, lambda account: known.sees(owner(account) or "")),
    "owed": lambda state, known: {
        debtor: debt for debtor, debt in state.owed.items() if known.sees(owner(debtor) or "")
    },
    "marks": lambda state, known: redacted(state.marks, lambda name: not known.conceals(state.marks[name])),
    "threads": _threads,
    "requests": lambda state, known: _requests(state.requests, known),
    "answered": lambda state, known: _requests(state.answered, known),
    "careers": lambda state, known: redacted(state.careers, known.sees, partial(public_career, known)),
}
