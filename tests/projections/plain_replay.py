"""What `why`, `stats` and the clock come to when every entry is read and every sheet made, with no read model."""

from collections import Counter, defaultdict
from contextlib import suppress
from itertools import groupby

from ledger.common.amending.strikes import standing
from ledger.common.clock import TimePassed
from ledger.errors import Damaged
from ledger.log.fold import evolve
from ledger.log.history import History
from ledger.log.read_models.sheets import value_at
from ledger.log.working_state import copy_of
from ledger.model.accounts import Transfer, owner
from ledger.model.dice import ENTERED, ROLLED
from projections.lens import sheet_json


def entries_of(view):
    """Each entry, with the one that struck it or None."""
    entries = list(view.history.log.read(0, view.number))
    verdicts = {number: (by.number, stands) for by in entries for number, stands in standing([by]).items()}
    strikers = {number: by for number, (by, stands) in verdicts.items() if not stands}
    return [(entry, strikers.get(entry.number)) for entry in entries]


def sheets(view, who):
    """For every entry: its number, whether it stands, and the sheet before and after it."""
    found = []

    def follow(entries, state, before, stands):
        for entry, _ in entries:
            evolve(view.system, state, entry)
            then = view.then(History(view.history.log, entry.number, state))
            after = sheet_json(then, who) if who in state.roster and then.sees(who) else None
            found.append((entry.number, stands, before, after))
            before = after
        return before

    state, sheet = view.system.state_type(), None
    played = [(entry, striker) for entry, striker in entries_of(view) if not entry.amends]
    for striker, together in groupby(played, lambda pair: pair[1]):
        if striker:
            with suppress(Damaged):
                follow(together, copy_of(state), sheet, stands=False)
        else:
            sheet = follow(together, state, sheet, stands=True)
    return found


def changes(replayed, keys, standing):
    """The entry, and the value before and after it, of each change among those `sheets`."""
    is_earnings = tuple(keys) in (("karma", "earned"), ("points",), ("xp",))
    watched = [keys, (*keys[:-1], "owed")] if is_earnings else [keys]
    return [
        (number, value_at(old, keys), value_at(new, keys))
        for number, stands, old, new in replayed
        if stands == standing and any(value_at(old, path) != value_at(new, path) for path in watched)
    ]


def clocks(view):
    clock, found = 0, []
    for entry, striker in entries_of(view):
        clock += sum(event.seconds for event in entry.events if isinstance(event, TimePassed) and not striker)
        found.append(clock)
    return found


def counts(view):
    """Of what the reader is shown: rolls and luck by roller, dice by kind, and each holder's flows and balances."""
    state, unit = view.system.state_type(), view.system.accounts[view.system.earnings]
    rolls, luck, dice = defaultdict(Counter), Counter(), Counter()
    sources, uses, held, balances = defaultdict(Counter), defaultdict(Counter), Counter(), {}
    for entry, striker in entries_of(view):
        if not striker:
            evolve(view.system, state, entry)
            shown = view.shown(entry)
            dice.update((die.sides, ENTERED if die.source == ENTERED else ROLLED) for die in shown.dice)
            for who, result, chances in view.system.odds(shown.events, state):
                rolls[who][result] += 1
                luck[who] += sum(list(chances.values())[: list(chances).index(result)]) + chances[result] / 2
            for event in shown.events:
                if isinstance(event, Transfer) and event.unit == unit:
                    giver, taker = owner(event.source), owner(event.target)
                    held.update({giver: -event.amount})
                    held.update({taker: event.amount})
                    if giver != taker:
                        uses[giver][event.cause] += event.amount
                        sources[taker][event.cause] += event.amount
        balances[entry.number] = Counter(held)
    return rolls, luck, dice, sources, uses, balances
