"""The statistics of a campaign, or of one character or pool."""

from collections import Counter
from collections.abc import Iterator
from typing import TypedDict

from ledger.model.dice import ENTERED
from ledger.model.state import CHARACTER
from projections.audit.reconciliation import GAINS, OPENING
from projections.document import (
    Block,
    Cell,
    Heading,
    Lazy,
    Line,
    Report,
    Table,
    Verbatim,
    figure,
)
from projections.stats.chart import HEIGHT, chart
from projections.stats.fairness import FAIR, SIGNIFICANCE, TOO_FEW, UNEVEN, Fairness, fairness
from projections.stats.tally import Results, Tally
from projections.view import View


class ResultsJson(TypedDict):
    """One roller's results, counted by kind. `luck` is a percentage, and 50 is average."""

    name: str
    rolls: int
    seen: dict[str, int]
    expected: dict[str, float]
    luck: float


class DiceJson(Fairness):
    sides: int
    source: str


class StatsJson(TypedDict):
    """`balances` holds, for each name, the balance after each of the entries in `points`."""

    name: str | None
    unit: str
    results: list[ResultsJson]
    dice: list[DiceJson]
    sources: dict[str, int]
    uses: dict[str, int]
    points: list[int]
    balances: dict[str, list[int]]


def stats(view: View, name: str | None = None) -> Report[StatsJson]:
    """Struck entries count for nothing. Without a name, sources and uses are the player characters'."""
    who = view.find(name) if name is not None else None
    tally = Tally(view, who)
    sources, uses = _flows(tally)
    data: StatsJson = {
        "name": who and view.name(who),
        "unit": tally.unit,
        "results": [
            _results(view.name(it), tally.results[it])
            for it in view.state.roster
            if it in tally.results and (who or not view.state.roster[it].minion)
        ],
        "dice": [
            {"sides": sides, "source": source, **fairness(faces, sides)}
            for (sides, source), faces in sorted(tally.faces.items(), reverse=True)
        ],
        "sources": dict(sources.most_common()),
        "uses": dict(uses.most_common()),
        "points": tally.points,
        "balances": {
            view.name(it): series
            for it, series in tally.series.items()
            if any(series) and (who or _in_play(view, it))
        },
    }
    return Report(data, Lazy(_page, data))


def _in_play(view: View, who: str) -> bool:
    return not (view.state.roster[who].retired or view.system.is_disbanded(view.state, who))


def _results(name: str, results: Results) -> ResultsJson:
    rolls = results.seen.total()
    return {
        "name": name,
        "rolls": rolls,
        "seen": {result: results.seen[result] for result in results.expected},
        "expected": {result: round(due, 2) for result, due in results.expected.items()},
        "luck": round(100 * results.luck / rolls, 1),
    }


def _flows(tally: Tally) -> tuple[Counter[str], Counter[str]]:
    sources: Counter[str] = Counter()
    uses: Counter[str] = Counter()
    for (who, unit), book in tally.books.books.items():
        counts = who in tally.series and (tally.who or tally.view.state.roster[who].sort == CHARACTER)
        if counts and unit == tally.unit:
            for (column, cause), amount in book.causes.items():
                (sources if column in (OPENING, GAINS) else uses)[cause] += amount
    return sources, uses


def _page(data: StatsJson) -> Iterator[Block]:
    if data["results"]:
        yield from _results_page(data["results"])
    yield Heading("Are the dice fair?")
    yield from _dice_page(data["dice"]) if data["dice"] else [Line("No dice have been rolled yet.")]
    yield Heading(f"{data['unit']} of {data['name'] or 'the player characters'}")
    if not data["sources"]:
        yield Line("Nothing has moved.")
    for title, amounts in (("Came from", data["sources"]), ("Went to", data["uses"])):
        total = sum(amounts.values())
        rows = [[Cell(cause), figure(it), Cell(f"{it / total:.0%}")] for cause, it in amounts.items()]
        if rows:
            yield Table([title, data["unit"], "Share"], rows, (1, 2))
    top = max((max(series) for series in data["balances"].values()), default=0)
    for name, series in data["balances"].items():
        yield Heading(f"{name}: {data['unit']} over time, now {series[-1]:,}")
        yield Verbatim(chart(series, data["points"], top, HEIGHT if len(data["balances"]) == 1 else 3))


def _results_page(results: list[ResultsJson]) -> Iterator[Block]:
    yield Heading("Results against the odds")
    kinds = list(dict.fromkeys(kind for it in results for kind in it["seen"]))
    rows = [
        [
            it["name"],
            f"{it['rolls']:,}",
            *(f"{it['seen'].get(kind, 0):,} ({it['expected'].get(kind, 0):,.1f})" for kind in kinds),
            f"{it['luck']:.0f}%",
        ]
        for it in results
    ]
    yield Table(["Name", "Rolls", *map(str.capitalize, kinds), "Luck"], rows, range(1, len(kinds) + 3))
    yield Line("What the bare dice gave (and what the odds predict). Average luck is 50%.", "dim")


def _dice_page(dice: list[DiceJson]) -> Iterator[Block]:
    rows = [
        [
            Cell(f"d{it['sides']}"),
            Cell("entered by hand" if it["source"] == ENTERED else "rolled"),
            figure(it["count"]),
            Cell(f"{it['mean']:.1f}"),
            Cell(f"{it['expected_mean']:.1f}"),
            _verdict(it),
        ]
        for it in dice
    ]
    yield Table(["Die", "How", "Rolls", "Mean", "Fair", "Verdict"], rows, (2, 3, 4))
    if any(it["verdict"] == UNEVEN for it in dice):
        yield Line(
            f"Fair dice look uneven once in {1 / SIGNIFICANCE:.0f} tests: it is a hint, not proof.", "dim"
        )


def _verdict(test: Fairness) -> Cell:
    if test["p"] is None:
        return Cell(f"{TOO_FEW}: needs {test['needed']}", "dim")
    chance = "p < 0.001" if test["p"] < 0.001 else f"p = {test['p']:.3f}"
    return Cell(f"{test['verdict']} ({chance})", "good" if test["verdict"] == FAIR else "warn")
