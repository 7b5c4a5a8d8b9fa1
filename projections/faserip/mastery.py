"""Stunt mastery: each attempt, what it cost, and what is needed next."""

from collections.abc import Iterator
from typing import TypedDict

from ledger.advice import TO_FILL, suggest
from ledger.entry import Entry
from ledger.faserip.characters.sheet_json import StuntJson, stunt_json
from ledger.faserip.payments import KARMA
from ledger.faserip.prices import price_of_attempt, quoted
from ledger.faserip.rolls.results import RollResult, RollSettled
from ledger.faserip.rolls.shifts import column_for
from ledger.faserip.rolls.stunts import StuntAttempted
from ledger.faserip.state import Faserip
from ledger.model.accounts import Transfer
from ledger.model.state import CHARACTER
from ledger.names import counted
from ledger.spans import EntryLink, Result, say
from projections.document import Block, Cell, Facts, Heading, Lazy, Line, Report, Table
from projections.faserip.character_sheet import next_step, progress_cell
from projections.view import View


class AttemptJson(TypedDict):
    entry: int
    session: int | None
    stunt: str
    die: int
    karma: int
    total: int
    color: str
    need: str | None
    # None while the roll is open.
    success: bool | None
    cost: int


class _Owner(TypedDict):
    name: str
    stunt: str


class ProgressJson(_Owner, StuntJson):
    history: list[AttemptJson]
    # The fees of every attempt, the whole cost of those in `history`, and the whole cost of all.
    fees: int
    spent: int
    total_cost: int
    successes_left: int
    least_to_master: int
    odds: float | None


class MasteryJson(TypedDict):
    stunts: list[ProgressJson]


def mastery(view: View[Faserip], name: str | None = None, last: int | None = None) -> Report[MasteryJson]:
    """Everyone's stunts, or one character's. `last` limits the attempts listed for each character."""
    stunts = []
    for who in [view.find(name, CHARACTER)] if name else view.listed():
        if view.state.heroes[who].stunts:
            attempts = list(_attempts(view, who))
            stunts += [_stunt(view, who, stunt, attempts, last) for stunt in view.state.heroes[who].stunts]
    return Report({"stunts": stunts}, Lazy(_page, view.state, stunts))


def _attempts(view: View[Faserip], who: str) -> Iterator[AttemptJson]:
    """Newest first. A roll that was left open is joined to the entry that settled it."""
    settled: RollResult | None = None
    mending = 0
    for entry in view.entries(tag=f"stunts:{who}", newest_first=True):
        # An attack's entry may hold the stunts of several, and rolls to hit.
        roll = next(
            (it for it in entry.events_of(RollResult) if it.who == who and it.purpose == "stunt"), None
        )
        attempt = next((it for it in entry.events_of(StuntAttempted) if it.who == who), None)
        if isinstance(roll, RollSettled):
            settled, mending = roll, _paid_for_uses(entry)
        elif roll and attempt:
            uses = _paid_for_uses(entry)
            if roll.success is None and settled and settled.trait == roll.trait:
                roll, uses = settled, uses + mending
            settled = None
            yield {
                "entry": entry.number,
                "session": entry.session,
                "stunt": attempt.stunt,
                "die": roll.die,
                "karma": roll.karma,
                "total": roll.total,
                "color": roll.color,
                "need": roll.need,
                "success": roll.success,
                "cost": attempt.fee + roll.karma + uses,
            }


def _paid_for_uses(entry: Entry) -> int:
    return sum(
        paid.amount for paid in entry.events_of(Transfer) if paid.cause == "use" and paid.unit == KARMA
    )


def _stunt(
    view: View[Faserip], who: str, name: str, attempts: list[AttemptJson], last: int | None
) -> ProgressJson:
    """`attempts` are all of the character's, newest first."""
    state = view.state
    sheet = stunt_json(state, who, name)
    left = 0 if sheet["mastered"] else max(1, state.number("stunts.mastery") - sheet["successes"])
    column = column_for(state, who, name).rank
    history = [attempt for attempt in reversed(attempts[:last]) if attempt["stunt"] == name]
    return {
        "name": view.name(who),
        "stunt": name,
        **sheet,
        "history": history,
        "fees": state.heroes[who].stunts[name].spent,
        "spent": sum(attempt["cost"] for attempt in history),
        "total_cost": sum(attempt["cost"] for attempt in attempts if attempt["stunt"] == name),
        "successes_left": left,
        "least_to_master": quoted(price_of_attempt, state, who, name, left) or 0,
        "odds": (101 - column.needs(sheet["needs"])) / 100 if sheet["needs"] else None,
    }


def _page(state: Faserip, stunts: list[ProgressJson]) -> Iterator[Block]:
    if not stunts:
        add = suggest("stunt add", name=TO_FILL, stunt=TO_FILL, power=TO_FILL).labelled("Add a stunt")
        yield Line("No stunt has been approved yet. Add one", suggestions=(add,))
    for stunt in stunts:
        title = f"{stunt['stunt']} ({stunt['power']}, {stunt['rank']})"
        yield Heading(f"{stunt['name']}: {title}", title)
        step = next_step(stunt)
        if stunt["odds"] and not stunt["forbidden"]:
            left = counted(stunt["successes_left"], "success", "successes")
            to_go = f"{left} and at least {stunt['least_to_master']:,} Karma to go"
            step = step._replace(text=say(step.text, f" ({stunt['odds']:.0%}); {to_go}"))
        rows = [_row(attempt) for attempt in stunt["history"]]
        tried = f"{stunt['attempts']}, costing {stunt['total_cost']:,} Karma"
        if len(rows) != stunt["attempts"]:
            tried += f"; the last {len(rows)} cost {stunt['spent']:,}"
        progress = progress_cell(state, stunt["stunt"], stunt)
        yield Facts([("Successes", progress), ("Attempts", tried), ("Next", step)])
        if rows:
            yield Table(["Entry", "Needed", "Die", "Karma", "Cost", "Result"], rows, (0, 2, 3, 4))


def _row(attempt: AttemptJson) -> list[str | Cell]:
    verdict = {True: "success", False: "failure", None: "open"}[attempt["success"]]
    numbers = map(str, (attempt["die"], attempt["karma"], attempt["cost"]))
    result = Cell(say(Result(attempt["color"]), f", {verdict}"), attempt["color"])
    return [EntryLink(attempt["entry"]), attempt["need"] or "", *numbers, result]
