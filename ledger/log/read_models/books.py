"""The read model of postings: each side of each standing transfer, by holder and unit."""

from collections.abc import Iterator
from typing import NamedTuple

from ledger.log.read_models.model import ReadModel, Run
from ledger.model.accounts import Transfer, owner


class Posting(NamedTuple):
    """It is filed under `session` and `day`. `held` is all that the holder has of the unit after it."""

    amount: int
    held: int
    session: int | None
    day: str


def holding(who: str, unit: str) -> str:
    """The key of someone's postings in one unit."""
    return f"{who} {unit}"


def _postings(run: Run[Posting]) -> Iterator[tuple[str, int, Posting]]:
    held: dict[str, int] = {}
    before, units = run.state, run.replay.log.system.accounts
    for entry in run.standing():
        for event in entry.events:
            if isinstance(event, Transfer):
                session, day = event.filed_under(entry.session), event.day or entry.day
                for account, amount in event.postings():
                    if who := owner(account):
                        if (key := holding(who, event.unit)) not in held:
                            names = [name for name in units if units[name] == event.unit] or [event.unit]
                            held[key] = sum(before.balance(who, name) for name in names)
                        held[key] += amount
                        yield key, entry.number, Posting(amount, held[key], session, day)


POSTINGS: ReadModel[Posting] = ReadModel("postings", Posting, _postings, folded=True, costly=True)
