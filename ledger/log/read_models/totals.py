"""The read model of totals: everyone's dice, results, gains and spending since the campaign began."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from ledger.common.amending.corrections import counted_transfers
from ledger.common.founding import CampaignBegan, HouseRuleMade
from ledger.entry import Entry
from ledger.log.fold import evolve
from ledger.log.read_models.model import ReadModel, Run
from ledger.model.accounts import owner
from ledger.model.dice import ENTERED, ROLLED
from ledger.model.game import Odds
from ledger.model.state import State
from ledger.system import System

# The key of the dice that were rolled for no character.
NOBODY = "nobody"


class Totals(msgspec.Struct, array_like=True):
    """One character's. Luck is the share of other rolls that theirs would beat, a tie counting half."""

    # How often each face came up, by the die's source and sides.
    faces: dict[str, dict[int, dict[int, int]]] = {}
    seen: dict[str, int] = {}
    expected: dict[str, float] = {}
    luck: float = 0.0
    # What they gained and what left them, by cause, in the unit that characters earn.
    sources: dict[str, int] = {}
    uses: dict[str, int] = {}

    def add_roll(self, odds: Odds, times: int) -> None:
        _add(self.seen, odds.result, times)
        worse = 0.0
        for result, chance in odds.chances.items():
            self.expected[result] = self.expected.get(result, 0) + times * chance
            if result == odds.result:
                self.luck += times * (worse + chance / 2)
            worse += chance


# Of every standing entry, and of those that were written with nothing secret in them.
Both = tuple[Totals, Totals]


def copied(totals: Totals) -> Totals:
    return msgspec.msgpack.decode(msgspec.msgpack.encode(totals), type=Totals)


def count(
    system: System[Any], entry: Entry, rules: State, *tables: Mapping[str, Totals], times: int = 1
) -> None:
    """Add an entry to the totals of those in it, or with `times` at -1 take it out. A table supplies the missing."""
    rolls = list(system.odds(entry.events, rules)) if entry.dice else ()
    unit = system.accounts[system.earnings]
    moved = [transfer for transfer in counted_transfers(entry, system) if transfer.unit == unit]
    for totals in tables:
        for die in entry.dice:
            source = ENTERED if die.source == ENTERED else ROLLED
            by_sides = totals[die.who or NOBODY].faces.setdefault(source, {})
            _add(by_sides.setdefault(die.sides, {}), die.face, times)
        for odds in rolls:
            totals[odds.who].add_roll(odds, times)
        for transfer in moved:
            giver, taker = owner(transfer.source), owner(transfer.target)
            if giver and giver != taker:
                _add(totals[giver].uses, transfer.cause, times * transfer.amount)
            if taker and giver != taker:
                _add(totals[taker].sources, transfer.cause, times * transfer.amount)


def follow_rules(system: System[Any], rules: State, entry: Entry) -> None:
    """Apply only what an entry did to the settings."""
    if made := [event for event in entry.events if isinstance(event, (CampaignBegan, HouseRuleMade))]:
        evolve(system, rules, entry._replace(events=tuple(made)))


def _add(counts: dict[Any, int], name: object, amount: int) -> None:
    if total := counts.pop(name, 0) + amount:
        counts[name] = total


class _Carried(dict[str, Totals]):
    """Totals that begin where the last run left them."""

    def __init__(self, run: Run[Both], side: int) -> None:
        self.run = run
        self.side = side

    def __missing__(self, who: str) -> Totals:
        latest = self.run.latest(who)
        self[who] = copied(latest[self.side]) if latest else Totals()
        return self[who]


def _totals(run: Run[Both]) -> Iterator[tuple[str, int, Both]]:
    system = run.replay.log.system
    rules = system.state_type()
    rules.rules = run.state.rules
    whole, public = _Carried(run, 0), _Carried(run, 1)
    for entry in run.standing():
        follow_rules(system, rules, entry)
        count(system, entry, rules, *((whole,) if entry.holds_secrets else (whole, public)))
    for who in whole:
        yield who, run.entries[-1].number, (whole[who], public[who])


# A row at the end of each run, so only the totals as of a whole `Reading` can be had.
TOTALS: ReadModel[Both] = ReadModel("totals", Both, _totals, folded=True, costly=True)
