"""Balances over time, as the shapes of an SVG chart."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from projections.statements import BalancesAt

WIDTH, HEIGHT = 1000, 100


class Series(NamedTuple):
    account: str
    path: str
    closing: int


class Chart(NamedTuple):
    """`ticks` pairs each value on the scale with its distance from the top, in percent."""

    series: list[Series]
    ticks: list[tuple[int, float]]
    first: int
    last: int


def chart(lines: Sequence[BalancesAt], end: int) -> Chart | None:
    """`lines` are a statement's, oldest first. The chart runs on to entry `end`."""
    if not lines:
        return None
    first = lines[0]["entry"]
    accounts = [it for it in lines[0]["balances"] if any(line["balances"][it] for line in lines)]
    if not accounts:
        return None
    values = [line["balances"][account] for line in lines for account in accounts]
    scale = _scale(min(0, *values), max(0, *values))

    def height(value: int) -> float:
        return round(HEIGHT * (scale[-1] - value) / (scale[-1] - scale[0]), 1)

    # One point for each column of the picture, however long the campaign.
    columns = {WIDTH * (line["entry"] - first) // (end + 1 - first): line["balances"] for line in lines}
    series = []
    for account in accounts:
        steps = "".join(f"H{x}V{height(balances[account])}" for x, balances in columns.items())
        path = f"M0 {height(columns[0][account])}{steps}H{WIDTH}"
        series.append(Series(account, path, lines[-1]["balances"][account]))
    return Chart(series, [(value, height(value)) for value in scale], first, end)


def _scale(low: int, high: int) -> range:
    """Round numbers that enclose both, in about four steps."""
    step = next(size for power in count() for it in (1, 2, 5) if (size := it * 10**power) * 4 >= high - low)
    return range(low // step * step, high + step, step)
