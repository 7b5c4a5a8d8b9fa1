"""Balances over time, drawn in text that fits 80 columns."""

from collections.abc import Sequence

POINTS = 60
HEIGHT = 8
EIGHTHS = " ▁▂▃▄▅▆▇█"


def sample_points(last: int) -> list[int]:
    """Evenly spaced entry numbers, ending at the last."""
    count = min(POINTS, last)
    return [last * (index + 1) // count for index in range(count)]


def chart(values: Sequence[int], points: Sequence[int], top: int, height: int = HEIGHT) -> str:
    """Columns from zero to `top`. Anything above zero shows, however small."""
    stretch = POINTS // len(values)
    levels = [-(-max(0, value) * height * 8 // max(1, top)) for value in values for _ in range(stretch)]
    margin = len(f"{top:,}")
    lines = []
    for row in reversed(range(height)):
        axis = f"{top:,} ┤" if row == height - 1 else "│"
        bars = "".join(EIGHTHS[max(0, min(8, level - 8 * row))] for level in levels)
        lines.append(f"{axis:>{margin + 2}}{bars}".rstrip())
    first, last = f" #{points[0]} ", f" #{points[-1]}"
    lines.append(f"{'0 └':>{margin + 2}}{first}{last:─>{len(levels) - len(first)}}")
    return "\n".join(lines)
