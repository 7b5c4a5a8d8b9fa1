"""Advancement pools: what went in, what was bought, and what the next steps cost (A6)."""

from collections.abc import Iterator
from itertools import islice
from typing import TypedDict

from ledger.advice import TO_FILL, suggest
from ledger.common.career import GoalJson, goal
from ledger.entry import Entry
from ledger.faserip.karma.advancement import Purchased, next_rank_at, price_of_raise
from ledger.faserip.ranks import HIGHEST
from ledger.faserip.state import Faserip
from ledger.log.entries import interleaved
from ledger.model.accounts import Transfer
from ledger.model.state import CHARACTER
from ledger.spans import EntryLink
from projections.document import Block, Cell, Facts, Heading, Lazy, Line, Report, Table, figure
from projections.view import View
from projections.wording.career import goal_cell


class _Filed(TypedDict):
    entry: int
    session: int | None


class DepositJson(_Filed):
    """Any change to the pool but a purchase, so `amount` may be negative."""

    cause: str
    amount: int


class PurchaseJson(_Filed):
    what: str
    price: int
    from_pool: int


class PricesJson(TypedDict):
    number: int
    next_point: int
    # These three are None at the top of the ladder.
    next_rank: str | None
    next_rank_at: int | None
    next_rank_price: int | None


class AdvancementPoolJson(TypedDict):
    name: str
    balance: int
    spendable: int
    deposits: list[DepositJson]
    purchases: list[PurchaseJson]
    prices: dict[str, PricesJson]
    goal: GoalJson | None


class AdvancementJson(TypedDict):
    pools: list[AdvancementPoolJson]


def advancement(
    view: View[Faserip], name: str | None = None, last: int | None = None
) -> Report[AdvancementJson]:
    """The pools of the player characters in play, or one character's. `last` limits the history of each."""
    whose = [view.find(name, CHARACTER)] if name else view.player_characters()
    pools = [_pool(view, who, last) for who in whose]
    return Report({"pools": pools}, Lazy(_page, pools))


def _pool(view: View[Faserip], who: str, last: int | None) -> AdvancementPoolJson:
    state = view.state
    deposits: list[DepositJson] = []
    purchases: list[PurchaseJson] = []
    for entry, bought, moves in reversed(list(islice(_history(view, who), last))):
        change = sum(move.amount if move.target == f"{who}:advancement" else -move.amount for move in moves)
        filed: _Filed = {"entry": entry.number, "session": entry.session}
        if bought:
            purchases.append({**filed, "what": bought.what, "price": bought.price, "from_pool": -change})
        else:
            deposits.append({**filed, "cause": moves[0].cause, "amount": change})
    banked = state.balance(who, "advancement")
    return {
        "name": view.name(who),
        "balance": banked,
        "spendable": banked + state.balance(who, "earned"),
        "deposits": deposits,
        "purchases": purchases,
        "goal": goal(view.system, view.state, who),
        "prices": {
            trait: prices for trait in state.heroes[who].traits if (prices := _prices(state, who, trait))
        },
    }


def _history(view: View[Faserip], who: str) -> Iterator[tuple[Entry, Purchased | None, list[Transfer]]]:
    """Newest first. A purchase may be paid wholly from earned Karma, so it is looked for by itself."""
    account = f"{who}:advancement"
    found = (view.entries(tag=tag, newest_first=True) for tag in (f"account:{account}", f"advancement:{who}"))
    for entry in interleaved(*found, newest_first=True):
        moves = [move for move in entry.events_of(Transfer) if account in (move.source, move.target)]
        bought = next(iter(entry.events_of(Purchased)), None)
        if bought or moves:
            yield entry, bought, moves


def _prices(state: Faserip, who: str, trait: str) -> PricesJson | None:
    number = state.heroes[who].traits[trait]
    if (point := price_of_raise(state, who, trait, number + 1)) is None:
        return None
    crest = next_rank_at(state, number)
    higher = crest <= HIGHEST
    return {
        "number": number,
        "next_point": point,
        "next_rank": state.ladder.of(crest).name if higher else None,
        "next_rank_at": crest if higher else None,
        "next_rank_price": price_of_raise(state, who, trait, crest) if higher else None,
    }


def _page(pools: list[AdvancementPoolJson]) -> Iterator[Block]:
    if not pools:
        yield Line(
            "There is no player character yet. Add one",
            suggestions=(suggest("character add", name=TO_FILL, stats=TO_FILL).labelled("Add a character"),),
        )
    for pool in pools:
        yield Heading(f"{pool['name']}: advancement", "advancement")
        banked = figure(pool["balance"], "karma.advancement", "strong")
        facts = [("In the pool", banked), ("With earned Karma", figure(pool["spendable"]))]
        yield Facts([*facts, ("Goal", goal_cell(pool["goal"]))] if pool["goal"] else facts)
        if history := _history_rows(pool):
            yield Table(["Entry", "What", "Pool", "Price"], history, (0, 2, 3))
        rows = [_price_row(trait, prices, pool["spendable"]) for trait, prices in pool["prices"].items()]
        yield Table(["Trait", "Now", "Next point", "Next rank", "Price", "Can buy"], rows, (1, 2, 4))


def _history_rows(pool: AdvancementPoolJson) -> list[list[str]]:
    rows = {}
    for deposit in pool["deposits"]:
        what = "deposit" if deposit["cause"] == "bank" else deposit["cause"]
        rows[deposit["entry"]] = [what, f"{deposit['amount']:+,}", ""]
    for purchase in pool["purchases"]:
        rows[purchase["entry"]] = [purchase["what"], f"{-purchase['from_pool']:+,}", f"{purchase['price']:,}"]
    return [[EntryLink(number), *rows[number]] for number in sorted(rows)]


def _price_row(trait: str, prices: PricesJson, spendable: int) -> list[str | Cell]:
    point, rank = prices["next_point"], prices["next_rank_price"]
    reach = "a point" if point <= spendable else ""
    if rank and rank <= spendable:
        reach = "the rank"
    higher = [f"{prices['next_rank']} ({prices['next_rank_at']})", f"{rank:,}"] if rank else ["", ""]
    return [trait, str(prices["number"]), f"{point:,}", *higher, Cell(reach, "good")]
