"""Advancement pools: what went in, what was bought, and what the next steps cost (A6)."""

from collections.abc import Iterator
from heapq import merge
from itertools import groupby, islice
from typing import Any

from ledger.faserip.karma.advancement import Purchased, price_of_raise
from ledger.faserip.ranks import HIGHEST
from ledger.faserip.state import Faserip
from ledger.model.accounts import Transfer
from ledger.model.state import CHARACTER
from projections.document import Block, Cell, Facts, Heading, Line, Report, Table, figure
from projections.view import View


def advancement(view: View[Faserip], name: str | None = None, last: int | None = None) -> Report:
    """The pools of the player characters in play, or one character's. `last` limits the history of each."""
    whose = [view.find(name, CHARACTER)] if name else view.player_characters()
    pools = [_pool(view, who, last) for who in whose]
    return Report({"pools": pools}, _page(pools))


def _pool(view: View[Faserip], who: str, last: int | None) -> dict[str, Any]:
    state = view.state
    history = list(islice(_history(view, who), last))[::-1]
    banked = state.balance(who, "advancement")
    return {
        "name": view.name(who),
        "balance": banked,
        "spendable": banked + state.balance(who, "earned"),
        "deposits": [row for row in history if "amount" in row],
        "purchases": [row for row in history if "price" in row],
        "prices": {
            trait: prices for trait in state.heroes[who].traits if (prices := _prices(state, who, trait))
        },
    }


def _history(view: View[Faserip], who: str) -> Iterator[dict[str, Any]]:
    """Newest first. A purchase may be paid wholly from earned Karma, so it is looked for by itself."""
    account = f"{who}:advancement"
    found = (view.entries(tag=tag, newest_first=True) for tag in (f"account:{account}", f"advancement:{who}"))
    for _, (entry, *_) in groupby(merge(*found, key=lambda it: -it.number), lambda it: it.number):
        moves = [it for it in entry.events if isinstance(it, Transfer) and account in (it.source, it.target)]
        change = sum(it.amount if it.target == account else -it.amount for it in moves)
        row = {"entry": entry.number, "session": entry.session}
        if bought := next((it for it in entry.events if isinstance(it, Purchased)), None):
            yield row | {"what": bought.what, "price": bought.price, "from_pool": -change}
        elif moves:
            yield row | {"cause": moves[0].cause, "amount": change}


def _prices(state: Faserip, who: str, trait: str) -> dict[str, Any] | None:
    number = state.heroes[who].traits[trait]
    if (point := price_of_raise(state, who, trait, number + 1)) is None:
        return None
    crest = state.ladder.top(state.ladder.of(number).place) + 1
    higher = crest <= HIGHEST
    return {
        "number": number,
        "next_point": point,
        "next_rank": state.ladder.of(crest).name if higher else None,
        "next_rank_at": crest if higher else None,
        "next_rank_price": price_of_raise(state, who, trait, crest) if higher else None,
    }


def _page(pools: list[dict[str, Any]]) -> Iterator[Block]:
    if not pools:
        yield Line("There is no player character yet. `character add --help` shows how to add one.")
    for pool in pools:
        yield Heading(f"{pool['name']}: advancement")
        banked = figure(pool["balance"], "karma.advancement", "strong")
        yield Facts([("In the pool", banked), ("With earned Karma", figure(pool["spendable"]))])
        if history := sorted(pool["deposits"] + pool["purchases"], key=lambda row: row["entry"]):
            yield Table(["Entry", "What", "Pool", "Price"], [*map(_row, history)], (0, 2, 3))
        rows = [_price_row(trait, it, pool["spendable"]) for trait, it in pool["prices"].items()]
        yield Table(["Trait", "Now", "Next point", "Next rank", "Price", "Can buy"], rows, (1, 2, 4))


def _row(row: dict[str, Any]) -> list[str | Cell]:
    if "price" in row:
        return [f"#{row['entry']}", row["what"], f"{-row['from_pool']:+,}", f"{row['price']:,}"]
    return [
        f"#{row['entry']}",
        "deposit" if row["cause"] == "bank" else row["cause"],
        f"{row['amount']:+,}",
        "",
    ]


def _price_row(trait: str, prices: dict[str, Any], spendable: int) -> list[str | Cell]:
    point, rank = prices["next_point"], prices["next_rank_price"]
    reach = "the rank" if rank and rank <= spendable else "a point" * (point <= spendable)
    higher = [f"{prices['next_rank']} ({prices['next_rank_at']})", f"{rank:,}"] if rank else ["", ""]
    return [trait, str(prices["number"]), f"{point:,}", *higher, Cell(reach, "good")]
