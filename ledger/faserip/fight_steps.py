"""A fight that players have not seen goes on and ends in secret."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import cast

from ledger.command import Past
from ledger.common.amending.secrecy import Continuation
from ledger.entry import Entry
from ledger.faserip.state import Faserip


class FightStep(Continuation):
    def told_in(self, history: Past) -> Iterable[Entry]:
        return showing_fight(history) if cast(Faserip, history.state).fight else ()


def showing_fight(history: Past) -> Iterator[Entry]:
    """The entries that tell of the latest fight: its joinings, orders and attacks."""
    for start in islice(history.entries(tag="kind:fight_began", newest_first=True), 1):
        for kind in ("fight_joined", "order_set", "attack_made"):
            yield from history.entries(start.number - 1, tag=f"kind:{kind}")
