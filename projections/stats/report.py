"""The statistics of a campaign, or of one character or pool."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NotRequired, TypedDict

from ledger.common.career import unit_of
from ledger.log.read_models.books import POSTINGS, holding
from ledger.log.read_models.totals import Totals
from ledger.model.accounts import SECRET
from ledger.model.dice import ENTERED
from ledger.model.state import CHARACTER
from ledger.spans import Result
from projections.document import Block, Cell, Heading, Lazy, Line, Report, SpanJson, Table, Verbatim, figure
from projections.stats.chart import HEIGHT, chart, sample_points
from projections.stats.fairness import FAIR, SIGNIFICANCE, TOO_FEW, UNEVEN, Fairness, fairness
from projections.stats.tally import totals_of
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
    span: NotRequired[SpanJson]


def stats(view: View, name: str | None = None) -> Report[StatsJson]:
    """Struck entries count for nothing. Without a name, sources and uses are the player characters'."""
    who = view.find(name) if name is not None else None
    points = sample_points(view.number)
    held = {holder: _held(view, holder, points) for holder in charted(view, who)}
    return reported(view, who, totals_of(view, who), points, held)


def charted(view: View, who: str | None) -> list[str]:
    """The one who was asked for, or else the heroes and their pools that are in play."""
    if who:
        return [who] * view.knows(who)
    current = (holder for holder in view.history.state.current() if view.sees(holder))
    return [holder for holder in current if not view.state.roster[holder].npc and _in_play(view, holder)]


def reported(
    view: View,
    who: str | None,
    totals: Mapping[str, Totals],
    points: list[int],
    held: Mapping[str, list[int]],
    span: SpanJson | None = None,
) -> Report[StatsJson]:
    roster = view.state.roster
    heroes = (it for it in totals if it in roster and roster[it].sort == CHARACTER and not roster[it].npc)
    earners = [totals[holder] for holder in ([who] if who else heroes)]
    data: StatsJson = {
        "name": who and view.name(who),
        "unit": unit_of(view.system),
        "results": [
            results_of(view.name(roller), its)
            for roller, its in totals.items()
            if its.seen and (who or not roster[roller].minion)
        ],
        "dice": _dice(totals.values()),
        "sources": _summed(earner.sources for earner in earners),
        "uses": _summed(earner.uses for earner in earners),
        "points": points,
        "balances": {view.name(holder): series for holder, series in held.items() if any(series)},
    }
    if span:
        data["span"] = span
    return Report(data, Lazy(_page, data))


def _in_play(view: View, who: str) -> bool:
    return not (view.state.roster[who].retired or view.system.is_disbanded(view.state, who))


def _held(view: View, who: str, points: list[int]) -> list[int]:
    postings, key = view.history.read(POSTINGS), holding(who, unit_of(view.system))
    return [posting.held if (posting := postings.at(key, point)[1]) else 0 for point in points]


def results_of(name: str, totals: Totals) -> ResultsJson:
    rolls = sum(totals.seen.values())
    return {
        "name": name,
        "rolls": rolls,
        "seen": {result: totals.seen.get(result, 0) for result in totals.expected},
        "expected": {result: round(due, 2) for result, due in totals.expected.items()},
        "luck": round(100 * totals.luck / rolls, 1),
    }


def _dice(everyone: Iterable[Totals]) -> list[DiceJson]:
    faces: defaultdict[tuple[int, str], Counter[int]] = defaultdict(Counter)
    for totals in everyone:
        for source, by_sides in totals.faces.items():
            for sides, counts in by_sides.items():
                faces[sides, source].update(counts)
    return [
        {"sides": sides, "source": source, **fairness(counts, sides)}
        for (sides, source), counts in sorted(faces.items(), reverse=True)
        if counts
    ]


def _summed(by_cause: Iterable[Mapping[str, int]]) -> dict[str, int]:
    """The largest first. What is still owed for a payment is negative, and is left out."""
    amounts = sum((+Counter(own) for own in by_cause), Counter[str]())
    return dict(sorted(amounts.items(), key=lambda pair: (-pair[1], pair[0])))


def _page(data: StatsJson) -> Iterator[Block]:
    if "span" in data:
        yield Line(f"Counted over: {data['span']['title']}", "dim")
    if data["results"]:
        yield from _results_page(data["results"])
    yield Heading("Are the dice fair?")
    no_dice = "No dice were recorded in that time." if "span" in data else "No dice have been rolled yet."
    yield from _dice_page(data["dice"]) if data["dice"] else [Line(no_dice)]
    yield Heading(f"{data['unit']} of {data['name'] or 'the player characters'}")
    if not data["sources"]:
        yield Line("Nothing has moved.")
    for title, amounts in (("Came from", data["sources"]), ("Went to", data["uses"])):
        total = sum(amounts.values())
        rows = [
            [Cell("unexplained" if cause == SECRET else cause), figure(it), Cell(f"{it / total:.0%}")]
            for cause, it in amounts.items()
        ]
        if rows:
            yield Table([title, data["unit"], "Share"], rows, (1, 2))
    top = max((max(series) for series in data["balances"].values()), default=0)
    for name, series in data["balances"].items():
        yield Heading(
            f"{name}: {data['unit']} over time, {'at the end' if 'span' in data else 'now'} {series[-1]:,}"
        )
        yield Verbatim(chart(series, data["points"], top, HEIGHT if len(data["balances"]) == 1 else 3))


def _results_page(results: list[ResultsJson]) -> Iterator[Block]:
    yield Heading("Results against the odds")
    kinds = list(dict.fromkeys(kind for roller in results for kind in roller["seen"]))
    rows = [
        [
            roller["name"],
            f"{roller['rolls']:,}",
            *(f"{roller['seen'].get(kind, 0):,} ({roller['expected'].get(kind, 0):,.1f})" for kind in kinds),
            f"{roller['luck']:.0f}%",
        ]
        for roller in results
    ]
    yield Table(
        ["Name", "Rolls", *(Result(kind.capitalize()) for kind in kinds), "Luck"],
        rows,
        range(1, len(kinds) + 3),
    )
    yield Line("What the bare dice gave (and what the odds predict). Average luck is 50%.", "dim")


def _dice_page(dice: list[DiceJson]) -> Iterator[Block]:
    rows = [
        [
            Cell(f"d{die['sides']}"),
            Cell("entered by hand" if die["source"] == ENTERED else "rolled"),
            figure(die["count"]),
            Cell(f"{die['mean']:.1f}"),
            Cell(f"{die['expected_mean']:.1f}"),
            _verdict(die),
        ]
        for die in dice
    ]
    yield Table(["Die", "How", "Rolls", "Mean", "Fair", "Verdict"], rows, (2, 3, 4))
    if any(die["verdict"] == UNEVEN for die in dice):
        yield Line(
            f"Fair dice look uneven once in {1 / SIGNIFICANCE:.0f} tests: it is a hint, not proof.", "dim"
        )


def _verdict(test: Fairness) -> Cell:
    if test["p"] is None:
        return Cell(f"{TOO_FEW}: needs {test['needed']}", "dim")
    chance = "p < 0.001" if test["p"] < 0.001 else f"p = {test['p']:.3f}"
    return Cell(f"{test['verdict']} ({chance})", "good" if test["verdict"] == FAIR else "warn")
