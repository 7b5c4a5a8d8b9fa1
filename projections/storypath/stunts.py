"""The stunt table, and what a character's open successes can buy from it."""

import re
from collections.abc import Iterator
from typing import TypedDict

from ledger.advice import suggest
from ledger.entry import Entry
from ledger.spans import term
from ledger.storypath import derived
from ledger.storypath.characters.complications import clearable
from ledger.storypath.rolls.open_rolls import successes
from ledger.storypath.state import StorypathState
from ledger.storypath.stunts.buying import StuntBought
from ledger.storypath.stunts.offers import offers
from ledger.storypath.stunts.table import Stunt, stunt_table
from projections.document import Block, Line, Report, Table, advice_line
from projections.storypath.choices import buyoffs, lowest_price
from projections.view import View

# Effects whose price follows from the level of a Complication.
BY_LEVEL = {"resolve": "level", "break-up": "level", "break-free": "0 or level", "control": "over level"}


class StuntJson(TypedDict):
    name: str
    cost: int
    variable: bool
    means: str
    on: list[str]
    price: str


class StuntTable(TypedDict):
    stunts: list[StuntJson]


class AffordableStunts(TypedDict):
    """Here a stunt's `cost` is the least that this character would pay now."""

    name: str
    unspent: int
    stunts: list[StuntJson]
    complications: dict[str, int]


def _table_price(stunt: Stunt) -> str:
    times = "" if stunt.cost == 1 else f" x{stunt.cost}"
    if stunt.effect in BY_LEVEL:
        return BY_LEVEL[stunt.effect] + times
    if stunt.variable:
        return (f"1-{stunt.most}" if stunt.most else "N") + times
    return f"{stunt.cost} or {stunt.cost + stunt.extra}" if stunt.extra else str(stunt.cost)


def _stunt_json(stunt: Stunt, cost: int) -> StuntJson:
    return {
        "name": stunt.name,
        "cost": cost,
        "variable": stunt.variable,
        "means": stunt.means,
        "on": list(stunt.on),
        "price": _table_price(stunt),
    }


def stunt_list(
    view: View[StorypathState], name: str | None = None
) -> Report[StuntTable] | Report[AffordableStunts]:
    """The whole table, or with a name what that character can buy right now."""
    return _whole_table(view) if name is None else _affordable(view, view.find(name, "character"))


def _whole_table(view: View[StorypathState]) -> Report[StuntTable]:
    stunts = stunt_table(view.state.rules).values()
    data: StuntTable = {"stunts": [_stunt_json(stunt, stunt.cost) for stunt in stunts]}
    rows = [[term(stunt.name), _table_price(stunt), ", ".join(stunt.on), stunt.means] for stunt in stunts]
    return Report(data, [Table(["Stunt", "Cost", "Bought on", "Effect"], rows)])


def _affordable(view: View[StorypathState], who: str) -> Report[AffordableStunts]:
    fight, found = view.state.fight(who), list(offers(view.state, who))
    data: AffordableStunts = {
        "name": view.name(who),
        "unspent": derived.unspent(fight),
        "stunts": [_stunt_json(offer.stunt, offer.price) for offer in found],
        "complications": {key: held.level for key, held in clearable(fight).items()},
    }
    if not derived.open_rolls(fight):
        table = suggest("stunt list").labelled("Show every stunt")
        return Report(
            data, [Line(f"{data['name']} has no roll open. See the whole table", suggestions=(table,))]
        )
    blocks: list[Block] = [Line(f"{data['name']} has {successes(data['unspent'])} open.", "strong")]
    blocks += [advice_line(advice, "warn") for advice in buyoffs(view, who)]
    if found:
        rows = [[term(offer.stunt.name), lowest_price(offer), offer.stunt.means] for offer in found]
        blocks.append(Table(["Stunt", "Cost", "Effect"], rows))
    return Report(data, blocks)


def untold_effect(view: View[StorypathState], entry: Entry) -> Iterator[str]:
    """What a stunt did, from the table, where no event says so: it is only story, or it fell on an unseen sheet."""
    for bought in entry.events_of(StuntBought):
        stunt = stunt_table(view.state.rules).get(bought.stunt)
        is_told = len(entry.events) > 1 and (not bought.other or view.sees(bought.other))
        if stunt and stunt.means and not is_told:
            against = f", against {entry.names_then[bought.other]}" if bought.other else ""
            meaning = re.sub(r"\bN\b", str(bought.level), stunt.means)
            yield f"{stunt.label}{against}: {meaning}"
