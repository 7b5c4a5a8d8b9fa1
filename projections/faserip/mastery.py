"""Stunt mastery: each attempt, what it cost, and what is needed next."""

from collections.abc import Iterator
from typing import TypedDict

from ledger.advice import TO_FILL, suggest
from ledger.faserip.characters.sheet_json import StuntJson, stunt_json
from ledger.faserip.rolls.results import RollResult, RollSettled
from ledger.faserip.rolls.shifts import column_for
from ledger.faserip.rolls.stunts import StuntAttempted
from ledger.faserip.state import Faserip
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
    for entry in view.entries(tag=f"stunts:{who}", newest_first=True):
        roll = next((it for it in entry.events if isinstance(it, RollResult)), None)
        attempt = next((it for it in entry.events if isinstance(it, StuntAttempted)), None)
        if isinstance(roll, RollSettled):
            settled = roll
        elif roll and attempt:
            if roll.success is None and settled and settled.trait == roll.trait:
                roll = settled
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
                "cost": attempt.fee + roll.karma,
            }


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
        "least_to_master": left * state.number("stunts.cost"),
        "odds": (101 - column.needs(sheet["needs"])) / 100 if sheet["needs"] else None,
    }


def _page(state: Faserip, stunts: list[ProgressJson]) -> Iterator[Block]:
    if not stunts:
        yield Line(
            "No stunt has been approved yet. Add one",
            suggestions=(
                suggest("stunt add", name=TO_FILL, stunt=TO_FILL, power=TO_FILL).labelled("Add a stunt"),
            ),
        )
    for it in stunts:
        stunt = f"{it['stunt']} ({it['power']}, {it['rank']})"
        yield Heading(f"{it['name']}: {stunt}", stunt)
        step = next_step(it)
        if it["odds"] and not it["forbidden"]:
            left = counted(it["successes_left"], "success", "successes")
            to_go = f"{left} and at least {it['least_to_master']:,} Karma to go"
            step = step._replace(text=say(step.text, f" ({it['odds']:.0%}); {to_go}"))
        listed = (
            ""
            if len(it["history"]) == it["attempts"]
            else f"; the last {len(it['history'])} cost {it['spent']:,}"
        )
        tried = f"{it['attempts']}, costing {it['total_cost']:,} Karma{listed}"
        yield Facts(
            [("Successes", progress_cell(state, it["stunt"], it)), ("Attempts", tried), ("Next", step)]
        )
        if it["history"]:
            yield Table(
                ["Entry", "Needed", "Die", "Karma", "Cost", "Result"],
                [*map(_row, it["history"])],
                (0, 2, 3, 4),
            )


def _row(attempt: AttemptJson) -> list[str | Cell]:
    verdict = {True: "success", False: "failure", None: "open"}[attempt["success"]]
    numbers = map(str, (attempt["die"], attempt["karma"], attempt["cost"]))
    return [
        EntryLink(attempt["entry"]),
        attempt["need"] or "",
        *numbers,
        Cell(say(Result(attempt["color"]), f", {verdict}"), attempt["color"]),
    ]
