"""The stunt table, and what a character's open successes can buy from it."""

from collections.abc import Iterator
from typing import Any

from ledger.storypath import derived
from ledger.storypath.characters.complications import clearable, describe_consequence, is_faced
from ledger.storypath.rolls.open_rolls import successes
from ledger.storypath.state import StorypathState, capitalized
from ledger.storypath.stunts.buying import Offer, offers
from ledger.storypath.stunts.table import Stunt, stunt_table
from projections.document import Block, Line, Report, Table
from projections.storypath.characters import visible_rolls
from projections.view import View

# Effects whose price follows from the level of a Complication.
BY_LEVEL = {"resolve": "level", "break-up": "level", "break-free": "0 or level", "control": "over level"}


def price(stunt: Stunt) -> str:
    if stunt.effect in BY_LEVEL:
        return BY_LEVEL[stunt.effect] + f" x{stunt.cost}" * (stunt.cost != 1)
    if stunt.variable:
        return (f"1-{stunt.most}" if stunt.most else "N") + f" x{stunt.cost}" * (stunt.cost != 1)
    return f"{stunt.cost} or {stunt.cost + stunt.extra}" if stunt.extra else str(stunt.cost)


def _offer_price(offer: Offer) -> str:
    return f"{offer.price}{'+' * bool(offer.stunt.variable or offer.stunt.extra)}"


def _row(stunt: Stunt) -> dict[str, Any]:
    keys = ("name", "cost", "variable", "means")
    return {key: getattr(stunt, key) for key in keys} | {"on": list(stunt.on), "price": price(stunt)}


def stunt_list(view: View[StorypathState], name: str | None = None) -> Report:
    if name is not None:
        return _affordable(view, view.find(name, "character"))
    stunts = stunt_table(view.state.rules).values()
    rows = [[it.name, price(it), ", ".join(it.on), it.means] for it in stunts]
    return Report(
        {"stunts": list(map(_row, stunts))}, [Table(["Stunt", "Cost", "Bought on", "Effect"], rows)]
    )


def _buyoffs(state: StorypathState, who: str) -> Iterator[str]:
    fight = state.fight(who)
    for key, it in clearable(fight).items():
        if fight.open and (it.lasting or is_faced(fight, key)):
            yield f"{capitalized(key)} {it.level}: {'it stays ' * it.lasting}{describe_consequence(it)}"


def _affordable(view: View[StorypathState], who: str) -> Report:
    fight = view.state.fight(who)
    shown = visible_rolls(view, fight)
    found = [it for it in offers(view.state, who) if (fight.guard if it.guard else fight.open) in shown]
    data = {
        "name": view.name(who),
        "unspent": derived.unspent(fight),
        "stunts": [_row(it.stunt) | {"cost": it.price} for it in found],
        "complications": {key: it.level for key, it in clearable(fight).items()},
    }
    blocks: list[Block] = [
        Line(f"{data['name']} has no roll open. `stunt list` alone shows the whole table.")
    ]
    if shown:
        blocks = [Line(f"{data['name']} has {successes(derived.unspent(fight))} open.", "strong")]
        blocks += [Line(text, "warn") for text in _buyoffs(view.state, who)]
    if found:
        rows = [[it.stunt.name, _offer_price(it), it.stunt.means] for it in found]
        blocks.append(Table(["Stunt", "Cost", "Effect"], rows))
    return Report(data, blocks)


def prompts(view: View[StorypathState], who: str) -> Iterator[str]:
    """Said after a roll or a purchase."""
    fight = view.state.fight(who)
    if not visible_rolls(view, fight):
        return
    yield from _buyoffs(view.state, who)
    if found := [f"{it.stunt.name} {_offer_price(it)}" for it in offers(view.state, who)]:
        yield f"{view.name(who)} has {derived.unspent(fight)} open: {', '.join(found)}"
