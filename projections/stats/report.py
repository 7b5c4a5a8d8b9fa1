"""The statistics of a campaign, or of one character or pool."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ledger.model.dice import ENTERED
from ledger.model.state import CHARACTER
from projections.audit.reconciliation import GAINS, OPENING
from projections.document import Block, Cell, Heading, Line, Report, Table, Verbatim, figure
from projections.stats.chart import HEIGHT, chart
from projections.stats.fairness import FAIR, SIGNIFICANCE, TOO_FEW, UNEVEN, fairness
from projections.stats.tally import Results, Tally
from projections.view import View


def stats(view: View, name: str | None = None) -> Report:
    """Struck entries count for nothing. Without a name, sources and uses are the player characters'."""
    who = view.find(name) if name is not None else None
    tally = Tally(view, who)
    sources, uses = _flows(tally)
    data = {
        "name": who and view.name(who),
        "unit": tally.unit,
        "results": [
            {"name": view.name(it), **_results(tally.results[it])}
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
    return Report(data, _page(data))


def _in_play(view: View, who: str) -> bool:
    return not (view.state.roster[who].retired or view.system.is_disbanded(view.state, who))


def _results(results: Results) -> dict[str, Any]:
    rolls = results.seen.total()
    return {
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


def _page(data: dict[str, Any]) -> Iterator[Block]:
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


def _results_page(results: list[dict[str, Any]]) -> Iterator[Block]:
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


def _dice_page(dice: list[dict[str, Any]]) -> Iterator[Block]:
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


def _verdict(test: dict[str, Any]) -> Cell:
    if test["verdict"] == TOO_FEW:
        return Cell(f"{TOO_FEW}: needs {test['needed']}", "dim")
    chance = "p < 0.001" if test["p"] < 0.001 else f"p = {test['p']:.3f}"
    return Cell(f"{test['verdict']} ({chance})", "good" if test["verdict"] == FAIR else "warn")
