"""Advancement pools: what went in, what was bought, and what the next steps cost (A6)."""

from collections.abc import Iterator
from itertools import islice
from typing import TypedDict

from ledger.advice import TO_FILL, suggest
from ledger.common.career import GoalJson, goal
from ledger.entry import Entry
from ledger.errors import Refusal
from ledger.faserip.karma.advancement import Purchased, how_to_open
from ledger.faserip.karma.raises import Rise
from ledger.faserip.payments import KARMA
from ledger.faserip.prices import fee_due, quoted
from ledger.faserip.ranks import HIGHEST
from ledger.faserip.state import Faserip
from ledger.log.entries import interleaved
from ledger.model.accounts import Transfer
from ledger.model.state import CHARACTER
from ledger.spans import EntryLink, say
from ledger.story.calendar import game_day
from projections.document import Block, Cell, Facts, Heading, Lazy, Line, Report, Table, figure
from projections.lens import counter_label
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
    # The price of the next step, which is a point unless the rules say otherwise, and the number that it ends on.
    next_point: int
    next_step_at: int
    # The game day from which it is allowed, if that is still to come.
    not_before: str | None
    # Whether the next rank takes several steps, with a wait between them.
    step_by_step: bool
    # These three are None at the top of the ladder, or where that rank cannot be bought.
    next_rank: str | None
    next_rank_at: int | None
    next_rank_price: int | None


class AdvancementPoolJson(TypedDict):
    name: str
    balance: int
    # What can pay for advancement, in `unit`: Karma, or the counter that pays.
    spendable: int
    unit: str
    deposits: list[DepositJson]
    purchases: list[PurchaseJson]
    prices: dict[str, PricesJson]
    # Why a trait that the rules sell has no price: its ceiling, or a formula that fails.
    unpriced: dict[str, str]
    # What is still to be paid for opening the fund.
    fund_fee: int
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
    banked, purse = state.balance(who, "advancement"), view.system.purse(state)
    prices, unpriced = {}, {}
    for trait in state.heroes[who].traits:
        try:
            if found := _prices(Rise(state, who, trait)):
                prices[trait] = found
        except Refusal as refusal:
            unpriced[trait] = refusal.cause
    return {
        "name": view.name(who),
        "balance": banked,
        "spendable": purse.held(state, who),
        "unit": purse.unit,
        "deposits": deposits,
        "purchases": purchases,
        "goal": goal(view.system, view.state, who),
        "prices": prices,
        "unpriced": unpriced,
        "fund_fee": fee_due(state, who),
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


def _prices(rise: Rise) -> PricesJson | None:
    state, step, crest, ready = rise.state, rise.next_step, rise.next_rank, rise.ready_at
    if step > HIGHEST and rise.step != 1:
        return None
    if rise.is_for_sale:
        rise.check_end(step)
    if (point := rise.price(step)) is None:
        return None
    rank = quoted(rise.price, crest) if crest <= HIGHEST else None
    return {
        "number": rise.now,
        "next_point": point.amount,
        "next_step_at": step,
        "not_before": None if ready is None else game_day(state, ready),
        "step_by_step": bool(rise.weeks) and crest > step,
        "next_rank": None if rank is None else state.ladder.of(crest).name,
        "next_rank_at": None if rank is None else crest,
        "next_rank_price": rank,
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
        means = "With earned Karma" if pool["unit"] == KARMA else f"{counter_label(pool['unit'])}, which pays"
        facts = [("In the pool", banked), (means, figure(pool["spendable"]))]
        yield Facts([*facts, ("Goal", goal_cell(pool["goal"]))] if pool["goal"] else facts)
        if history := _history_rows(pool):
            yield Table(["Entry", "What", "Pool", "Price"], history, (0, 2, 3))
        by_points = all(prices["next_step_at"] == prices["number"] + 1 for prices in pool["prices"].values())
        unit = "point" if by_points else "step"
        rows = [_price_row(trait, prices, pool, unit) for trait, prices in pool["prices"].items()]
        yield Table(["Trait", "Now", f"Next {unit}", "Next rank", "Price", "Can buy"], rows, (1, 2, 4))
        yield from (Line(say(f"{trait}: ", cause), "dim") for trait, cause in pool["unpriced"].items())
        if pool["fund_fee"]:
            yield Line(
                f"Nothing can be bought before opening a fund. {how_to_open(pool['fund_fee'], pool['unit'])}.",
                "warn",
            )


def _history_rows(pool: AdvancementPoolJson) -> list[list[str]]:
    rows = {}
    for deposit in pool["deposits"]:
        what = "deposit" if deposit["cause"] == "bank" else deposit["cause"]
        rows[deposit["entry"]] = [what, f"{deposit['amount']:+,}", ""]
    for purchase in pool["purchases"]:
        rows[purchase["entry"]] = [purchase["what"], f"{-purchase['from_pool']:+,}", f"{purchase['price']:,}"]
    return [[EntryLink(number), *rows[number]] for number in sorted(rows)]


def _price_row(trait: str, prices: PricesJson, pool: AdvancementPoolJson, unit: str) -> list[str | Cell]:
    point, rank = prices["next_point"], prices["next_rank_price"]
    reach = f"a {unit}" if point <= pool["spendable"] else ""
    if rank is not None and rank <= pool["spendable"] and not prices["step_by_step"]:
        reach = "the rank"
    can_buy = Cell("" if pool["fund_fee"] else reach, "good")
    if prices["not_before"]:
        can_buy = Cell(f"from {prices['not_before']}", "dim")
    step = f"{point:,}" if unit == "point" else f"{point:,} (to {prices['next_step_at']})"
    higher = ["", ""] if rank is None else [f"{prices['next_rank']} ({prices['next_rank_at']})", f"{rank:,}"]
    return [trait, str(prices["number"]), step, *higher, can_buy]
